"""Judge the reports that a live step wrote, and keep their figures for the record."""

import math
from collections.abc import Callable, Sequence

from ..plan import Scenario, Step
from .baselines import baselines, earlier_passes
from .figures import read_reports
from .record import HostRecord, Record
from .tables import ReportError
from .verdicts import HISTORY, Verdict, judge_report, judged_names, why_it_fails
from .writers import Figures, flattened, reporting_steps


class Judge:
    """Judges the reports of one run of one scenario."""

    def __init__(self, scenario: Scenario, host: HostRecord, history: Sequence[Record]) -> None:
        self._steps = reporting_steps(scenario)
        self._passes = earlier_passes(history, scenario, host)
        self._reports: dict[str, Figures] = {}

    @property
    def figures(self) -> Figures:
        """The figures so far, as a record holds them. Of a retried step, the last try's."""
        return {k: value for k, value in flattened(self._reports).items() if not math.isnan(value)}

    def assess(
        self, step: Step, files: Sequence[tuple[str, bytes]], mask: Callable[[str], str] = str
    ) -> tuple[list[str], list[str]]:
        """Judge the step's files, given oldest first. Gives the reasons to fail it, and notes."""
        # A block that is included twice is two equal steps.
        name, _, metrics = next(each for each in self._steps if each.step is step)
        try:
            report = read_reports(files, judged_names(metrics), metrics.rows, mask)
        except ReportError as error:
            return [f"cannot read the report: {error}"], []
        figures = self._reports[name] = report.figures
        verdicts = judge_report(report, metrics, baselines(figures, metrics, self._passes[name]))
        reasons = (why_it_fails(each, metrics, figures) for each in verdicts if each.failed)
        return list(dict.fromkeys(reasons)), _notes(verdicts)


def _notes(verdicts: Sequence[Verdict]) -> list[str]:
    """What the log should say besides the failures: new figures, and how to accept a change."""
    known = {verdict.figure for verdict in verdicts if verdict.against == HISTORY}
    told = known | {verdict.figure for verdict in verdicts if verdict.failed}
    new = dict.fromkeys(v.figure for v in verdicts if known and v.better and v.figure not in told)
    notes = [f"`{figure}` is new since the last pass, so it has no baseline" for figure in new]
    if any(verdict.failed and verdict.against == HISTORY for verdict in verdicts):
        notes.append("if the change is intended, `execdocs accept` makes it the new baseline")
    return notes
