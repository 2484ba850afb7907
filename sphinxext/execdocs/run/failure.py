"""A step that did not do what the page says: the facts, and the report that a person reads."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from sybil.example import SybilFailure

from ..plan import display_path
from ..results.record import StepOutcome
from .matching import WILDCARD
from .secrets import Secrets

_COMMAND_LINES, _WIDTH, _MESSAGE_LINES = 30, 500, 10
DIFF, SERVER_LOG = "diff (- the page, + the output)", "end of the server's log"


class Clue(NamedTuple):
    """A cause that the output names, such as the file that was not found."""

    kind: str  # a key of `remedies.CLUES`
    name: str


class LineEdit(NamedTuple):
    """New lines for `start:end` of a block, counted from 0."""

    start: int
    end: int
    lines: tuple[str, ...]


@dataclass
class StepFailed(Exception):
    """A failure at a line of a page."""

    source: str
    line: int
    reason: str
    command: str = ""
    outcome: StepOutcome = "failed"
    output: list[str] = field(default_factory=list)  # its last lines
    clues: list[Clue] = field(default_factory=list)
    remedies: list[str] = field(default_factory=list)
    details: dict[str, list[str]] = field(default_factory=dict)  # other lines, by heading
    is_final: bool = False  # an earlier step's job has failed, which no retry undoes
    is_mismatch: bool = False  # the commands succeeded, but printed something else
    edits: list[LineEdit] = field(default_factory=list)  # would mend the mismatch, if any can

    @property
    def place(self) -> str:
        return f"{display_path(PurePath(self.source))}:{self.line}"

    @property
    def message(self) -> str:
        """The few lines that say most about the cause."""
        if diff := self.details.get(DIFF):
            return "\n".join(diff[:_MESSAGE_LINES])
        lines = [*(self.output or self.details.get(SERVER_LOG, [])), *self.remedies]
        return "\n".join(lines[-_MESSAGE_LINES:])

    def mask(self, secrets: Secrets) -> None:
        """Hide the secrets. In an edit, each becomes a wildcard."""
        mask = secrets.mask
        self.reason, self.command = mask(self.reason), mask(self.command)
        self.output = [*map(mask, self.output)]
        self.edits = [
            edit._replace(lines=tuple(mask(line, WILDCARD) for line in edit.lines))
            for edit in self.edits
        ]
        self.details = {name: [*map(mask, lines)] for name, lines in self.details.items()}

    def describe(self, **facts: str | None) -> str:
        """The report, with a line for each of the facts that is set."""
        lines = [f"{self.place}: {self.outcome}: {self.reason}"]
        lines += [f"  {name}: {value}" for name, value in facts.items() if value]
        groups = {
            "command": self.command.splitlines()[:_COMMAND_LINES],
            "end of the output": self.output,
            **self.details,
            "try": self.remedies,
        }
        for heading, group in groups.items():
            if group:
                lines += [f"  {heading}:", *(f"    {line[:_WIDTH]}" for line in group)]
        return "\n".join(lines)


class FailureText(str):
    """What an evaluator returns to Sybil, which wants text. It keeps the facts behind that text."""

    cause: StepFailed

    def __new__(cls, cause: StepFailed) -> "FailureText":
        text = super().__new__(cls, cause.describe())
        text.cause = cause
        return text


def cause_of(failure: SybilFailure) -> StepFailed:
    """The facts of a failure that one of our evaluators reported."""
    assert isinstance(failure.result, FailureText)
    return failure.result.cause
