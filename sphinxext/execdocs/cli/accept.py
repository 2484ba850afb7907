"""Accept a slowdown, or rows that are gone: make a failed run's figures the new baseline.

This adds a record that says so, and changes no other. The scenario stays due, and is verified
by its next pass. To change a reference, `:equals:` or `:rows:`, edit the page instead.
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..plan import Finding, InputError, display_path
from ..plan.wording import printable
from ..results.acceptance import accept
from ..results.store import write_record
from . import CLEAN
from .compare import verdict_table
from .reading import records_in, scenario_named


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SRC", type=Path, help="the source folder")
    add("scenarios", metavar="ID", nargs="+", help="a scenario whose last live run failed")
    add("--results", metavar="DIR", type=Path, required=True, help="the folder with that record")
    add("--reason", metavar="TEXT", type=_text, required=True, help="the reason to record")


def run(arguments: Namespace) -> int:
    records, acceptances = records_in(arguments.results), []
    for id in dict.fromkeys(arguments.scenarios):
        scenario = scenario_named(arguments.source, id)
        try:
            acceptances.append(accept(scenario, records, arguments.reason))
        except ValueError as why:
            message = printable(f"{id}: {why}")
            raise InputError(Finding(str(arguments.results), 0, "not-accepted", message)) from None
    for record, verdicts in acceptances:
        path = write_record(arguments.results, record)
        print(f"{verdict_table(verdicts)}\n\n{record.scenario}: accepted in {display_path(path)}")
    return CLEAN


def _text(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("say why the new figures are right")
    return text.strip()
