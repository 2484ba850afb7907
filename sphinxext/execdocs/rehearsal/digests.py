"""Hashes of what a rehearsal rests on besides the page, so that `--changed` sees an edit."""

import hashlib
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from .runtime.world import CHECKOUT

_SHARED = "*"


class Digests:
    """Hashes of the stand-ins, by key, and one of all that every scenario shares."""

    def __init__(self, catalog: dict[str, list[Any]], hosts: list[Any]) -> None:
        self._catalog, self._hosts = catalog, hosts
        self._digest = cache(self._compute)

    def of(self, used: Iterable[str]) -> dict[str, str]:
        """The hashes to store for a scenario that used the stand-ins with these keys."""
        return {key: self._digest(key) for key in sorted({_SHARED, *used})}

    def still_hold(self, recorded: dict[str, str]) -> bool:
        """Whether stored hashes match today's. Never if a checkout was cloned: it has no hash."""
        return CHECKOUT not in recorded and self.of(recorded) == recorded

    def _compute(self, key: str) -> str:
        standins = self._hosts if key == _SHARED else self._catalog.get(key, ())
        # Where a stand-in is written does not change what it does.
        digest = hashlib.sha256(ascii([each | {"place": ""} for each in standins]).encode())
        if key == _SHARED:  # a new stand-in may take the place of a real program
            digest.update(ascii([sorted(self._catalog), sys.version]).encode())
            for path in sorted(Path(__file__).parents[1].rglob("*.*")):
                if path.suffix in {".py", ".sh"}:
                    digest.update(path.read_bytes())
        return digest.hexdigest()[:16]
