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

from ..markup.cells import Cells
from ..plan import Metrics, Scenario
from ..plan.figures import FigureName
from ..results.migration import recorded_figures
from ..results.record import Record
from ..results.verdicts import direction
from ..results.writers import reporting_steps
from .bars import Bar
from .charts import ChartDirective, chart_of
from .history import standing
from .overviews import Overview, placeholder
from .signposts import signpost
from .stamps import machine


class results_chart(nodes.General, nodes.Element):
    """Stands for the chart until the records are known."""


class ResultsChart(ChartDirective):
    """A bar for each recorded figure that its argument names."""

    option_spec: ClassVar[OptionSpec] = dict.fromkeys(
        ("title", "pages", "unit"), unchanged_required
    )
    option_help: ClassVar[dict[str, str]] = {
        ":title: TEXT": "The chart's title. The default is the figure's name.",
        ":pages: GLOBS": "The pages whose scenarios to show. The default is this page.",
        ":unit: TEXT": "The unit of the figure.",
    }

    def run(self) -> list[nodes.Node]:
        figure = self.arguments[0]
        node = results_chart("", *self.parse_content_to_nodes(), figure=figure)
        node["options"] = {"title": figure, **self.options}
        return [placeholder(self, node, self.env.docname)]


class _Figure(NamedTuple):
    scenario: Scenario
    run: Record
    report: Metrics
    name: FigureName
    value: float


class RecordedFigures(Overview):
    """Draws each `results-chart`."""

    node_type = results_chart

    def fill(self, node: nodes.Element, scenarios: list[Scenario], cells: Cells) -> nodes.Element:
        figures = list(self._figures(FigureName.parse(node["figure"]), scenarios))
        options = node["options"]
        if not figures:
            return nodes.paragraph("", f"{options['title']}: no figures are recorded yet.")
        directions = {direction(str(figure.name), figure.report) for figure in figures}
        options = options | {"better": directions.pop() if len(directions) == 1 else None}
        return chart_of(cells, options, self._bars(figures), _origin(figures), *node.children)

    def _figures(self, wanted: FigureName, scenarios: Sequence[Scenario]) -> Iterator[_Figure]:
        for scenario in scenarios:
            run = standing(self.env, scenario).current
            if not run or run.outcome != "passed":
                continue
            (reports,) = recorded_figures([run], scenario)
            for stored, _, report in reporting_steps(scenario):
                figures = reports.get(stored, {})
                named = [(FigureName.parse(name), value) for name, value in figures.items()]
                for name, value in sorted(named, key=lambda figure: _by_labels(figure[0])):
                    if wanted.covers(name):
                        yield _Figure(scenario, run, report, name, value)

    def _bars(self, figures: Sequence[_Figure]) -> list[Bar]:
        """Label the bars by what differs among them: page, choice, report or row.

        The last of those that differs is written on the bar, and the others head its group.
        """
        titles = [self.env.titles[each.scenario.page].astext() for each in figures]
        names = _names([each.name for each in figures])
        levels = [titles, self._cases(figures), _reports(figures), names]
        telling = [level for level in levels if len(set(level)) > 1]
        telling = telling or [[_words(figures[0].name.measure)] * len(figures)]
        bars = []
        for figure, *words in zip(figures, *telling, strict=True):
            *above, own = [word for word in words if word] or [_words(figure.name.measure)]
            label, series = (": ".join(above), own) if len(telling) > 1 else (own, "")
            bars.append(Bar(label, series, figure.value, rounded(figure.value)))
        return bars

    def _cases(self, figures: Sequence[_Figure]) -> list[str]:
        """The reader's choice, with the machine if there are several."""
        cases = [signpost(self.env, each.scenario).label for each in figures]
        machines = [_measurer(each.run) for each in figures]
        if len(set(machines)) == 1:
            return cases
        return [", ".join(filter(None, pair)) for pair in zip(cases, machines, strict=True)]


def _measurer(run: Record) -> str:
    return f"{machine(run)} (contributed)" if run.contributed else machine(run)


def _reports(figures: Sequence[_Figure]) -> list[str]:
    """The name of each figure's report. All are blank unless two reports hold the same figure."""
    if len({(each.scenario.id, str(each.name)) for each in figures}) == len(figures):
        return [""] * len(figures)
    stems = (
        PurePosixPath(each.report.file).stem.replace(each.scenario.variant or "", "")
        for each in figures
    )
    return [_words(stem).strip(" -") for stem in stems]


def _by_labels(name: FigureName) -> list[str]:
    """An order in which 4 comes before 16."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), v) for v in name.labels.values()]


def _names(names: Sequence[FigureName]) -> list[str]:
    """`latency [model=x, input_len=8]` reads `input len 8`, if all are the latency of x."""
    shared = set.intersection(*(set(name.labels.items()) for name in names))
    measures_differ = len({name.measure for name in names}) > 1

    def described(name: FigureName) -> str:
        labels = [f"{_words(k)} {v}" for k, v in name.labels.items() if (k, v) not in shared]
        return ", ".join([_words(name.measure), *labels] if measures_differ else labels)

    return list(map(described, names))


def _words(name: str) -> str:
    return re.sub("_+", " ", name)


def _origin(figures: Sequence[_Figure]) -> nodes.paragraph:
    machines = "; ".join(dict.fromkeys(_measurer(each.run) for each in figures))
    days = sorted({each.run.moment.date() for each in figures})
    when = f"{days[0]} to {days[-1]}" if len(days) > 1 else days[0]
    return nodes.paragraph("", f"Measured on {machines}, {when}.")


def rounded(value: float) -> str:
    """To three significant digits, or to a whole number: a second run would differ by more."""
    if not value or not math.isfinite(value):
        return f"{value:g}"
    return f"{value:,.{max(2 - math.floor(math.log10(abs(value))), 0)}f}"


def setup(app: Sphinx) -> None:
    app.add_directive("results-chart", ResultsChart)
    app.add_post_transform(RecordedFigures)
