"""The most useful work that fits into so many hours on so many runners."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..plan import Scenario
from ..results.record import Record
from ..results.standing import History
from .fleet import Fleet
from .jobs import ATTEMPTS, SET_UP_MINUTES, Job, is_large, jobs_of, need_groups

# GitHub cancels a job that has waited this long for a self-hosted runner.
QUEUE_HOURS = 24


class Budget(NamedTuple):
    """The time by which the work should end, and how many jobs can run at once."""

    hours: float
    runners: int
    staged: bool = False  # the large jobs start when all the small ones have ended


def by_usefulness(
    scenarios: Sequence[Scenario],
    records: Sequence[Record],
    seconds: Mapping[str, float],
    fleet: Fleet,
) -> list[Scenario]:
    """The scenarios in order: first what has never run as written, then the longest ago.

    Among the former the pages take turns, cheapest first: one scenario finds most of a page's
    faults. A scenario that fails goes to the back, so it cannot keep the others from their turn.
    """
    history = History.on_hardware(records)
    turns: Counter[str] = Counter()
    ranks: dict[str, tuple[int, float, int]] = {}
    for scenario in sorted(scenarios, key=lambda s: seconds[s.id] * max(fleet.gpus_for(s), 1)):
        if run := history.standing(scenario).current:
            ranks[scenario.id] = (1, run.moment.timestamp(), len(ranks))
        else:
            ranks[scenario.id] = (0, turns[scenario.page], len(ranks))
            turns[scenario.page] += 1
    return sorted(scenarios, key=lambda scenario: ranks[scenario.id])


def plan_within(
    budget: Budget,
    scenarios: Sequence[Scenario],
    seconds: Mapping[str, float],
    fleet: Fleet,
    limit: int,
) -> list[Job]:
    """Take the scenarios in their order, each that still fits, in at most `limit` jobs."""
    groups = need_groups(scenarios, seconds, fleet, limit)
    gpus = {id: count for count, group in groups.items() for id in group}
    runners = min(budget.runners, limit // max(len(groups), 1))
    # For each stage, a heap of how long each runner is taken, and when the last one is free.
    loads = [[(0.0, runner) for runner in range(runners)] for _ in range(2)]
    ends = [0.0, 0.0]
    bins: dict[int, dict[int, list[str]]] = {count: defaultdict(list) for count in groups}
    for id in (scenario.id for scenario in scenarios):
        stage = budget.staged and is_large(gpus[id])
        load, runner = loads[stage][0]
        end = max(ends[stage], load + seconds[id])
        if end + ends[not stage] <= budget.hours * 3600:
            ends[stage] = end
            heapq.heapreplace(loads[stage], (load + seconds[id], runner))
            bins[gpus[id]][runner].append(id)
    packed = {count: list(by_runner.values()) for count, by_runner in bins.items()}
    jobs = jobs_of(packed, scenarios, seconds, fleet)
    return _with_shorter_time_outs(jobs, budget, sum(ends), len(groups))


def _with_shorter_time_outs(
    jobs: Sequence[Job], budget: Budget, expected: float, jobs_in_a_row: int
) -> list[Job]:
    """Lower the jobs' time-outs, in proportion, so that a wrong estimate cannot block the queue.

    Together they leave room for one retry, and end before GitHub cancels a waiting job.
    """
    before_cancelling = QUEUE_HOURS * 60 - jobs_in_a_row * (SET_UP_MINUTES + 1)
    minutes = max(budget.hours * 60, min(ATTEMPTS * budget.hours * 60, before_cancelling))
    shares = (math.ceil(minutes * min(job.seconds / expected, 1)) for job in jobs)
    return [
        job._replace(timeout=min(job.timeout, share + SET_UP_MINUTES))
        for job, share in zip(jobs, shares, strict=True)
    ]
