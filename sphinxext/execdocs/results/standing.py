"""What the records say about a scenario as it is written now."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ..plan import Scenario
from .record import Record, StepRecord

# `partial` is a pass that left out an optional step which its host could not run.
State = Literal["verified", "partial", "failed", "changed", "not-run"]


class Standing(NamedTuple):
    """A scenario's state, and the run that decides it."""

    state: State
    record: Record | None = None

    @property
    def passed(self) -> bool:
        """Whether all that ran passed."""
        return self.state in ("verified", "partial")

    @property
    def is_contributed(self) -> bool:
        """Whether a reader's run decides it."""
        return bool(self.record and self.record.contributed)


class History:
    """The conclusive runs among some records."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._runs: dict[str, list[Record]] = defaultdict(list)
        self._contributed: dict[str, list[Record]] = defaultdict(list)
        for record in in_order(records):
            if record.conclusive:
                runs = self._contributed if record.contributed else self._runs
                runs[record.scenario].append(record)

    @classmethod
    def on_hardware(cls, records: Iterable[Record]) -> "History":
        """Of live runs on a host itself: not simulated, and not under `--image`."""
        return cls(record for record in records if record.on_hardware and not record.host.image)

    def runs(self, scenario: Scenario) -> list[Record]:
        """The project's own, oldest first, whatever the fingerprint."""
        return self._runs.get(scenario.id, [])

    def standing(self, scenario: Scenario) -> Standing:
        """By the project's own runs."""
        return _standing(scenario, self.runs(scenario))

    def shown(self, scenario: Scenario) -> Standing:
        """For a stamp. Readers' runs count until the project has run the same commands itself."""
        own = self.standing(scenario)
        readers = _standing(scenario, self._contributed.get(scenario.id, []))
        is_stale = own.state == "changed" and readers.state not in ("changed", "not-run")
        return readers if is_stale or own.state == "not-run" else own


def _standing(scenario: Scenario, runs: Sequence[Record]) -> Standing:
    """The last run of today's commands decides, on the host and in each image.

    A failure in one of those places outranks a pass in another. Of passes, the host's is given.
    """
    last = {run.host.image: run for run in runs if run.fingerprint == scenario.fingerprint}
    if not last:
        return Standing("changed", runs[-1]) if runs else Standing("not-run")
    run = max(last.values(), key=lambda r: (r.outcome != "passed", not r.host.image, r.moment))
    if run.outcome != "passed":
        return Standing("failed", run)
    return Standing("partial" if left_out(scenario, run) else "verified", run)


def left_out(scenario: Scenario, run: Record) -> list[StepRecord]:
    """The steps that a run skipped for want of something, and not because the page says so."""
    if not any(step.optional and not step.skip for step in scenario.steps):
        return []
    by_the_page = {step.skip for step in scenario.steps if step.skip}
    return [s for s in run.steps if s.outcome == "skipped" and s.reason not in by_the_page]


def in_order(records: Iterable[Record]) -> list[Record]:
    """Oldest first. A run's unfinished record, if a copy was kept, precedes its final one."""
    return sorted(records, key=lambda run: (run.moment, run.attempt, not run.interrupted))


def latest(records: Iterable[Record]) -> list[Record]:
    """For each scenario, mode and image, the run to report.

    A skip never hides a verdict that stands. An interrupted run hides a pass, but not a failure.
    """
    chosen: dict[tuple[str, str, bool, bool, str], Record] = {}
    for record in in_order(record for record in records if not record.accepted):
        simulated = record.mode == "live" and record.host.simulated
        key = record.scenario, record.mode, simulated, record.contributed, record.host.image or ""
        before = chosen.get(key)
        if not (before and before.fingerprint == record.fingerprint and _stands(before, record)):
            chosen[key] = record
    return [chosen[key] for key in sorted(chosen)]


def _stands(before: Record, later: Record) -> bool:
    """Whether the earlier run is still the one to report."""
    if later.interrupted:
        return before.conclusive and before.outcome == "failed"
    return later.outcome == "skipped" and before.outcome != "skipped"
