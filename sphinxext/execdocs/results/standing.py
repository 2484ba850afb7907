"""What the records say about a scenario as it is written now."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..plan import Scenario
from .record import Record

State = Literal["verified", "failed", "changed", "not-run"]


class Standing(NamedTuple):
    state: State
    record: Record | None = None  # the run that decides it


class History:
    """The conclusive runs among some records."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._runs: dict[str, list[Record]] = defaultdict(list)
        for record in sorted(records, key=lambda record: (record.moment, record.attempt)):
            if record.conclusive:
                self._runs[record.scenario].append(record)

    @classmethod
    def on_hardware(cls, records: Iterable[Record]) -> "History":
        return cls(record for record in records if record.on_hardware)

    def runs(self, scenario: Scenario) -> list[Record]:
        """Oldest first, whatever the fingerprint."""
        return self._runs.get(scenario.id, [])

    def standing(self, scenario: Scenario) -> Standing:
        """The last run of the same commands decides, so a failure outranks an earlier pass."""
        runs = self.runs(scenario)
        for run in reversed(runs):
            if run.fingerprint == scenario.fingerprint:
                return Standing("verified" if run.outcome == "passed" else "failed", run)
        return Standing("changed", runs[-1]) if runs else Standing("not-run")


def latest(records: Iterable[Record]) -> list[Record]:
    """For each scenario and mode, the run to report. A skip never hides a verdict that stands."""
    chosen: dict[tuple[str, str, bool], Record] = {}
    for record in sorted(records, key=lambda record: (record.moment, record.attempt)):
        key = record.scenario, record.mode, record.mode == "live" and record.host.simulated
        before = chosen.get(key)
        stands = before and before.conclusive and before.fingerprint == record.fingerprint
        if record.conclusive or not stands:
            chosen[key] = record
    return [chosen[key] for key in sorted(chosen)]
