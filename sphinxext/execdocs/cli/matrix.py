"""Print a GitHub Actions matrix of the scenarios that are due for a live run.

Scenarios are grouped by the GPUs they need, and packed into jobs by recorded time. Standard error
has the expected GPU hours, and names what no runner can take and what the budget leaves for later.
"""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from ..extract import load_plan, scenarios_under
from ..plan import InputError, Needs, Scenario
from ..plan.wording import counted, duration, printable
from ..schedule.budget import QUEUE_HOURS, Budget, by_usefulness, plan_within
from ..schedule.durations import estimates
from ..schedule.fleet import Fleet
from ..schedule.jobs import MAX_JOBS, Job, is_large, plan_jobs
from ..schedule.selection import due, matching
from . import CLEAN
from .reading import amount, records_in


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SRC", type=Path, help="a source folder or one page")
    add("--results", metavar="DIR", type=Path, help="earlier records; with none, everything is due")
    add(
        "--max-jobs",
        metavar="N",
        type=_count,
        default=32,
        help=f"plan at most N jobs (default: %(default)s, limit: GitHub's {MAX_JOBS})",
    )
    add("--max-age", metavar="DAYS", type=_days, help="a pass older than this is due again")
    add("--all", action="store_true", help="also plan what has passed")
    add(
        "--only",
        metavar="NAME",
        nargs="*",
        default=[],
        help="pages or scenario ids to choose from; * stands for any text",
    )
    add("--base", metavar="SRC", type=Path, help="plan only what differs from this older copy")
    add("--runners", metavar="N,...", type=_counts, default=(), help="the runners' sizes, in GPUs")
    add("--arch", help="the runners' architecture, such as gfx942")
    add("--no-root", action="store_true", help="leave out what needs root")
    add(
        "--lacks",
        metavar="NEEDS",
        type=_lacks,
        default=Needs(),
        help="leave out what has these needs, such as command=rvs,vram=256G",
    )
    add("--hours", metavar="H", type=_hours, help="plan only what should end within H hours")
    add(
        "--runner-count",
        metavar="N",
        type=_count,
        default=1,
        help="for --hours, how many jobs can run at once; runners that share a node's GPUs count "
        "as one (default: %(default)s)",
    )
    add(
        "--stages",
        action="store_true",
        help="print lines for $GITHUB_OUTPUT: small= has the jobs with up to one GPU, large= the "
        "others, and with --hours, deferred= counts the scenarios left for later",
    )


def run(arguments: Namespace) -> int:
    everything = scenarios_under(load_plan(arguments.source), arguments.source)
    records = records_in(arguments.results)
    fleet = Fleet(arguments.runners, arguments.arch, not arguments.no_root, arguments.lacks)
    scenarios = _chosen(everything, arguments)
    if not arguments.all:
        scenarios = due(scenarios, records, arguments.max_age, fleet)
    scenarios = [scenario for scenario in scenarios if _can_take(fleet, scenario)]
    seconds, limit = estimates(everything, records), min(arguments.max_jobs, MAX_JOBS)
    if arguments.hours:
        budget = Budget(arguments.hours, arguments.runner_count, arguments.stages)
        scenarios = by_usefulness(scenarios, records, seconds, fleet)
        jobs = plan_within(budget, scenarios, seconds, fleet, limit)
    else:
        jobs = plan_jobs(scenarios, seconds, fleet, limit)
    deferred = _sum_up(jobs, scenarios, seconds, fleet, arguments.hours)
    if arguments.stages:
        # GitHub refuses an empty matrix, so a stage with no jobs must be easy to test for.
        for stage in ("small", "large"):
            chosen = [job for job in jobs if is_large(job.gpus) == (stage == "large")]
            print(f"{stage}={_matrix(chosen) if chosen else ''}")
        if arguments.hours:
            print(f"deferred={deferred}")
    else:
        print(_matrix(jobs))
    return CLEAN


def _chosen(scenarios: Sequence[Scenario], arguments: Namespace) -> Sequence[Scenario]:
    if arguments.only:
        scenarios = matching(scenarios, arguments.only, str(arguments.source))
    try:
        base = load_plan(arguments.base).scenarios if arguments.base else ()
    except InputError as error:  # a broken base must not block the change that mends it
        _say(f"the base cannot be read, so everything counts as changed: {error.findings[0]}")
        return scenarios
    unchanged = {(scenario.id, scenario.fingerprint) for scenario in base}
    return [each for each in scenarios if (each.id, each.fingerprint) not in unchanged]


def _can_take(fleet: Fleet, scenario: Scenario) -> bool:
    if refusal := fleet.refusal(scenario):
        _say(f"left out: {scenario.id}: {refusal}")
    return not refusal


def _sum_up(
    jobs: Sequence[Job],
    scenarios: Sequence[Scenario],
    seconds: Mapping[str, float],
    fleet: Fleet,
    hours: float | None,
) -> int:
    """Say what the plan costs and what it leaves. Returns how many scenarios it leaves."""

    def cost(some: Sequence[Scenario]) -> str:
        gpu_hours = sum(seconds[each.id] * fleet.gpus_for(each) for each in some) / 3600
        return f"{counted(len(some), 'scenario')}, {gpu_hours:.1f} GPU hours expected"

    planned = {id for job in jobs for id in job.scenarios}
    deferred = [scenario for scenario in scenarios if scenario.id not in planned]
    for id in (scenario.id for scenario in deferred):
        line = f"deferred: {id}: about {duration(seconds[id])}"
        if seconds[id] > (hours or 0) * 3600:
            line += ", more than the whole budget; raise --hours"
        _say(line)
    if hours and hours >= QUEUE_HOURS:
        _say(f"warning: GitHub cancels a job that waits {QUEUE_HOURS} hours for a runner")
    _say(f"Planned: {counted(len(jobs), 'job')}, {cost([s for s in scenarios if s.id in planned])}")
    if deferred:
        _say(f"Still due: {cost(deferred)}")
    return len(deferred)


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr)


def _matrix(jobs: Sequence[Job]) -> str:
    return json.dumps({"include": [job._asdict() for job in jobs]})


def _count(text: str) -> int:
    if not text.strip().isdecimal() or not int(text):
        raise ArgumentTypeError(f"`{text}` is not a whole number above 0")
    return int(text)


def _counts(text: str) -> list[int]:
    return [_count(each) for each in text.split(",")]


def _days(text: str) -> timedelta:
    return timedelta(days=amount(text, "d"))


def _hours(text: str) -> float:
    if not (hours := amount(text, "h")):
        raise ArgumentTypeError("nothing fits in 0 hours")
    return hours


def _lacks(text: str) -> Needs:
    try:
        needs = Needs.parse(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
    if replace(needs, vram=0, env=(), commands=()) != Needs(gpus=1 if needs.vram else 0):
        raise ArgumentTypeError("give only command=, env= and vram=; other flags say the rest")
    return needs
