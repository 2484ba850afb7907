"""The judge as a program: it prints a row for each figure, and why any of them fails."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from ...results.figures import MAX_REPORT_BYTES, read_reports
from ...results.tables import Report, ReportError
from ...results.verdicts import Baselines, Verdict, judge_report, judged_names, why_it_fails

PASSED, FAILED, ONLY_WORSE = 0, 1, 3


def main() -> int:
    parser = argparse.ArgumentParser()
    for option in ("--higher", "--lower"):
        parser.add_argument(option, action="append", default=[])
    for option, name in (("--equals", "equals"), ("--reference", "references")):
        parser.add_argument(option, dest=name, type=_named_value, action="append", default=[])
    parser.add_argument("--tolerance", type=float)
    parser.add_argument("--rows", type=int)
    parser.add_argument("file", help="the page's name for the reports")
    parser.add_argument("paths", nargs="+")
    # Python 3.6 takes arguments for ASCII if the locale is not set.
    arguments = [os.fsencode(each).decode(errors="replace") for each in sys.argv[1:]]
    metrics: Any = parser.parse_args(arguments)
    files = []
    for path in sys.argv[-len(metrics.paths) :]:
        with Path(path).open("rb") as file:
            files.append((path, file.read(MAX_REPORT_BYTES + 1)))
    report, reasons = Report({}, 0), []
    try:
        report = read_reports(files, judged_names(metrics), metrics.rows)
    except ReportError as error:
        reasons.append(f"cannot read the report: {error}")
    if os.environ.get("EXECDOCS_STAGE") and not report.figures:
        return PASSED  # in a rehearsal, a stand-in writes a report with every figure left blank
    verdicts = judge_report(report, metrics, Baselines())
    failed = [verdict for verdict in verdicts if verdict.failed]
    reasons = reasons or [why_it_fails(verdict, metrics, report.figures) for verdict in failed]
    sys.stdout.buffer.write(b"".join(_line(_row(each, metrics.file)) for each in verdicts))
    sys.stderr.buffer.write(b"".join(map(_line, dict.fromkeys(reasons))))
    if not reasons:
        return PASSED
    return ONLY_WORSE if {verdict.outcome for verdict in failed} == {"worse"} else FAILED


def _named_value(text: str) -> "tuple[str, float]":
    name, _, value = text.rpartition("=")
    return name, float(value)


def _row(verdict: Verdict, file: str) -> str:
    yours, expected = (number or "-" for number in verdict.numbers)
    outcome = "not compared" if verdict.outcome == "no baseline" else verdict.outcome
    change = verdict.change if verdict.better else ""
    return f"{yours:>10} {expected:>10} {change:>7}  {outcome:12}  {verdict.figure} in {file}"


def _line(text: str) -> bytes:
    """A report's own text must not reach the terminal as control characters."""
    return "".join(c if c.isprintable() else "?" for c in text).encode() + b"\n"


if __name__ == "__main__":
    sys.exit(main())
