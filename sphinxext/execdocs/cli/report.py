"""Show the latest outcome of each scenario in one or more folders of records, and the totals.

A file that is not a readable record is named on standard error and left as it is. The exit
status is 1 if a scenario failed or did not finish.
"""

import re
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..plan import Finding, InputError
from ..plan.wording import duration, printable, shortened
from ..results.record import Record, StepRecord
from ..results.standing import latest
from . import CLEAN, FINDINGS
from .printing import markdown_text, table
from .reading import records_in

HEADER = ("Scenario", "Outcome", "Mode", "Hardware", "Date", "Time", "Note")
_FLAKY = "passed (flaky)"
_MOST_DETAILS, _MOST_LINES = 50, 20  # GitHub drops a job summary of over 1 MiB


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", metavar="DIR", nargs="+", type=Path, help="records, at any depth")
    add("--markdown", action="store_true", help="print Markdown, for a job summary")


def run(arguments: Namespace) -> int:
    if absent := [folder for folder in arguments.folders if not folder.is_dir()]:
        raise InputError(*(Finding(str(f), 0, "unreadable", "not a folder") for f in absent))
    runs = latest(record for folder in arguments.folders for record in records_in(folder))
    print(summed_up(runs, arguments.markdown))
    return FINDINGS if any(record.outcome == "failed" for record in runs) else CLEAN


def summed_up(records: Sequence[Record], markdown: bool) -> str:
    """The runs, failures first, and the totals. Markdown adds the details."""
    runs = sorted(records, key=lambda run: (run.outcome != "failed", run.interrupted))
    if not runs:
        return "No records."
    rows = table(HEADER, [_row(record) for record in runs], markdown=markdown)
    details = "".join(list(_details(runs))[:_MOST_DETAILS]) if markdown else ""
    return f"{rows}\n{details}\n{_totals(runs)}"


def _totals(runs: Sequence[Record]) -> str:
    counts = Counter(map(_outcome, runs))
    flaky = f" ({counts[_FLAKY]} flaky)" if counts[_FLAKY] else ""
    unfinished = f", {counts['interrupted']} interrupted" if counts["interrupted"] else ""
    return (
        f"{counts['passed'] + counts[_FLAKY]} passed{flaky}, {counts['failed']} failed, "
        f"{counts['skipped']} skipped{unfinished} in {duration(sum(r.seconds for r in runs))}"
    )


def _outcome(record: Record) -> str:
    if record.outcome == "passed" and record.attempt > 1:
        return _FLAKY
    return "interrupted" if record.interrupted else record.outcome


def _row(record: Record) -> list[str]:
    skipped = [
        f"skipped {step.source}:{step.line}" + (f" ({step.reason})" if step.reason else "")
        for step in record.steps
        if step.outcome == "skipped"
    ]
    return [
        record.scenario,
        _outcome(record),
        record.kind,
        record.host.hardware,
        record.moment.date().isoformat(),
        duration(record.seconds),
        record.reason or "; ".join(skipped),
    ]


def _details(runs: Sequence[Record]) -> Iterator[str]:
    """For each failed step: its place, its command and the end of its output."""
    for record in runs:
        for step in record.steps:
            if step.outcome in ("failed", "timed-out") and (step.command or step.message):
                title = markdown_text(printable(record.scenario))
                place = markdown_text(printable(f"{step.source}:{step.line}"))
                why = markdown_text(shortened(printable(step.reason or step.outcome)))
                yield f"\n#### {title}\n\nThe step at {place}: {why}\n\n{_listing(step)}\n"


def _listing(step: StepRecord) -> str:
    command = f"$ {step.command}".splitlines()[:_MOST_LINES] if step.command else []
    lines = [*command, *(step.message or "").splitlines()[-_MOST_LINES:]]
    text = "\n".join(shortened(printable(line, keep_spaces=True)) for line in lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
