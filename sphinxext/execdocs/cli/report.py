"""Show the latest outcome of each scenario in one or more folders of records, and the totals.

A file that is not a readable record is named on standard error and left as it is. The exit
status is 1 if a scenario failed.
"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from ..plan import Finding, InputError
from ..results.record import Record
from ..results.standing import latest
from . import CLEAN, FINDINGS
from .recorded import records_in, table

HEADER = ("Scenario", "Outcome", "Mode", "Hardware", "Date", "Time", "Note")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", metavar="DIR", nargs="+", type=Path, help="read at any depth")
    parser.add_argument("--markdown", action="store_true", help="print Markdown, for a job summary")


def run(arguments: Namespace) -> int:
    if absent := [folder for folder in arguments.folders if not folder.is_dir()]:
        raise InputError(*(Finding(str(f), 0, "unreadable", "not a folder") for f in absent))
    runs = latest(record for folder in arguments.folders for record in records_in(folder))
    if not runs:
        print("No records.")
        return CLEAN
    runs.sort(key=lambda record: record.outcome != "failed")
    counts = Counter(record.outcome for record in runs)
    flaky = sum(map(_is_flaky, runs))
    print(table(HEADER, [_row(record) for record in runs], markdown=arguments.markdown))
    print(
        f"\n{counts['passed']} passed{f' ({flaky} flaky)' if flaky else ''}, "
        f"{counts['failed']} failed, {counts['skipped']} skipped "
        f"in {_duration(sum(record.seconds for record in runs))}"
    )
    return FINDINGS if counts["failed"] else CLEAN


def _is_flaky(record: Record) -> bool:
    return record.outcome == "passed" and record.attempt > 1


def _row(record: Record) -> list[str]:
    skipped = [
        f"skipped {step.source}:{step.line}" + (f" ({step.reason})" if step.reason else "")
        for step in record.steps
        if step.outcome == "skipped"
    ]
    return [
        record.scenario,
        record.outcome + (" (flaky)" if _is_flaky(record) else ""),
        record.mode + (" (simulated)" if record.host.simulated else ""),
        record.host.hardware,
        record.moment.date().isoformat(),
        _duration(record.seconds),
        record.reason or "; ".join(skipped),
    ]


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f}s"
    return f"{seconds / 60:.1f}m" if seconds < 3600 else f"{seconds / 3600:.1f}h"
