"""`results-chart` draws the figures that passing runs on hardware have recorded."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import ClassVar, NamedTuple

from docutils import nodes
from docutils.parsers.rst.directives import unchanged_required
from sphinx.application import Sphinx
from sphinx.util.typing import OptionSpec

from ..plan.figures import FigureName
from ..results.migration import recorded_figures
from ..results.record import Record
from ..results.verdicts import direction
from ..results.writers import reporting_steps
from .bars import Bar
from .charts import chart_of
from .overviews import Overview, overview, plain_cells
from .site import SiteScenario
from .stamps import machine


class _Figure(NamedTuple):
    value: float
    better: str | None
    run: Record
    levels: list[list[str]]  # the words for its page, its case, its report and its row


class ResultsChart(Overview):
    """A bar for each recorded figure that its argument names. Its content goes under the chart."""

    required_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[OptionSpec] = dict.fromkeys(
        ("title", "pages", "unit"), unchanged_required
    )
    option_help: ClassVar[dict[str, str]] = {
        ":title: TEXT": "The chart's title. The default is the figure's name.",
        ":pages: GLOBS": "The pages whose scenarios to show. The default is this page.",
        ":unit: TEXT": "The unit of the figure.",
    }

    def prepare(self, node: overview) -> None:
        node.extend(self.parse_content_to_nodes())
        node["figure"] = self.arguments[0]
        node.setdefault("title", node["figure"])
        node.setdefault("pages", self.env.docname)

    @staticmethod
    def draw(app: Sphinx, node: overview, scenarios: list[SiteScenario]) -> nodes.Element:
        wanted = FigureName.parse(node["figure"])
        figures = [figure for each in scenarios for figure in _figures(wanted, each)]
        if not figures:
            return nodes.paragraph("", f"{node['title']}: no figures are recorded yet.")
        if len({figure.better for figure in figures}) == 1:
            node["better"] = figures[0].better
        bars = _bars(figures, _words(wanted.measure))
        return chart_of(plain_cells(), node.attributes, bars, _origin(figures), *node.children)


def _figures(wanted: FigureName, shown: SiteScenario) -> Iterator[_Figure]:
    scenario, run = shown.scenario, shown.run
    if not run or shown.stamp.state not in ("verified", "partial"):
        return
    (reports,) = recorded_figures([run], scenario)
    found = [
        (metrics, FigureName.parse(figure), value)
        for name, _, metrics in reporting_steps(scenario)
        for figure, value in sorted(reports.get(name, {}).items(), key=_natural_order)
        if wanted.covers(FigureName.parse(figure))
    ]
    is_repeated = len({str(name) for _, name, _ in found}) < len(found)  # in several reports
    for metrics, name, value in found:
        stem = PurePosixPath(metrics.file).stem.replace(scenario.variant or "", "")
        report = [_words(stem).strip(" -")] if is_repeated else []
        row = [_words(name.measure), *(f"{_words(k)} {v}" for k, v in name.labels.items())]
        levels = [[shown.title], [shown.post.label, _measurer(run)], report, row]
        yield _Figure(value, direction(str(name), metrics), run, levels)


def _bars(figures: Sequence[_Figure], default: str) -> list[Bar]:
    """A bar for each figure, labelled with the words that tell it from the others."""
    common = set.intersection(*({word for level in f.levels for word in level} for f in figures))
    labels = []
    for figure in figures:
        levels = (", ".join(w for w in level if w and w not in common) for level in figure.levels)
        labels.append([level for level in levels if level] or [default])
    is_grouped = any(len(each) > 1 for each in labels)
    pairs = ((": ".join(above), own) if is_grouped else (own, "") for *above, own in labels)
    return [Bar(*pair, f.value, rounded(f.value)) for pair, f in zip(pairs, figures, strict=True)]


def _measurer(run: Record) -> str:
    return f"{machine(run)} (contributed)" if run.contributed else machine(run)


def _natural_order(figure: tuple[str, float]) -> str:
    """A key by which 4 comes before 16."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), figure[0])


def _words(name: str) -> str:
    return " ".join(name.replace("_", " ").split())


def _origin(figures: Sequence[_Figure]) -> nodes.paragraph:
    machines = "; ".join(dict.fromkeys(_measurer(each.run) for each in figures))
    days = sorted({each.run.moment.date() for each in figures})
    when = f"{days[0]} to {days[-1]}" if len(days) > 1 else days[0]
    return nodes.paragraph("", f"Measured on {machines}, {when}.")


def rounded(value: float) -> str:
    """The value to three significant digits, or whole: a second run would differ by more."""
    decimals = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(decimals, 0)}f}"
