"""Time commands in turns, so that a busy moment costs them all alike."""

import os
import random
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
    runs: list[list[tuple[float, float]]] = [[] for _ in entrants]
    chance = random.Random(0)
    for _ in range(rounds + 1):
        # What ran just before has an effect, so no entrant keeps its place.
        for index in chance.sample(range(len(entrants)), len(entrants)):
            runs[index].append(time_once(entrants[index]))
    return [
        Score(entrant.name, median(s for s, _ in own[1:]), median(m for _, m in own[1:]))
        for entrant, own in zip(entrants, runs, strict=True)
    ]


def time_once(entrant: Entrant) -> tuple[float, float]:
    """Its seconds and megabytes. Exits with its output if it fails."""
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
