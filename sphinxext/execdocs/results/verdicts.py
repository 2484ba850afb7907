"""Judge a report's figures against references and against the last passing run."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from ..plan import Metrics, Scenario
from ..plan.findings import did_you_mean
from .names import Name
from .record import HostRecord, Record
from .standing import History

Better = Literal["higher", "lower"]


class Verdict(NamedTuple):
    figure: str
    better: Better | None
    value: float = math.nan
    baseline: float | None = None
    against: str = ""  # where the baseline is from
    tolerance: float = 0.0

    @property
    def outcome(self) -> str:
        if math.isnan(self.value):
            return "missing"
        if self.baseline is None:
            return "no baseline"
        if not self.better:
            return "no direction"
        loss = (self.baseline - self.value) * (1 if self.better == "higher" else -1)
        # The small excess keeps rounding from failing a figure that is exactly at the limit.
        return "worse" if loss > abs(self.baseline) * (self.tolerance + 1e-12) else "ok"

    @property
    def failed(self) -> bool:
        return self.outcome not in ("ok", "no baseline")

    @property
    def change(self) -> str:
        if not self.baseline or math.isnan(self.value):
            return ""
        return f"{(self.value - self.baseline) / abs(self.baseline):+.1%}"


def keyed(metrics: Metrics, figures: Mapping[str, float]) -> dict[str, float]:
    """The figures as a record holds them."""
    return {_prefix(metrics) + name: v for name, v in figures.items() if not math.isnan(v)}


def unkeyed(metrics: Metrics, recorded: Mapping[str, float]) -> dict[str, float]:
    prefix = _prefix(metrics)
    return {key.removeprefix(prefix): v for key, v in recorded.items() if key.startswith(prefix)}


def judged_names(metrics: Metrics) -> list[str]:
    return [*metrics.higher, *metrics.lower, *(name for name, _ in metrics.references)]


def last_figures(
    records: Iterable[Record], scenario: Scenario, host: HostRecord
) -> dict[str, float]:
    """Of the last live pass on the same kind and number of GPUs, even with an older image."""

    def kind(host: HostRecord) -> object:
        return host.hardware, host.arch, host.simulated

    alike = (r for r in records if r.mode == "live" and kind(r.host) == kind(host))
    passes = [run for run in History(alike).runs(scenario) if run.outcome == "passed"]
    return next((run.metrics for run in reversed(passes) if run.metrics), {})


def judge(
    figures: Mapping[str, float], metrics: Metrics, previous: Mapping[str, float]
) -> list[Verdict]:
    """A verdict for each judged figure and each of its baselines, and for each that is missing."""
    names = {figure: Name.parse(figure) for figure in figures}
    references = [(Name.parse(name), value) for name, value in metrics.references]
    earlier = _earlier(names, unkeyed(metrics, previous))
    verdicts = []
    for figure, name in names.items():
        better = direction(name, metrics)
        baselines: list[tuple[float | None, str]] = [
            (value, "the reference") for wanted, value in references if wanted.covers(name)
        ]
        if better and figure in earlier:
            baselines.append((earlier[figure], "the last passing run"))
        if better or baselines:
            verdicts += [
                Verdict(figure, better, figures[figure], baseline, against, metrics.tolerance)
                for baseline, against in baselines or [(None, "")]
            ]
    for text in dict.fromkeys(judged_names(metrics)):
        wanted = Name.parse(text)
        if not any(map(wanted.covers, names.values())):
            verdicts.append(Verdict(text, direction(wanted, metrics)))
    return verdicts


def direction(name: Name, metrics: Metrics) -> Better | None:
    if any(Name.parse(text).covers(name) for text in metrics.higher):
        return "higher"
    return "lower" if any(Name.parse(text).covers(name) for text in metrics.lower) else None


def regressions(
    figures: Mapping[str, float], metrics: Metrics, previous: Mapping[str, float]
) -> list[str]:
    """Why the step fails; empty if it does not."""
    verdicts = judge(figures, metrics, previous)
    return list(dict.fromkeys(_complaints(verdicts, figures, metrics)))


def _complaints(
    verdicts: Iterable[Verdict], figures: Mapping[str, float], metrics: Metrics
) -> Iterator[str]:
    for verdict in verdicts:
        figure = f"`{verdict.figure}`"
        if verdict.outcome == "missing":
            hint = "" if verdict.figure in figures else did_you_mean(verdict.figure, figures)
            yield f"{figure} is missing from {metrics.file}{hint}"
        elif verdict.outcome == "no direction":
            yield f"{figure} has a reference, but neither `:higher:` nor `:lower:` names it"
        elif verdict.outcome == "worse":
            change = f" ({verdict.change})" if verdict.change else ""
            yield (
                f"{figure} is {verdict.value:g}{change} against {verdict.baseline:g} in "
                f"{verdict.against}; {verdict.better} is better, and the tolerance is "
                f"{verdict.tolerance * 100:g}%"
            )


def _earlier(names: Mapping[str, Name], before: Mapping[str, float]) -> dict[str, float]:
    """Pair rows by the labels that recur: a host's name or a date differs in every run."""
    old = {figure: Name.parse(figure) for figure in before}
    pairs = [
        {pair for name in side.values() for pair in name.labels.items()} for side in (names, old)
    ]
    recurring = sorted({key for key, _ in pairs[0] & pairs[1]})
    rows: dict[object, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for index, side in enumerate((names, old)):
        for figure, name in side.items():
            rows[name.measure, *map(name.labels.get, recurring)][index].append(figure)
    paired = {now[0]: before[then[0]] for now, then in rows.values() if len(now) == len(then) == 1}
    return paired | dict(before)


def _prefix(metrics: Metrics) -> str:
    return f"{PurePosixPath(metrics.file).name}: "
