"""Hold one report's figures against what the page demands and against their baselines."""

import math
import re
from functools import lru_cache
from typing import Iterable, Iterator, List, Mapping, NamedTuple, Optional, Set, Tuple

from ..plan import Metrics
from ..plan.figures import FigureName, folded
from .tables import FILE_LABEL, ROW_LABEL, Report

REFERENCE, HISTORY, PAGE = "the reference", "earlier passes", "the page"
ROWS = "(rows)"  # stands where a figure's name would, in the verdict on their number
_LATENCY = re.compile(r"latenc|\b(ttft|tpot|itl|e2el)\b")
# An answer of one token has no time between tokens, and a single request has no spread.
_MAY_BE_ZERO = re.compile(r"\b(tpot|itl|std\w*)\b")


class Baselines(NamedTuple):
    """The baseline of each judged figure that has one, and the last pass's rows that are gone."""

    values: Mapping[str, float] = {}
    vanished: Mapping[str, float] = {}


class Verdict(NamedTuple):
    """One figure beside one thing that it is held against."""

    figure: str
    better: Optional[str]  # "higher" or "lower"
    value: float = math.nan  # NaN if it is missing or blank
    baseline: Optional[float] = None
    against: str = ""  # where the baseline is from
    tolerance: float = 0.0
    is_empty: bool = False  # it is one of `no_results`

    @property
    def outcome(self) -> str:
        """The verdict in a word or two. All but `ok` and `no baseline` fail."""
        if math.isnan(self.value):
            return "missing"
        if self.against == PAGE:
            return "ok" if self.value == self.baseline else "differs"
        if self.is_empty:
            return "no result"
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
    def numbers(self) -> Tuple[str, str]:
        """The value and the baseline, for a table. One that is absent is empty."""
        value = "" if math.isnan(self.value) else f"{self.value:.7g}"
        return value, "" if self.baseline is None else f"{self.baseline:.7g}"

    @property
    def change(self) -> str:
        """The change from the baseline, such as `-5.0%`; empty if there is none."""
        if not self.baseline or math.isnan(self.value):
            return ""
        return f"{(self.value - self.baseline) / abs(self.baseline):+.1%}"


def judged_names(metrics: "Metrics") -> List[str]:
    """Every name that the step's options give, as the writer typed it."""
    pairs = (*metrics.equals, *metrics.references)
    return list(dict.fromkeys([*(name for name, _ in pairs), *metrics.higher, *metrics.lower]))


def direction(figure: str, metrics: "Metrics") -> Optional[str]:
    """Whether `higher` or `lower` is better for a figure, if the step judges it."""
    if any(_covers(text, figure) for text in metrics.higher):
        return "higher"
    return "lower" if any(_covers(text, figure) for text in metrics.lower) else None


@lru_cache(maxsize=4096)  # every earlier pass has the same names
def _covers(typed: str, figure: str) -> bool:
    return FigureName.parse(typed).covers(FigureName.parse(figure))


def no_results(figures: Mapping[str, float], metrics: "Metrics") -> Set[str]:
    """The rates and latencies that are 0, as a load generator writes if no request is answered."""
    names = {figure: FigureName.parse(figure) for figure in figures}
    latencies = {f: name for f, name in names.items() if _LATENCY.search(folded(name.measure))}
    answered = {name.row for figure, name in latencies.items() if figures[figure] > 0}
    return {f for f in figures if not figures[f] and direction(f, metrics) == "higher"} | {
        figure
        for figure, name in latencies.items()
        if figures[figure] <= 0
        and not (name.row in answered and _MAY_BE_ZERO.search(folded(name.measure)))
    }


def judge_report(report: Report, metrics: "Metrics", earlier: Baselines) -> List[Verdict]:
    """The verdict on the number of rows, if the page gives one, then those on the figures."""
    rows = [] if metrics.rows is None else [Verdict(ROWS, None, report.rows, metrics.rows, PAGE)]
    return rows + verdicts_on(report.figures, metrics, earlier)


def verdicts_on(
    figures: Mapping[str, float], metrics: "Metrics", earlier: Baselines
) -> List[Verdict]:
    """A verdict for each judged figure and each thing it is held against, or on its absence."""
    verdicts = [
        Verdict(figure, None, figures[figure], value, PAGE)
        for wanted, value in metrics.equals
        for figure in figures
        if _covers(wanted, figure)
    ]
    empty = no_results(figures, metrics)
    for figure in figures:
        better = direction(figure, metrics)
        held: List[Tuple[Optional[float], str]] = [
            (value, REFERENCE) for text, value in metrics.references if _covers(text, figure)
        ]
        if figure in earlier.values:
            held.append((earlier.values[figure], HISTORY))
        if better or held:
            value, is_empty = figures[figure], figure in empty
            verdicts += [
                Verdict(figure, better, value, baseline, against, metrics.tolerance, is_empty)
                for baseline, against in held or [(None, "")]
            ]
    absent = list(_absent(list(map(FigureName.parse, figures)), metrics))
    verdicts += [Verdict(text, direction(text, metrics)) for text in absent]
    for figure, value in earlier.vanished.items():
        if not any(_covers(text, figure) for text in absent):
            verdicts.append(Verdict(figure, direction(figure, metrics), math.nan, value, HISTORY))
    return verdicts


def why_it_fails(verdict: Verdict, metrics: "Metrics", figures: Iterable[str]) -> str:
    """Why a failed verdict fails the step."""
    figure, outcome = f"`{verdict.figure}`", verdict.outcome
    if outcome == "missing" and verdict.against == HISTORY:
        return f"{figure} is missing from {metrics.file}, and the last pass had it"
    if outcome == "missing":
        return f"{figure} is missing from {metrics.file}{_instead(verdict.figure, figures)}"
    if verdict.figure == ROWS:
        rows = "1 row" if verdict.value == 1 else f"{verdict.value} rows"
        return f"{metrics.file} has {rows}, and the page demands {metrics.rows}"
    if outcome == "differs":
        return f"{figure} is {verdict.value:.15g}, and the page demands {verdict.baseline:.15g}"
    if outcome == "no result":
        return f"{figure} is {verdict.value:g}, which is no result: did every request fail?"
    if outcome == "no direction":
        return f"{figure} has a reference, but neither `:higher:` nor `:lower:` names it"
    change = f" ({verdict.change})" if verdict.change else ""
    return (
        f"{figure} is {verdict.value:g}{change} against {verdict.baseline:g} in {verdict.against}; "
        f"{verdict.better} is better, and the tolerance is {verdict.tolerance * 100:g}%"
    )


def _instead(missing: str, figures: Iterable[str]) -> str:
    """The end of a message that lists what a report has in place of a figure."""
    names, wanted = list(map(FigureName.parse, figures)), FigureName.parse(missing)
    if any(map(wanted.covers, names)):
        return ""  # it is there, but blank
    other_rows = [str(name) for name in names if wanted.measures(name.measure)]
    found = [f"`{each}`" for each in dict.fromkeys(other_rows or (n.measure for n in names))]
    more = f" and {len(found) - 60} more" if len(found) > 60 else ""
    return f", which has {', '.join(found[:60])}{more}"


def _absent(names: List[FigureName], metrics: "Metrics") -> Iterator[str]:
    """The judged names that nothing matches. One with no labels must match in each file and row."""
    for text in judged_names(metrics):
        wanted = FigureName.parse(text)
        found = list(filter(wanted.covers, names))
        if not found:
            yield text
        elif not wanted.labels:
            by_row = metrics.rows and all(ROW_LABEL in name.labels for name in found)
            keys = (FILE_LABEL, ROW_LABEL) if by_row else (FILE_LABEL,)
            parts = ({key: n.labels[key] for key in keys if key in n.labels} for n in names)
            in_each = dict.fromkeys(str(FigureName(wanted.measure, part)) for part in parts)
            yield from (one for one in in_each if not any(map(FigureName.parse(one).covers, found)))
