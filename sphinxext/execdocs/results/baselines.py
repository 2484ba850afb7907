"""What a scenario's earlier passes say that each figure should be.

A baseline starts at the first pass, or at the last accepted figures, and only ever improves: to
the middle one of three passes in a row. So small losses add up, and one odd run changes nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import median
from typing import Literal, NamedTuple

from ..plan import Metrics, Scenario
from ..plan.figures import FigureName, folded
from .migration import up_to_date
from .pairing import pair
from .record import HostRecord, Record
from .reports import figures_of, name_of
from .standing import in_order

Better = Literal["higher", "lower"]
_WINDOW = 3
_LATENCY = re.compile(r"latenc|\b(ttft|tpot|itl|e2el)\b")


class Baselines(NamedTuple):
    """The baseline of each judged figure that has one, and the last pass's rows that are gone."""

    values: Mapping[str, float] = {}
    vanished: Mapping[str, float] = {}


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


def direction(name: FigureName, metrics: Metrics) -> Better | None:
    """Which way is better for a figure, if the step judges it."""
    if any(FigureName.parse(text).covers(name) for text in metrics.higher):
        return "higher"
    return "lower" if any(FigureName.parse(text).covers(name) for text in metrics.lower) else None


def zero_latencies(figures: Mapping[str, float], metrics: Metrics) -> Iterator[list[str]]:
    """The latencies of each row in which they are all 0, and so is all that is judged.

    A load generator writes that when no request is answered. A count of errors may well be 0,
    and so may one latency among others, as with no second token. So those are not taken.
    """
    rows: dict[object, dict[str, FigureName]] = defaultdict(dict)
    for figure in figures:
        name = FigureName.parse(figure)
        rows[name.row][figure] = name
    for row in rows.values():
        judged = {figure for figure, name in row.items() if direction(name, metrics)}
        latencies = [f for f, name in row.items() if _LATENCY.search(folded(name.measure))]
        if judged.intersection(latencies) and not any(figures[f] for f in {*judged, *latencies}):
            yield latencies


def _judged(metrics: Metrics, record: Record) -> dict[str, float]:
    """The judged figures, but for rows of zeros. Those pass while a page does not judge them."""
    figures = figures_of(name_of(metrics), record)
    better = {figure: direction(FigureName.parse(figure), metrics) for figure in figures}
    empty = {FigureName.parse(f).row for f in figures if better[f] == "higher" and not figures[f]}
    empty |= {FigureName.parse(row[0]).row for row in zero_latencies(figures, metrics)}
    return {f: v for f, v in figures.items() if better[f] and FigureName.parse(f).row not in empty}


def _best(values: Sequence[float], better: Better) -> float:
    values = [values[0], *filter(None, values[1:])]  # a latency of 0 is no gain, however often
    held = (median(values[end - _WINDOW : end]) for end in range(_WINDOW, len(values) + 1))
    levels = [values[0], *held]
    return max(levels) if better == "higher" else min(levels)


def _alike(one: HostRecord, other: HostRecord) -> bool:
    """With no GPU, the processor must be the same, as far as both name it."""
    if one.image != other.image:
        return False
    if not one.gpus and one.cpu and other.cpu and one.cpu != other.cpu:
        return False
    return (one.hardware, one.arch, one.simulated) == (other.hardware, other.arch, other.simulated)
