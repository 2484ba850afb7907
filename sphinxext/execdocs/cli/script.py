"""Print a scenario as a bash script: the same text as its page's download link."""

import argparse
from pathlib import Path

from ..extract import load_plan
from ..plan import Finding, InputError
from ..plan.findings import did_you_mean
from ..run.script import script_for
from . import CLEAN


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("src", metavar="SRC", type=Path, help="a folder at or below conf.py")
    parser.add_argument("id", metavar="ID", help="a scenario's id, as `execdocs list` shows it")


def run(arguments: argparse.Namespace) -> int:
    scenarios = {scenario.id: scenario for scenario in load_plan(arguments.src).scenarios}
    if arguments.id not in scenarios:
        message = f"there is no `{arguments.id}`{did_you_mean(arguments.id, scenarios)}"
        raise InputError(Finding(str(arguments.src), 0, "unknown-scenario", message))
    print(script_for(scenarios[arguments.id]), end="")
    return CLEAN
