"""In Sybil's terms, a scenario is a document, a step an example, the shell an evaluator."""

import sys
import weakref
from collections.abc import Iterator
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

from sybil import Document, Example, Region

from ..plan import Scenario, Step
from ..plan.model import DEFAULT_TIMEOUT
from ..run.interrupts import Interrupts
from ..run.walk import Walk
from .lifecycle import Surroundings, clear_leftovers, walking
from .modes import Live, Rehearsed


class ScenarioDocument(Document):
    """Its examples come from the plan: a page's source is not what readers see."""

    def __init__(self, scenario: Scenario, walk: Walk) -> None:
        super().__init__("", scenario.id)
        self._steps = scenario.steps
        self._evaluator = lambda example: _evaluate(walk, example.parsed)

    def examples(self) -> Iterator[Example]:
        for step in self._steps:
            example = Example(
                self, step.line, 1, Region(0, 0, step, self._evaluator), self.namespace
            )
            example.path = step.source
            yield example


class ShellEvaluator:
    """A Sybil evaluator for shell and console blocks. A document's blocks share one shell.

    Commands are rehearsed unless `live` is set. The shell closes when the next document starts,
    when Python exits, or on `close`, which fits Sybil's `teardown`.
    """

    def __init__(
        self,
        *,
        live: bool = False,
        standins: str | PathLike[str] | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._live, self._timeout = live, timeout
        self._standins = Path(standins).absolute() if standins else None
        self._mode: Live | Rehearsed | None = None
        self._current: tuple[Document, Walk] | None = None
        self._held = ExitStack()
        weakref.finalize(self, self._held.close)

    def __call__(self, example: Example) -> str | None:
        walk = self._walk_of(example.document)
        if walk.failures:
            return f"not reached: the block at line {walk.failures[0][0].line} failed"
        code = str(example.parsed).rstrip()
        line = example.line + getattr(example.parsed, "line_offset", 0) + 1
        is_console = any(text.startswith("$ ") for text in code.split("\n"))
        step = Step(
            example.path, line, "console" if is_console else "shell", code, timeout=self._timeout
        )
        return _evaluate(walk, step)

    def close(self, namespace: dict[str, Any] | None = None) -> None:
        self._current = None
        self._held.close()

    def _walk_of(self, document: Document) -> Walk:
        if self._current is None or self._current[0] is not document:
            self.close()
            around = Surroundings(str(Path(document.path).parent), _announce)
            clear_leftovers(around)
            self._mode = self._mode or (
                Live(False, _announce) if self._live else Rehearsed(self._standins)
            )
            reservation = self._held.enter_context(self._mode.reserve(Scenario(document.path, ())))
            self._current = (
                document,
                self._held.enter_context(walking(reservation, around, Interrupts())),
            )
        return self._current[1]


def _evaluate(walk: Walk, step: Step) -> str | None:
    known = len(walk.failures)
    walk.take(step)
    return walk.describe(*walk.failures[-1]) if len(walk.failures) > known else None


def _announce(message: str) -> None:
    print(f"execdocs: {message}", file=sys.stderr)
