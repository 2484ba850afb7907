"""How long each scenario should take, and an even split of that time."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median_high

from ..plan import Scenario
from ..plan.model import DEFAULT_TIMEOUT
from ..results.record import Record
from ..results.standing import in_order

_FIRST_GUESS = 600.0  # seconds, while nothing at all is recorded
_SHARE_OF_TIME_OUT = 0.25  # a writer who raises a time-out leaves room to spare


def estimates(scenarios: Sequence[Scenario], records: Sequence[Record]) -> dict[str, float]:
    """Expected seconds by id: the last pass's or a guess, but no less than a later run took."""
    passed: dict[str, float] = {}
    at_least: dict[str, float] = defaultdict(float)
    for run in in_order([record for record in records if record.on_hardware] or records):
        if run.outcome == "passed":
            passed[run.scenario], at_least[run.scenario] = max(run.seconds, 0.001), 0
        elif all(step.outcome != "timed-out" for step in run.steps):
            at_least[run.scenario] = max(at_least[run.scenario], run.seconds)
    known = [scenario for scenario in scenarios if scenario.id in passed]
    usual = median_high([passed[scenario.id] for scenario in known] or [_FIRST_GUESS])
    shares = defaultdict(list)
    for scenario in known:
        shares[scenario.page].append(passed[scenario.id] / (allowance(scenario) or 1))

    def guess(scenario: Scenario) -> float:
        if scenario.page in shares:
            return median_high(shares[scenario.page]) * (allowance(scenario) or 1)
        long = sum(s.timeout for s in scenario.steps if s.timeout > DEFAULT_TIMEOUT and not s.skip)
        return max(usual, long * _SHARE_OF_TIME_OUT)

    return {s.id: max(passed.get(s.id) or guess(s), at_least[s.id]) for s in scenarios}


def allowance(scenario: Scenario) -> float:
    """The seconds that the scenario takes if every step runs to its time-out."""
    return sum(step.timeout * (1 + step.retries) for step in scenario.steps)


def pack(seconds: Mapping[str, float], count: int) -> list[list[str]]:
    """Share the ids among at most `count` bins: longest first, each to the emptiest."""
    bins: list[list[str]] = [[] for _ in range(min(count, len(seconds)))]
    loads = [(0.0, index) for index in range(len(bins))]
    for id in sorted(seconds, key=lambda id: (-seconds[id], id)):
        load, index = loads[0]
        bins[index].append(id)
        heapq.heapreplace(loads, (load + seconds[id], index))
    return bins
