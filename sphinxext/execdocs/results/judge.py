"""Judge the reports that a live step wrote, and keep their figures for the record."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from ..plan import InputError, Metrics, Scenario
from .baselines import baselines, comparable
from .figures import read_report
from .pairing import FILE_LABEL
from .record import HostRecord, Record
from .reports import record_prefix
from .tables import Report
from .verdicts import HISTORY, PAGE, ROWS, Verdict, complaint, judged_names, verdicts_on


class Assessment(NamedTuple):
    """What is wrong with a step's reports, which fails it, and what is only worth saying."""

    complaints: list[str]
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
            report = read_reports(reports, metrics, mask)
        except InputError as error:
            return Assessment([f"cannot read the report: {each}" for each in error.findings], [])
        figures = self._by_step[metrics] = report.figures
        earlier = comparable(self.history(), self.scenario, self.host)
        verdicts = judge_report(report, metrics, earlier)
        complaints = (complaint(each, metrics, figures) for each in verdicts if each.failed)
        return Assessment(list(dict.fromkeys(complaints)), _notes(verdicts))


def _notes(verdicts: Sequence[Verdict]) -> list[str]:
    known = {verdict.figure for verdict in verdicts if verdict.against == HISTORY}
    told = known | {verdict.figure for verdict in verdicts if verdict.failed}
    new = dict.fromkeys(v.figure for v in verdicts if known and v.better and v.figure not in told)
    notes = [f"`{figure}` is new since the last pass, so it has no baseline" for figure in new]
    notes += [
        f"`{v.figure}` is 0, which leaves its baseline at {v.baseline:g}: was it measured?"
        for v in verdicts
        if v.against == HISTORY and v.baseline and not v.value and not v.failed
    ]
    if any(verdict.failed and verdict.against == HISTORY for verdict in verdicts):
        notes.append("if the change is intended, `execdocs accept` makes it the new baseline")
    return notes


def read_reports(
    reports: Sequence[tuple[str, bytes]], metrics: Metrics, mask: Callable[[str], str] = str
) -> Report:
    """Several files as one report, in which a further label names each figure's file."""
    judged, numbered = judged_names(metrics), (metrics.rows or 1) > 1
    read = {name: read_report(data, name, judged, mask, numbered) for name, data in reports}
    if len(read) == 1:
        return next(iter(read.values()))
    paths = {name: PurePosixPath("/", name.lstrip("/")) for name in read}
    folder = os.path.commonpath([path.parent for path in paths.values()])
    figures: dict[str, float] = {}
    for file, report in read.items():
        label = mask(str(paths[file].relative_to(folder)))
        figures |= report.labelled(FILE_LABEL, label)
    return Report(figures, sum(report.rows for report in read.values()))


def judge_report(report: Report, metrics: Metrics, earlier: Sequence[Record]) -> list[Verdict]:
    """Against the page, and against the baselines that some `comparable` records give."""
    verdicts = verdicts_on(report.figures, metrics, baselines(report.figures, metrics, earlier))
    if metrics.rows is not None:
        verdicts.insert(0, Verdict(ROWS, None, report.rows, metrics.rows, PAGE))
    return verdicts
