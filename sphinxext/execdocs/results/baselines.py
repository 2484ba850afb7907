"""What a scenario's earlier passes say that each figure should be.

A baseline starts at the first pass, or at the last accepted figures, and only ever improves: to
the middle one of three passes in a row. So small losses add up, and one odd run changes nothing.
"""

from collections.abc import Iterable, Sequence
from statistics import median

from ..plan import Metrics, Scenario
from ..plan.figures import FigureName
from .migration import up_to_date
from .pairing import pair
from .record import HostRecord, Record
from .reports import figures_of, name_of
from .standing import in_order
from .verdicts import Baselines, direction, unmeasured

_WINDOW = 3


def comparable(records: Iterable[Record], scenario: Scenario, host: HostRecord) -> list[Record]:
    """The passes and acceptances on like hardware, oldest first, even those with other commands.

    Their figures are under the names that the scenario's reports have now.
    """
    own = [
        record
        for record in records
        if record.scenario == scenario.id and record.mode == "live" and not record.contributed
    ]
    return in_order(
        record
        for record in up_to_date(own, scenario)
        if (record.accepted or (record.conclusive and record.outcome == "passed"))
        and _alike(record.host, host)
    )


def baselines(figures: Iterable[str], metrics: Metrics, earlier: Sequence[Record]) -> Baselines:
    """For the figures of one step, from the `comparable` records."""
    judged = {f: better for f in figures if (better := direction(FigureName.parse(f), metrics))}
    series: dict[str, list[float]] = {}
    vanished: dict[str, float] = {}
    for record in earlier:
        recorded = _judged(metrics, record)
        if not recorded:
            continue
        if record.accepted:
            series.clear()
        pairs = pair(recorded, judged)
        vanished = {name: value for name, value in recorded.items() if name not in pairs}
        for then, now in pairs.items():
            series.setdefault(now, []).append(recorded[then])
    return Baselines({f: _best(values, judged[f]) for f, values in series.items()}, vanished)


def _judged(metrics: Metrics, record: Record) -> dict[str, float]:
    """The record's figures that the step now judges, less the rows that measured nothing.

    A pass can hold such a row, of zeros, if the page did not judge that figure at the time.
    """
    figures = figures_of(name_of(metrics), record)
    better = {figure: direction(FigureName.parse(figure), metrics) for figure in figures}
    empty = {FigureName.parse(f).row for f in figures if better[f] == "higher" and not figures[f]}
    kept = {f for f in figures if better[f] and FigureName.parse(f).row not in empty}
    kept -= unmeasured(figures)
    return {figure: value for figure, value in figures.items() if figure in kept}


def _best(values: Sequence[float], better: str) -> float:
    """The first value, or the median of three in a row if one is better."""
    values = [values[0], *filter(None, values[1:])]  # a latency of 0 is no gain, however often
    held = (median(values[end - _WINDOW : end]) for end in range(_WINDOW, len(values) + 1))
    levels = [values[0], *held]
    return max(levels) if better == "higher" else min(levels)


def _alike(one: HostRecord, other: HostRecord) -> bool:
    """Whether figures from the two can be compared. A processor counts only with no GPU."""
    if one.image != other.image:
        return False
    if not one.gpus and one.cpu and other.cpu and one.cpu != other.cpu:
        return False
    return (one.hardware, one.arch, one.simulated) == (other.hardware, other.arch, other.simulated)
