"""Counts, times and needs in a reader's words."""

from .needs import GIB, Needs


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as `1 job` or `2 jobs`."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def duration(seconds: float) -> str:
    """A time, such as `0.5s` or `1h5m20s`."""
    minutes, seconds = divmod(float(f"{seconds:.2g}") if seconds < 60 else round(seconds), 60)
    parts = zip((*divmod(minutes, 60), seconds), "hms", strict=True)
    return "".join(f"{amount:g}{unit}" for amount, unit in parts if amount) or "0s"


def phrases(needs: Needs) -> list[str]:
    """The needs as a reader sees them, each completing "Needs ...". `live` is left out."""
    gpus = counted(needs.gpus, f"{needs.arch} GPU" if needs.arch else "GPU")
    if needs.vram:
        gpus += f" with {needs.vram / GIB:.4g} GiB"
    wanted = {"root": needs.root, "a reboot": needs.reboot, gpus: needs.gpus}
    return [
        *(phrase for phrase, is_needed in wanted.items() if is_needed),
        *(f"{name} set" for name in needs.env),
        *needs.commands,
        *(f"port {port} free" for port in needs.ports),
    ]
