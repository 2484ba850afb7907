"""Judge the reports that a live step wrote, and keep their figures for the record."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..plan import Metrics, Scenario
from .baselines import baselines, comparable
from .figures import read_reports
from .record import HostRecord, Record
from .reports import record_prefix
from .tables import ReportError
from .verdicts import HISTORY, Verdict, judge_report, judged_names, why_it_fails


class Assessment(NamedTuple):
    """What is wrong with a step's reports, which fails it, and what is only worth saying."""

    reasons: list[str]
    notes: list[str]


@dataclass
class Judge:
    """For one run of one scenario. `history` is called only when there is a report to judge."""

    scenario: Scenario
    host: HostRecord
    history: Callable[[], Sequence[Record]]
    _by_step: dict[Metrics, dict[str, float]] = field(default_factory=dict, init=False)

    @property
    def figures(self) -> dict[str, float]:
        """As the record holds them. Of a step that was tried again, the last try's."""
        return {
            record_prefix(metrics) + name: value
            for metrics, figures in self._by_step.items()
            for name, value in figures.items()
            if not math.isnan(value)
        }

    def assess(
        self,
        metrics: Metrics,
        reports: Sequence[tuple[str, bytes]],
        mask: Callable[[str], str] = str,
    ) -> Assessment:
        """Judge each file that the step wrote, given by name and content, oldest first."""
        try:
            report = read_reports(reports, judged_names(metrics), metrics.rows, mask)
        except ReportError as error:
            return Assessment([f"cannot read the report: {error}"], [])
        figures = self._by_step[metrics] = report.figures
        earlier = comparable(self.history(), self.scenario, self.host)
        verdicts = judge_report(report, metrics, baselines(figures, metrics, earlier))
        reasons = (why_it_fails(each, metrics, figures) for each in verdicts if each.failed)
        return Assessment(list(dict.fromkeys(reasons)), _notes(verdicts))


def _notes(verdicts: Sequence[Verdict]) -> list[str]:
    known = {verdict.figure for verdict in verdicts if verdict.against == HISTORY}
    told = known | {verdict.figure for verdict in verdicts if verdict.failed}
    new = dict.fromkeys(v.figure for v in verdicts if known and v.better and v.figure not in told)
    notes = [f"`{figure}` is new since the last pass, so it has no baseline" for figure in new]
    if any(verdict.failed and verdict.against == HISTORY for verdict in verdicts):
        notes.append("if the change is intended, `execdocs accept` makes it the new baseline")
    return notes
