"""Print a GitHub Actions matrix of the scenarios that have no standing live pass.

Scenarios are grouped by the GPUs they need, and packed into jobs by recorded time. Those that
no runner can take are named on standard error.
"""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from ..extract import load_plan, scenarios_under
from ..plan import Scenario
from ..results.matrix import MAX_JOBS, Fleet, Job, due, plan_jobs
from ..results.selection import matching
from . import CLEAN
from .recorded import printable, records_in


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SRC", type=Path, help="a source folder or one page")
    add("--results", metavar="DIR", type=Path, help="earlier records; without, all is due")
    add(
        "--max-jobs",
        metavar="N",
        type=_count,
        default=32,
        help=f"default %(default)s; never more than GitHub's {MAX_JOBS}",
    )
    add("--max-age", metavar="DAYS", type=_days, help="a pass older than this is due again")
    add("--all", action="store_true", help="also take what has passed")
    add(
        "--only",
        metavar="NAME",
        nargs="*",
        default=[],
        help="pages or scenario ids to choose from; * stands for any text",
    )
    add("--runners", metavar="N,...", type=_counts, default=(), help="GPUs on each kind of runner")
    add("--arch", help="the runners' architecture, such as gfx942")
    add("--no-root", action="store_true", help="the runners do not allow root")
    add(
        "--stages",
        action="store_true",
        help="print two lines for $GITHUB_OUTPUT: small= (up to one GPU) and large=",
    )


def run(arguments: Namespace) -> int:
    scenarios = scenarios_under(load_plan(arguments.source), arguments.source)
    if arguments.only:
        scenarios = matching(scenarios, arguments.only, str(arguments.source))
    records = records_in(arguments.results)
    if not arguments.all:
        scenarios = due(scenarios, records, arguments.max_age)
    fleet = Fleet(arguments.runners, arguments.arch, not arguments.no_root)
    taken = [scenario for scenario in scenarios if _can_take(fleet, scenario)]
    jobs = plan_jobs(taken, records, fleet, min(arguments.max_jobs, MAX_JOBS))
    if arguments.stages:
        # GitHub refuses an empty matrix, so a stage with no jobs must be easy to test for.
        small, large = [j for j in jobs if j.gpus <= 1], [j for j in jobs if j.gpus > 1]
        print(f"small={_matrix(small) if small else ''}\nlarge={_matrix(large) if large else ''}")
    else:
        print(_matrix(jobs))
    return CLEAN


def _can_take(fleet: Fleet, scenario: Scenario) -> bool:
    if refusal := fleet.refusal(scenario):
        print(printable(f"left out: {scenario.id}: {refusal}"), file=sys.stderr)
    return not refusal


def _matrix(jobs: Sequence[Job]) -> str:
    return json.dumps({"include": [job._asdict() for job in jobs]})


def _count(text: str) -> int:
    if not text.strip().isdecimal() or not int(text):
        raise ArgumentTypeError(f"`{text}` is not a whole number above 0")
    return int(text)


def _counts(text: str) -> list[int]:
    return [_count(each) for each in text.split(",")]


def _days(text: str) -> timedelta:
    number = text.removesuffix("d")
    if not number.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"`{text}` is not a number of days")
    return timedelta(days=min(float(number), timedelta.max.days))
