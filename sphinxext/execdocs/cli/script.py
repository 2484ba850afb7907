"""Print a scenario as a bash script: the same text as its page's download link."""

import argparse
from pathlib import Path

from ..run.script.writer import script_for
from . import CLEAN
from .recorded import scenario_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("src", metavar="SRC", type=Path, help="a folder at or below conf.py")
    parser.add_argument("id", metavar="ID", help="a scenario's id, as `execdocs list` shows it")


def run(arguments: argparse.Namespace) -> int:
    print(script_for(scenario_named(arguments.src, arguments.id)), end="")
    return CLEAN
