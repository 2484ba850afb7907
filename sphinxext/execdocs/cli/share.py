"""Write copies of your runs on hardware that are fit to send to a site's maintainers.

A copy has the kind of GPU and CPU, each step's outcome and time, and the judged figures. It has
no host name, path, command output or secret. A site shows it as a contributed run.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..extract import load_plan
from ..plan import Finding, InputError, display_path
from ..plan.wording import printable
from ..results.contribution import for_sending
from ..results.standing import History
from ..results.store import write_record
from . import CLEAN
from .reading import records_in


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SRC", type=Path, help="the source folder")
    add("results", metavar="DIR", type=Path, help="the records of your runs")
    add("output", metavar="OUT", type=Path, help="the folder for the copies")


def run(arguments: Namespace) -> int:
    results, output = arguments.results, arguments.output
    if results.resolve().is_relative_to(output.resolve()):
        message = "it holds your own records and logs, which are not for sending; name a new folder"
        raise InputError(Finding(str(output), 0, "not-shared", message))
    history = History.on_hardware(records_in(results))
    runs = ((history.standing(s).current, s) for s in load_plan(arguments.source).scenarios)
    copies = [for_sending(run, scenario) for run, scenario in runs if run]
    if not copies:
        message = "it has no finished run of today's commands on this host, without --start-in"
        raise InputError(Finding(str(results), 0, "not-shared", message))
    for copy in copies:
        path = write_record(output, copy)
        print(printable(f"{display_path(path)}: {copy.scenario} {copy.outcome}"))
    return CLEAN
