"""How a run is to go. The command line and the pytest plugin both fill this in."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

DEFAULT_GRACE = 10.0


def _to_standard_error(message: str) -> None:
    print(f"execdocs: {message}", file=sys.stderr, flush=True)


class Options(NamedTuple):
    """The flags of `execdocs run`, and where its words go."""

    live: bool = False
    image: str | None = None  # a live run, with each scenario in a new container of this image
    start_in: Path | None = None  # each scenario starts in its own copy of this folder
    no_sandbox: bool = False  # the user says that this machine is disposable
    update: bool = False  # rewrite expected output that no longer matches
    allow_root: bool = False
    strict: bool = False
    results: Path | None = None
    changed: bool = False
    shard: tuple[int, int] | None = None
    scenarios: Sequence[str] | None = None  # run only these ids
    reruns: int = 0
    grace: float = DEFAULT_GRACE
    survey: bool = False  # carry on past failures, and past what a rehearsal does not know
    echo: tuple[BinaryIO, ...] = ()  # these get the steps' output as it comes
    announce: Callable[[str], None] = _to_standard_error
