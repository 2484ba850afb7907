"""What a scenario's earlier passes say that each figure should be.

A baseline starts at the first pass, or at the last accepted figures, and only ever improves: to
the middle one of three passes in a row. So small losses add up, and one odd run changes nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..plan import Metrics, Scenario
from .migration import recorded_figures
from .pairing import pair
from .record import HostRecord, Record
from .standing import in_order
from .verdicts import Baselines, direction, no_results
from .writers import Figures


def earlier_passes(
    records: Iterable[Record], scenario: Scenario, host: HostRecord
) -> defaultdict[str, list[Figures]]:
    """By report: the figures of each pass on like hardware, since the last that were accepted."""
    own = in_order(
        record
        for record in records
        if record.scenario == scenario.id and record.mode == "live" and not record.contributed
    )
    passes = defaultdict[str, list[Figures]](list)
    for record, reports in zip(own, recorded_figures(own, scenario), strict=True):
        if (record.accepted or record.outcome == "passed") and _alike(record.host, host):
            for name, figures in reports.items():
                if record.accepted:
                    passes[name].clear()
                passes[name].append(figures)
    return passes


def baselines(figures: Iterable[str], metrics: Metrics, passes: Sequence[Figures]) -> Baselines:
    """The baseline of each of a report's figures. An earlier 0 that is no result is left out."""
    judged = [figure for figure in figures if direction(figure, metrics)]
    series, vanished = defaultdict(list), {}
    for recorded in passes:
        empty = no_results(recorded, metrics)
        if earlier := [each for each in recorded if direction(each, metrics) and each not in empty]:
            pairs = pair(earlier, judged)
            vanished = {figure: recorded[figure] for figure in earlier if figure not in pairs}
            for then, now in pairs.items():
                series[now].append(recorded[then])
    best = {figure: _best(values, direction(figure, metrics)) for figure, values in series.items()}
    return Baselines(best, vanished)


def _best(values: list[float], better: str | None) -> float:
    """The first value, or the median of three in a row if one is better."""
    levels = [values[0], *(sorted(values[n : n + 3])[1] for n in range(len(values) - 2))]
    return max(levels) if better == "higher" else min(levels)


def _alike(one: HostRecord, other: HostRecord) -> bool:
    """Whether figures from the two can be compared. A processor counts only with no GPU."""
    if one.image != other.image:
        return False
    if not one.gpus and one.cpu and other.cpu and one.cpu != other.cpu:
        return False
    return (one.hardware, one.arch, one.simulated) == (other.hardware, other.arch, other.simulated)
