"""Scenarios packed into jobs for a fleet of runners."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..plan import Scenario
from .durations import allowance, pack
from .fleet import Fleet

# GitHub's limits: jobs in one matrix, and minutes for one job on a self-hosted runner.
MAX_JOBS = 256
MAX_MINUTES = 5 * 24 * 60
SET_UP_MINUTES = 30
ATTEMPTS = 2


class Job(NamedTuple):
    """Scenarios that one runner takes, one after another. Its keys are those of the matrix."""

    name: str
    gpus: int
    runner: int
    seconds: int  # expected
    timeout: int  # minutes
    scenarios: list[str]


def is_large(gpus: int) -> bool:
    """Whether a job belongs to the second stage, which waits for the cheap jobs' verdict."""
    return gpus > 1


def plan_jobs(
    scenarios: Sequence[Scenario], seconds: Mapping[str, float], fleet: Fleet, limit: int
) -> list[Job]:
    """All the scenarios, in at most `limit` jobs that are as even as can be."""
    packed = _share_out(need_groups(scenarios, seconds, fleet, limit), limit)
    return jobs_of(packed, scenarios, seconds, fleet)


def jobs_of(
    packed: Mapping[int, list[list[str]]],
    scenarios: Sequence[Scenario],
    seconds: Mapping[str, float],
    fleet: Fleet,
) -> list[Job]:
    """Jobs from lists of ids by number of GPUs. Fewest GPUs first, then the longest first."""
    allowed = {scenario.id: allowance(scenario) for scenario in scenarios}
    jobs = []
    for gpus, bins in packed.items():
        for number, ids in enumerate(sorted(bins, key=lambda b: -_total(b, seconds)), 1):
            name = f"{gpus or 'no'} {'GPUs' if gpus > 1 else 'GPU'}, {number} of {len(bins)}"
            minutes = math.ceil(ATTEMPTS * _total(ids, allowed) / 60) + SET_UP_MINUTES
            expected = math.ceil(_total(ids, seconds))
            jobs.append(
                Job(name, gpus, fleet.runner(gpus), expected, min(minutes, MAX_MINUTES), ids)
            )
    return jobs


def need_groups(
    scenarios: Iterable[Scenario], seconds: Mapping[str, float], fleet: Fleet, limit: int
) -> dict[int, dict[str, float]]:
    """Seconds by id, grouped by number of GPUs.

    If there are more groups than `limit`, the smallest numbers join the next one up.
    """
    groups: dict[int, dict[str, float]] = defaultdict(dict)
    for scenario in scenarios:
        groups[fleet.gpus_for(scenario)][scenario.id] = seconds[scenario.id]
    while len(groups) > limit:
        smallest = groups.pop(min(groups))
        groups[min(groups)] |= smallest
    return dict(sorted(groups.items()))


def _share_out(groups: Mapping[int, dict[str, float]], limit: int) -> dict[int, list[list[str]]]:
    """Pack each group into jobs. It gets one, and each further job goes where the longest is."""
    packed = {gpus: pack(group, 1) for gpus, group in groups.items()}
    for _ in range(limit - len(groups)):
        longest = {
            gpus: max(_total(ids, groups[gpus]) for ids in bins if len(ids) > 1)
            for gpus, bins in packed.items()
            if len(bins) < len(groups[gpus])
        }
        if not longest:
            break
        gpus = max(longest, key=longest.__getitem__)
        packed[gpus] = pack(groups[gpus], len(packed[gpus]) + 1)
    return packed


def _total(ids: Iterable[str], seconds: Mapping[str, float]) -> float:
    return sum(map(seconds.__getitem__, ids))
