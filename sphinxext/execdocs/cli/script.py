"""Print a scenario as a bash script: the same text as its page's download link."""

import argparse
from pathlib import Path

from ..extract import findings_under
from ..plan import InputError
from ..plan.findings import refuse_unknown
from ..run.script import script_for
from . import CLEAN
from .reading import add_no_conf, plan_at


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("src", metavar="SRC", type=Path, help="a Sphinx project, folder or page")
    parser.add_argument("id", metavar="ID", help="a scenario's id, as `execdocs list` shows it")
    add_no_conf(parser)


def run(arguments: argparse.Namespace) -> int:
    plan, _ = plan_at(arguments.src, no_conf=arguments.no_conf)
    scenarios = {scenario.id: scenario for scenario in plan.scenarios}
    if arguments.id not in scenarios and (findings := findings_under(plan, arguments.src)):
        raise InputError(*findings)
    refuse_unknown([arguments.id], scenarios, str(arguments.src))
    print(script_for(scenarios[arguments.id], Path(plan.root)), end="")
    return CLEAN
