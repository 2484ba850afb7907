"""Print a scenario as a bash script: the same text as its page's download link."""

import argparse
from pathlib import Path

from ..plan import InputError
from ..plan.findings import refuse_unknown
from ..run.script import script_for
from . import CLEAN
from .reading import add_no_conf, read_paths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("src", metavar="SRC", type=Path, help="a Sphinx project, folder or page")
    parser.add_argument("id", metavar="ID", help="a scenario's id, as `execdocs list` shows it")
    add_no_conf(parser)


def run(arguments: argparse.Namespace) -> int:
    (read,) = read_paths([arguments.src], arguments.no_conf)
    scenarios = {scenario.id: scenario for scenario in read.plan.scenarios}
    if arguments.id not in scenarios and read.findings:
        raise InputError(*read.findings)
    refuse_unknown([arguments.id], scenarios, str(arguments.src))
    print(script_for(scenarios[arguments.id], Path(read.plan.root)), end="")
    return CLEAN
