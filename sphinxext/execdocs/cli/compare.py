"""Judge benchmark reports from your own node as a live run of the scenario would.

The exit status is 1 if a figure is missing, or worse than its baseline by more than the tolerance.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from glob import has_magic
from pathlib import Path, PurePosixPath

from ..plan import Finding, InputError, Metrics, Scenario
from ..plan.text import read_text
from ..plan.wording import printable
from ..results.baselines import baselines, earlier_passes
from ..results.figures import read_reports
from ..results.standing import History
from ..results.tables import ReportError
from ..results.verdicts import ROWS, Verdict, judge_report, judged_names
from ..results.writers import Figures, ReportingStep, reporting_steps
from . import CLEAN, FINDINGS
from .printing import markdown_text, table
from .reading import amount, records_in, scenario_named

HEADER = ("Figure", "Better", "Yours", "Baseline", "From", "Change", "Verdict")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SRC", type=Path, help="the source folder")
    add("scenario", metavar="ID", help="the scenario that you followed, from `execdocs list`")
    add("reports", metavar="REPORT", nargs="+", type=Path, help="a JSON or CSV file")
    add("--results", metavar="DIR", type=Path, help="also compare with the baselines recorded here")
    add("--tolerance", metavar="PERCENT", type=_fraction, help="override the page's tolerance")
    add("--markdown", action="store_true", help="print Markdown")


def run(arguments: Namespace) -> int:
    scenario = scenario_named(arguments.source, arguments.scenario)
    records = [record for record in records_in(arguments.results) if record.on_hardware]
    passes = [run for run in History(records).runs(scenario) if run.outcome == "passed"]
    earlier = earlier_passes(records, scenario, passes[-1].host) if passes else {}
    if arguments.results and not passes:
        why = f"{arguments.results} holds no pass of {scenario.id} on hardware to compare with"
        print(printable(f"warning: {why}"), file=sys.stderr)
    groups: dict[tuple[ReportingStep, Path | None], list[tuple[str, bytes]]] = {}
    for path in arguments.reports:
        file = str(path), read_text(path).encode()
        step = _step_of(file, scenario)
        # A step whose name for its report is a pattern may write several, which are judged as one.
        groups.setdefault((step, None if has_magic(step.metrics.file) else path), []).append(file)
    failed = False
    for index, (((name, _, metrics), _), files) in enumerate(groups.items()):
        if arguments.tolerance is not None:
            metrics = replace(metrics, tolerance=arguments.tolerance)
        verdicts = _verdicts(files, metrics, earlier.get(name, []))
        if index:
            print()
        print(verdict_table(verdicts, markdown=arguments.markdown))
        failed |= _conclude(", ".join(dict(files)), verdicts, metrics, arguments.markdown)
    return FINDINGS if failed else CLEAN


def verdict_table(verdicts: Sequence[Verdict], *, markdown: bool = False) -> str:
    """The verdicts as a table."""
    rows = [
        [v.figure, v.better or "", *v.numbers, v.against, v.change, v.outcome] for v in verdicts
    ]
    return table(HEADER, rows, markdown=markdown)


def _verdicts(
    files: list[tuple[str, bytes]], metrics: Metrics, earlier: Sequence[Figures]
) -> list[Verdict]:
    try:
        report = read_reports(files, judged_names(metrics), metrics.rows)
    except ReportError as error:
        name, line, reason = error.args
        raise InputError(Finding(name, line, "bad-report", reason)) from None
    return judge_report(report, metrics, baselines(report.figures, metrics, earlier))


def _step_of(file: tuple[str, bytes], scenario: Scenario) -> ReportingStep:
    """The step whose report has this name or, if it was renamed, whose figures it holds."""

    def fits(metrics: Metrics) -> bool:
        verdicts = _verdicts([file], metrics, [])
        return any(v.outcome != "missing" for v in verdicts if v.figure != ROWS)

    # Of steps with the same options the last counts, since it wrote over the others' report.
    reports = {each.metrics: each for each in reporting_steps(scenario)}
    steps = [metrics for metrics in reports if judged_names(metrics) or metrics.rows]
    path = PurePosixPath(file[0])
    named = [m for m in steps if fnmatchcase(path.name, PurePosixPath(m.file).name)] or steps
    named = [metrics for metrics in named if path.match(metrics.file)] or named
    candidates = list(filter(fits, named)) or named
    if len(candidates) == 1:
        return reports[candidates[0]]
    files = ", ".join(metrics.file for metrics in candidates)
    message = f"name it as its step does: {files}" if steps else f"{scenario.id} judges no figures"
    raise InputError(Finding(file[0], 0, "unknown-report", message))


def _conclude(report: str, verdicts: Sequence[Verdict], metrics: Metrics, markdown: bool) -> bool:
    """Print the report's outcome, and tell whether it failed. With no baseline it is an error."""
    failures = sum(verdict.failed for verdict in verdicts)
    directed = [verdict for verdict in verdicts if verdict.better]
    if not failures and directed and all(verdict.baseline is None for verdict in directed):
        message = "the page has no reference for it; give --results to compare with a recorded run"
        raise InputError(Finding(report, 0, "no-baseline", message))
    name = markdown_text(printable(report)) if markdown else printable(report)
    outcome = f"failed {failures} of {len(verdicts)} comparisons" if failures else "passed"
    print(f"\n{name}: {outcome}, with a tolerance of {metrics.tolerance * 100:g}%")
    return bool(failures)


def _fraction(text: str) -> float:
    return amount(text, "%") / 100
