"""How a scenario went, and the closing lines of a run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sybil.example import SybilFailure

from ..plan import Scenario, Step
from ..results.record import Record
from .failure import cause_of


class Result(NamedTuple):
    """A scenario's record, with the facts that a record does not keep."""

    scenario: Scenario
    record: Record
    failures: Sequence[SybilFailure] = ()  # of its steps
    error: str = ""  # any other reason to fail the run
    unchecked: Sequence[str] = ()  # each is `page:line: reason`

    @property
    def has_failed(self) -> bool:
        return bool(self.error) or self.record.outcome == "failed"

    @property
    def outcome(self) -> str:
        return "failed" if self.has_failed else self.record.outcome

    @property
    def stale_steps(self) -> list[Step]:
        """The steps that failed only because they printed something else."""
        return [each.example.parsed for each in self.failures if cause_of(each).is_mismatch]

    @property
    def is_only_stale(self) -> bool:
        """Whether nothing is wrong but the output that the page shows."""
        return not self.error and 0 < len(self.stale_steps) == len(self.failures)

    @property
    def report(self) -> str:
        """Why it failed, for a person. Empty if it did not."""
        record = self.record
        facts = {"scenario": record.scenario, "variant": self.scenario.variant, "mode": record.mode}
        parts = [cause_of(failure).describe(**facts) for failure in self.failures]
        missed = [str(step.line) for step in record.steps if step.outcome == "not-reached"]
        if parts and missed:
            parts.append(f"not reached: the steps at lines {', '.join(missed)}")
        if self.error or (self.has_failed and not parts):
            parts.append(f"{record.scenario}: {self.error or record.reason}")
        return "\n".join(parts)

    @property
    def notes(self) -> list[str]:
        """What the run left out, each as `kind: text`. What the page skips itself is no news."""
        record, notes = self.record, [f"unchecked: {entry}" for entry in self.unchecked]
        if self.has_failed:
            return notes if self.failures else []
        if record.outcome == "skipped":
            return notes or [f"skipped: {record.reason}"]
        if record.attempt > 1:
            notes.append(f"flaky: passed at attempt {record.attempt}")
        for step, taken in zip(self.scenario.steps, record.steps, strict=False):
            if taken.outcome == "skipped" and not step.skip:
                notes.append(f"skipped step: {taken.source}:{taken.line}: {taken.reason}")
        return notes


def summary_lines(runs: Iterable[tuple[str, str, Sequence[str]]], title: str) -> Iterator[str]:
    """A run's last lines, from each scenario's id, outcome and notes. Each note stands once."""
    outcomes: Counter[str] = Counter()
    noted: dict[str, list[str]] = defaultdict(list)
    for scenario, outcome, notes in runs:
        outcomes[outcome] += 1
        for note in notes:
            noted[note].append(scenario)
    for note, scenarios in noted.items():
        others = f" and {len(scenarios) - 1} more" if len(scenarios) > 1 else ""
        yield f"{note} ({scenarios[0]}{others})"
    totals = ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))
    yield f"execdocs: {title}: {totals or 'no scenario ran'}"
