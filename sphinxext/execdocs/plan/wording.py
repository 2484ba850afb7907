"""Counts, times, needs and quoted text, as a person reads them."""

from .needs import GIB, Needs


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as `1 job` or `2 jobs`."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def duration(seconds: float) -> str:
    """A time, such as `0.5s` or `1h5m20s`."""
    minutes, seconds = divmod(float(f"{seconds:.2g}") if seconds < 60 else round(seconds), 60)
    parts = zip((*divmod(minutes, 60), seconds), "hms", strict=True)
    return "".join(f"{amount:g}{unit}" for amount, unit in parts if amount) or "0s"


def printable(text: str, *, keep_spaces: bool = False) -> str:
    """The text on one line, with nothing that a terminal or GitHub Actions would obey."""
    text = text.expandtabs() if keep_spaces else " ".join(text.split())
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def shortened(text: str, width: int = 300) -> str:
    """The text, or if it is longer than `width`, its two ends."""
    return text if len(text) <= width else f"{text[: width // 2]} [...] {text[-width // 2 :]}"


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
