"""Scenarios packed into jobs for a fleet of runners."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ..plan import Scenario
from .record import Record
from .selection import estimates, pack
from .standing import History

# GitHub's limits: jobs in one matrix, and minutes for one job on a self-hosted runner.
MAX_JOBS = 256
MAX_MINUTES = 5 * 24 * 60
_SET_UP_MINUTES = 30
_ATTEMPTS = 2


class Fleet(NamedTuple):
    sizes: Sequence[int] = ()  # GPUs on each kind of runner; empty stands for any number
    arch: str | None = None
    root: bool = True

    def refusal(self, scenario: Scenario) -> str | None:
        """Why no runner can take the scenario."""
        needs = scenario.needs
        if needs.reboot:
            return "needs a reboot, so it is only ever rehearsed"
        if scenario.runs_nothing:
            return "all its steps are skipped"
        if self.sizes and needs.gpus > max(self.sizes):
            return f"needs {needs.gpus} GPUs, and the largest runner has {max(self.sizes)}"
        if self.arch and needs.arch not in (None, self.arch):
            return f"needs {needs.arch}, and the runners have {self.arch}"
        if needs.root and not self.root:
            return "needs root, which the runners do not allow"
        return None

    def runner(self, gpus: int) -> int:
        return min((size for size in self.sizes if size >= gpus), default=gpus)


class Job(NamedTuple):
    name: str
    gpus: int
    runner: int
    seconds: int  # expected
    timeout: int  # minutes, enough for every step to reach its own time-out in each attempt
    scenarios: list[str]


def due(
    scenarios: Iterable[Scenario], records: Iterable[Record], max_age: timedelta | None
) -> list[Scenario]:
    history, now = History.on_hardware(records), datetime.now(UTC)

    def is_fresh(scenario: Scenario) -> bool:
        state, run = history.standing(scenario)
        expired = run and max_age is not None and now - run.moment > max_age
        return state == "verified" and not expired

    return [scenario for scenario in scenarios if not is_fresh(scenario)]


def plan_jobs(
    scenarios: Sequence[Scenario], records: Sequence[Record], fleet: Fleet, limit: int
) -> list[Job]:
    """Fewest GPUs first, and of those the longest first."""
    seconds = estimates(scenarios, records)
    allowed = {s.id: sum(t.timeout * (1 + t.retries) for t in s.steps) for s in scenarios}
    jobs = []
    for gpus, bins in _share_out(_groups(scenarios, seconds, limit), limit).items():
        for number, ids in enumerate(sorted(bins, key=lambda b: -_total(b, seconds)), 1):
            name = f"{gpus or 'no'} GPU{'s' * (gpus > 1)}, {number} of {len(bins)}"
            minutes = math.ceil(_ATTEMPTS * _total(ids, allowed) / 60) + _SET_UP_MINUTES
            expected = math.ceil(_total(ids, seconds))
            jobs.append(
                Job(name, gpus, fleet.runner(gpus), expected, min(minutes, MAX_MINUTES), ids)
            )
    return jobs


def _groups(
    scenarios: Iterable[Scenario], seconds: Mapping[str, float], limit: int
) -> dict[int, dict[str, float]]:
    """By GPU need. With fewer jobs than needs, the smallest ride along with the next size up."""
    groups: dict[int, dict[str, float]] = defaultdict(dict)
    for scenario in scenarios:
        groups[scenario.needs.gpus][scenario.id] = seconds[scenario.id]
    while len(groups) > limit:
        smallest = groups.pop(min(groups))
        groups[min(groups)] |= smallest
    return dict(sorted(groups.items()))


def _share_out(groups: Mapping[int, dict[str, float]], limit: int) -> dict[int, list[list[str]]]:
    """Give each further job to the group whose longest job is longest, while that can shrink."""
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
