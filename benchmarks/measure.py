"""Time commands in turns, so that a busy moment costs them all alike."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

BIN = Path(sys.executable).parent


class Entrant(NamedTuple):
    name: str
    command: Sequence[str | Path]
    folder: Path
    before: Callable[[], object] = lambda: None  # not timed


class Score(NamedTuple):
    name: str
    seconds: float
    megabytes: float


def race(entrants: Sequence[Entrant], rounds: int) -> list[Score]:
    """Medians. A first round, not counted, fills the caches."""
    runs = [[_run(entrant) for entrant in entrants] for _ in range(rounds + 1)][1:]
    return [
        Score(entrant.name, median(s for s, _ in own), median(m for _, m in own))
        for entrant, own in zip(entrants, zip(*runs, strict=True), strict=True)
    ]


def _run(entrant: Entrant) -> tuple[float, float]:
    entrant.before()
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(
            entrant.command,
            cwd=entrant.folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = status
        if status:
            output.seek(0)
            sys.exit(f"{entrant.name} failed:\n{output.read()[-3000:].decode(errors='replace')}")
    return seconds, usage.ru_maxrss / 1024
