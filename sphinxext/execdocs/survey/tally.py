"""What a survey has met, counted by the scenarios that it holds back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..plan import Finding, display_path
from ..rehearsal import UncheckedItem


class Line(NamedTuple):
    """A line of a page."""

    source: str
    number: int

    def __str__(self) -> str:
        return f"{display_path(self.source)}:{self.number}"


class Failure(NamedTuple):
    """A statement that failed. `after` is an earlier line whose obstacle may be the cause."""

    block: Line
    finding: Finding
    after: Line | None = None


@dataclass
class Visit:
    """What the rehearsal of one scenario met."""

    scenario: str
    unchecked: list[tuple[UncheckedItem, Line]] = field(default_factory=list)
    programs: set[str] = field(default_factory=set)  # the unknown words that surely name one
    failures: list[Failure] = field(default_factory=list)
    steps: dict[Line, bool] = field(default_factory=dict)  # whether each rehearsed cleanly


@dataclass
class Reach:
    """Where something was met."""

    scenarios: set[str] = field(default_factory=set)
    lines: set[Line] = field(default_factory=set)


class Tally:
    """The sum of the visits, and of the findings from reading the pages."""

    def __init__(self) -> None:
        self.unchecked: dict[UncheckedItem, Reach] = {}
        self.failures: dict[tuple[Line, str], tuple[Failure, Reach]] = {}
        self.findings: dict[Finding, Reach] = {}
        self.steps: dict[Line, bool] = {}  # true if it rehearsed cleanly in every scenario
        self.scenarios: set[str] = set()
        self.programs: set[str] = set()

    def add(self, visit: Visit) -> None:
        """A block's failures of one kind count once, as the first with no obstacle before it."""
        self.scenarios.add(visit.scenario)
        self.programs |= visit.programs
        for item, line in visit.unchecked:
            reach = self.unchecked.setdefault(item, Reach())
            reach.scenarios.add(visit.scenario)
            reach.lines.add(line)
        for failure in visit.failures:
            key = failure.block, failure.finding.rule
            known, reach = self.failures.get(key, (failure, Reach()))
            reach.scenarios.add(visit.scenario)
            reach.lines.add(Line(failure.finding.source, failure.finding.line))
            self.failures[key] = (failure if known.after and not failure.after else known), reach
        for line, is_clean in visit.steps.items():
            self.steps[line] = self.steps.get(line, True) and is_clean

    @property
    def reaches(self) -> list[Reach]:
        """One for each thing that stands in the way."""
        failures = (reach for _, reach in self.failures.values())
        return [*self.unchecked.values(), *failures, *self.findings.values()]
