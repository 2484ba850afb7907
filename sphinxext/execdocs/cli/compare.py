"""Judge benchmark reports from your own node as a live run of the scenario would.

The exit status is 1 if a figure is missing, or worse than its baseline by more than the tolerance.
"""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from ..extract import load_plan
from ..plan import Finding, InputError, Metrics, Scenario
from ..plan.findings import did_you_mean
from ..plan.text import read_text
from ..results.figures import read_figures
from ..results.standing import History
from ..results.verdicts import Verdict, judge, judged_names
from . import CLEAN, FINDINGS
from .recorded import markdown_text, printable, records_in, table

HEADER = ("Figure", "Better", "Yours", "Baseline", "From", "Change", "Verdict")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SRC", type=Path, help="the source folder")
    add("scenario", metavar="ID", help="the scenario that you followed, from `execdocs list`")
    add("reports", metavar="REPORT", nargs="+", type=Path, help="a JSON or CSV file")
    add("--results", metavar="DIR", type=Path, help="also compare with the last pass recorded here")
    add("--tolerance", metavar="PERCENT", type=_fraction, help="in place of the page's")
    add("--markdown", action="store_true", help="print Markdown")


def run(arguments: Namespace) -> int:
    scenario = _scenario(arguments.source, arguments.scenario)
    runs = History.on_hardware(records_in(arguments.results)).runs(scenario)
    previous = next((run.metrics for run in reversed(runs) if run.outcome == "passed"), {})
    failed = False
    for index, report in enumerate(arguments.reports):
        verdicts = _judge(report, scenario, previous)
        if arguments.tolerance is not None:
            verdicts = [verdict._replace(tolerance=arguments.tolerance) for verdict in verdicts]
        print(
            "\n" * bool(index)
            + table(HEADER, list(map(_row, verdicts)), markdown=arguments.markdown)
        )
        failed |= _conclude(report, verdicts, arguments.markdown)
    return FINDINGS if failed else CLEAN


def _scenario(source: Path, id: str) -> Scenario:
    scenarios = {scenario.id: scenario for scenario in load_plan(source).scenarios}
    if id not in scenarios:
        message = f"there is no scenario `{id}`{did_you_mean(id, scenarios)}"
        raise InputError(Finding(str(source), 0, "unknown-scenario", message))
    return scenarios[id]


def _judge(report: Path, scenario: Scenario, previous: Mapping[str, float]) -> list[Verdict]:
    """As the step whose file has this name or, if it was renamed, whose figures it holds."""
    data = read_text(report).encode()

    def as_step(metrics: Metrics) -> list[Verdict]:
        return judge(read_figures(data, str(report), judged_names(metrics)), metrics, previous)

    steps = [s.metrics for s in scenario.steps if s.metrics and judged_names(s.metrics)]
    named = [m for m in steps if fnmatchcase(report.name, PurePosixPath(m.file).name)] or steps
    fitting = [m for m in named if any(verdict.outcome != "missing" for verdict in as_step(m))]
    candidates = list(dict.fromkeys(fitting or named))
    if len(candidates) == 1:
        return as_step(candidates[0])
    files = ", ".join(PurePosixPath(metrics.file).name for metrics in candidates)
    message = f"name it as its step does: {files}" if steps else f"{scenario.id} judges no figures"
    raise InputError(Finding(str(report), 0, "unknown-report", message))


def _conclude(report: Path, verdicts: Sequence[Verdict], markdown: bool) -> bool:
    if all(verdict.outcome == "no baseline" for verdict in verdicts):
        message = "the page has no reference for it; give --results to compare with a recorded run"
        raise InputError(Finding(str(report), 0, "no-baseline", message))
    failures = sum(verdict.failed for verdict in verdicts)
    name = markdown_text(printable(str(report))) if markdown else printable(str(report))
    outcome = f"failed {failures} of {len(verdicts)} comparisons" if failures else "passed"
    print(f"\n{name}: {outcome}, with a tolerance of {verdicts[0].tolerance * 100:g}%")
    return bool(failures)


def _row(verdict: Verdict) -> list[str]:
    return [
        verdict.figure,
        verdict.better or "",
        "" if math.isnan(verdict.value) else f"{verdict.value:.7g}",
        "" if verdict.baseline is None else f"{verdict.baseline:.7g}",
        verdict.against,
        verdict.change,
        verdict.outcome,
    ]


def _fraction(text: str) -> float:
    number = text.removesuffix("%")
    if not number.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"`{text}` is not a percentage, such as 5%")
    return float(number) / 100
