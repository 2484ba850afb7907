"""Print a scenario as a bash script: the same text as its page's download link."""

import argparse
from pathlib import Path

from ..extract import load_plan
from ..run.script import script_for
from . import CLEAN
from .recorded import scenario_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("src", metavar="SRC", type=Path, help="a folder at or below conf.py")
    parser.add_argument("id", metavar="ID", help="a scenario's id, as `execdocs list` shows it")


def run(arguments: argparse.Namespace) -> int:
    root = Path(load_plan(arguments.src).root)
    print(script_for(scenario_named(arguments.src, arguments.id), root), end="")
    return CLEAN
