"""Whether this host has what a scenario needs. `leases` waits for what is only in use."""

import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ..plan import Needs
from ..plan.needs import GIB
from .gpus import Gpu, find_gpus

NEEDS_ROOT = "needs root; `--allow root` (or --execdocs-allow=root) lets it change this host"
_ENGINE_SECONDS = 30


def unmet(
    needs: Needs, *, allow_root: bool, has_command: Callable[[str], object] = shutil.which
) -> str | None:
    """Every reason why a live run cannot start here, or None."""
    return "; ".join(shortfalls(needs, allow_root, has_command)) or None


def shortfalls(
    needs: Needs, allow_root: bool, has_command: Callable[[str], object] = shutil.which
) -> Iterator[str]:
    """A reason for each need that this host cannot meet."""
    if needs.reboot:
        yield "needs a reboot, so it is only ever rehearsed"
    if needs.root and not allow_root:
        yield NEEDS_ROOT
    if needs.gpus and (shortage := gpu_shortage(needs, find_gpus())):
        yield shortage
    for name in needs.env:
        if not os.environ.get(name):
            yield f"needs the environment variable {name}"
    for name in needs.commands:
        if not has_command(name):
            yield f"needs the command {name}"


def gpu_shortage(needs: Needs, gpus: Sequence[Gpu]) -> str | None:
    """Why these GPUs are too few, too small or of the wrong kind, or None."""
    if sum(gpu.suits(needs) for gpu in gpus) >= needs.gpus:
        return None
    words = [str(needs.gpus), needs.arch, "GPU" if needs.gpus == 1 else "GPUs"]
    memory = f" with {needs.vram / GIB:.4g} GiB" if needs.vram else ""
    return f"needs {' '.join(filter(None, words))}{memory}; this host has {describe(gpus)}"


def describe(gpus: Sequence[Gpu]) -> str:
    """The GPUs in words, such as `8 x MI300X (gfx942, SPX, 192 GiB)`."""
    kinds = Counter(
        f"{gpu.product} ({', '.join(filter(None, (gpu.arch, gpu.partition)))}, "
        f"{gpu.vram / GIB:.0f} GiB)"
        for gpu in gpus
    )
    return " and ".join(f"{count} x {kind}" for kind, count in kinds.items()) or "no AMD GPU"


def engine_error(name: str) -> str | None:
    """Why containers cannot be run with this client. One with no daemon is not an engine."""
    path = shutil.which(name)
    if not path:
        return "not installed"
    try:
        answer = subprocess.run(
            [path, "info"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_ENGINE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    said = answer.stderr.strip().partition("\n")[0]
    return f"`{name} info` fails: {said or answer.returncode}" if answer.returncode else None
