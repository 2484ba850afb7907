"""What the commands that take `--no-conf` share: from a path to its plan."""

import argparse
from pathlib import Path

from ..plan import Plan


def add_no_conf(parser: argparse.ArgumentParser) -> None:
    """Declare the flag."""
    parser.add_argument(
        "--no-conf", action="store_true", help="read the files alone, with no Sphinx or conf.py"
    )


def plan_at(path: Path, *, no_conf: bool, every_page: bool = False) -> tuple[Plan, list[str]]:
    """The plan, with whatever findings it has, and a line for each block that is left out of it."""
    if no_conf:
        from ..plain import plan_of_files

        plan, passed_over = plan_of_files([path])
        return plan, list(map(str, passed_over))
    from ..extract import load_plan

    return load_plan(path, keep_going=True, every_page=every_page), []
