"""The engine as an evaluator for a Sybil project of one's own."""

import weakref
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

from sybil import Document, Example

from ..plan import Plan, Scenario, Step
from ..plan.languages import LANGUAGES, is_shell
from ..plan.model import DEFAULT_TIMEOUT
from ..syntax.console import PROMPT
from .document import ScenarioDocument
from .options import Options
from .runner import Runner


class ShellEvaluator:
    """A Sybil evaluator for shell and console blocks. A document's blocks share one shell.

    Commands are rehearsed unless `live` is set. The shell closes when the next document starts,
    when Python exits, or on `close`, which fits Sybil's `teardown`.
    """

    #: Every name that a page may give to such a block.
    languages = tuple(name for name, language in LANGUAGES.items() if is_shell(language))

    def __init__(
        self,
        *,
        live: bool = False,
        no_sandbox: bool = False,
        standins: str | PathLike[str] | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._options, self._timeout = Options(live=live, no_sandbox=no_sandbox), timeout
        self._standins = str(Path(standins).absolute()) if standins else None
        self._runner: Runner | None = None
        self._current: tuple[Document, ScenarioDocument] | None = None
        self._held = ExitStack()
        weakref.finalize(self, self._held.close)

    def __call__(self, example: Example) -> str | None:
        document = self._counterpart(example.document)
        if document.failures:
            return f"not reached: the block at line {document.failures[0].example.line} failed"
        document.take(document.example(self._step(example)))
        if document.failures:
            return document.failures[0].result
        if (taken := document.records[-1]).outcome != "passed":
            return f"not run: {taken.reason or document.conclusion()[1]}"
        return None

    def close(self, namespace: dict[str, Any] | None = None) -> None:
        """End the shell. Raises Sybil's failure if a job of the last blocks has failed."""
        current, self._current = self._current, None
        with self._held:
            if current and not current[1].failures:
                current[1].finish()
                for failure in current[1].failures:
                    raise failure

    def _step(self, example: Example) -> Step:
        code = str(example.parsed).rstrip()
        line = example.line + getattr(example.parsed, "line_offset", 0) + 1
        opening = example.document.text[example.start : example.end].lstrip().partition("\n")[0]
        is_console = any(map(PROMPT.match, code.split("\n"))) or any(
            opening.rstrip().endswith(name) for name in LANGUAGES if LANGUAGES[name] == "console"
        )
        language = LANGUAGES["console" if is_console else "shell"]
        return Step(example.path, line, language, code, timeout=self._timeout)

    def _counterpart(self, theirs: Document) -> ScenarioDocument:
        """Our document, with its shell, for the caller's. A new one closes the last."""
        if self._current is None or self._current[0] is not theirs:
            self.close()
            plan = Plan(str(Path(theirs.path).parent), standins=self._standins)
            self._runner = self._runner or Runner(plan, self._options)
            ours = self._held.enter_context(self._runner.document(Scenario(theirs.path, ())))
            self._current = theirs, ours
        return self._current[1]
