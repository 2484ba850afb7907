"""What the records say about a scenario as it is written now."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ..plan import Scenario
from .record import Record

# `partial` is a pass that left out an optional step which its host could not run.
State = Literal["verified", "partial", "failed", "changed", "not-run"]


class Standing(NamedTuple):
    """A scenario's state, and the run that decides it. If `changed`, that had other commands."""

    state: State
    record: Record | None = None

    @property
    def current(self) -> Record | None:
        """The run that decides, if it had today's commands."""
        return None if self.state == "changed" else self.record


class History:
    """The conclusive runs among some records."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._runs = defaultdict[tuple[str, bool], list[Record]](list)
        for record in in_order(record for record in records if record.conclusive):
            self._runs[record.scenario, record.contributed].append(record)

    @classmethod
    def on_hardware(cls, records: Iterable[Record]) -> "History":
        """The history of plain live runs: not simulated, with no `--image` or `--start-in`."""
        return cls(record for record in records if record.on_hardware and not record.host.setting)

    def runs(self, scenario: Scenario) -> list[Record]:
        """The project's own runs of the scenario, oldest first, whatever the fingerprint."""
        return self._runs[scenario.id, False]

    def standing(self, scenario: Scenario) -> Standing:
        """The scenario's standing by the project's own runs."""
        return _standing(scenario, self.runs(scenario))

    def shown(self, scenario: Scenario) -> Standing:
        """The standing for a stamp. Readers' runs count until the project runs those commands."""
        own, readers = self.standing(scenario), _standing(scenario, self._runs[scenario.id, True])
        return readers if not own.record or (readers.current and not own.current) else own


def _standing(scenario: Scenario, runs: Sequence[Record]) -> Standing:
    """The standing by the last run of today's commands in each setting.

    A failure in one setting outranks a pass in another. Of passes, a plain run's is given.
    """
    last = {run.host.setting: run for run in runs if run.fingerprint == scenario.fingerprint}
    if not last:
        return Standing("changed", runs[-1]) if runs else Standing("not-run")
    run = max(last.values(), key=lambda r: (r.outcome != "passed", not r.host.setting, r.moment))
    if run.outcome != "passed":
        return Standing("failed", run)
    return Standing("partial" if is_partial(scenario, run) else "verified", run)


def is_partial(scenario: Scenario, run: Record) -> bool:
    """Whether a run skipped a step for want of something, and not because the page says so."""
    by_the_page = {step.skip for step in scenario.steps if step.skip}
    return any(step.optional and not step.skip for step in scenario.steps) and any(
        step.outcome == "skipped" and step.reason not in by_the_page for step in run.steps
    )


def in_order(records: Iterable[Record]) -> list[Record]:
    """The records, oldest first. An unfinished one, if a copy was kept, precedes its final one."""
    return sorted(records, key=lambda run: (run.moment, run.attempt, not run.interrupted))


def latest(records: Iterable[Record]) -> list[Record]:
    """For each scenario and kind of run, the one to report."""
    chosen: dict[tuple[str, str], Record] = {}
    for record in in_order(record for record in records if not record.accepted):
        before = chosen.get(key := (record.scenario, record.kind))
        if not (before and before.fingerprint == record.fingerprint and _stands(before, record)):
            chosen[key] = record
    return [chosen[key] for key in sorted(chosen)]


def _stands(before: Record, later: Record) -> bool:
    """Whether to report the earlier run. A skip hides no verdict, an interruption only a pass."""
    if later.interrupted:
        return before.conclusive and before.outcome == "failed"
    return later.outcome == "skipped" and before.outcome != "skipped"
