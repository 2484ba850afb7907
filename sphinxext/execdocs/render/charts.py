"""`data-chart` draws published numbers from a data file, `results-chart` recorded ones."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.directives import choice, unchanged_required
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from ..data import DataError, Link, as_text
from ..data.filters import WEB_ADDRESS
from ..markup import evaluate
from ..markup.cells import GENERATED, Cells
from ..markup.page import current_page
from ..plan import Scenario
from ..plan.findings import did_you_mean
from ..results.names import Name
from ..results.standing import Standing
from ..results.verdicts import Better, direction, unkeyed
from .bars import Bar, svg
from .overviews import Overview, placeholder
from .stamps import occasion


class _Chart(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    has_content = True


class DataChart(_Chart):
    required_options = ("title", "value", "label", "source")
    option_spec: ClassVar[OptionSpec] = {
        **dict.fromkeys((*required_options, "series", "unit", "url"), unchanged_required),
        "better": lambda text: choice(text or "", ("higher", "lower")),
    }

    def run(self) -> list[nodes.Node]:
        page = current_page(self.env)
        cells = Cells(page, page.sources.place(*self.get_source_info()))
        try:
            return self._chart(cells)
        except DataError as error:
            page.report(cells.place, error.rule, str(error))
            return []

    def _chart(self, cells: Cells) -> list[nodes.Node]:
        if absent := [name for name in self.required_options if name not in self.options]:
            raise DataError("bad-option", f"a data-chart needs :{absent[0]}:")
        reported = len(cells.page.findings)
        rows, source, url = (
            evaluate(self, text) if text else None
            for text in (self.arguments[0], self.options["source"], self.options.get("url"))
        )
        if cells.page.data_is_missing or len(cells.page.findings) > reported:
            return []
        if not (isinstance(rows, list) and rows and all(isinstance(r, Mapping) for r in rows)):
            raise DataError("bad-value", f"`{self.arguments[0]}` holds no list of records", rows)
        if url is not None and not WEB_ADDRESS.fullmatch(as_text(url, self.options["url"])):
            raise DataError("bad-value", f"`{url}` is not a web address", url)
        as_text(source, self.options["source"])
        credit = nodes.paragraph("", "Source: ", *cells.show(Link(source, url) if url else source))
        cells.page.note_prose(self.options["title"], cells.place)
        chart = _chart(cells, self.options, [self._bar(row) for row in rows])
        chart += [credit, *self.parse_content_to_nodes()]
        return [chart]

    def _bar(self, row: Mapping[str, Any]) -> Bar:
        key = self.options["value"]
        value = _field(row, key)
        if type(value) is bool or not isinstance(value, int | float) or not abs(value) < math.inf:
            raise DataError("bad-value", f"`{key}` is not a number", row)
        label, series = (_fill(self.options.get(name, ""), row) for name in ("label", "series"))
        return Bar(label, series, float(value), str(value))


def _fill(template: str, row: Mapping[str, Any]) -> str:
    keys = template if "{" in template or not template else f"{{{template}}}"
    return re.sub(r"\{([^{}]+)\}", lambda key: as_text(_field(row, key[1]), key[1]), keys)


def _field(row: Mapping[str, Any], key: str) -> Any:
    if key not in row:
        raise DataError(
            "unknown-key", f"the record has no key `{key}`{did_you_mean(key, row)}", row
        )
    return row[key]


class results_chart(nodes.General, nodes.Element):
    pass


class ResultsChart(_Chart):
    option_spec: ClassVar[OptionSpec] = dict.fromkeys(
        ("title", "pages", "unit"), unchanged_required
    )

    def run(self) -> list[nodes.Node]:
        figure = self.arguments[0]
        node = results_chart("", *self.parse_content_to_nodes(), figure=figure)
        node["options"] = {"title": figure, **self.options}
        return [placeholder(self, node, self.env.docname)]


class RecordedFigures(Overview):
    node_type = results_chart

    def fill(
        self, node: nodes.Element, rows: list[tuple[Scenario, Standing]], cells: Cells
    ) -> nodes.Element:
        found = list(_recorded(Name.parse(node["figure"]), rows))
        options = node["options"]
        if not found:
            return nodes.paragraph("", f"{options['title']}: no figures are recorded yet.")
        shared = set.intersection(*(set(name.labels.items()) for _, name, _, _ in found))
        bars = [
            Bar(label, str(Name(name.measure, dict(name.labels.items() - shared))), v, f"{v:.7g}")
            for label, name, v, _ in found
        ]
        directions = {better for *_, better in found}
        better = directions.pop() if len(directions) == 1 else None
        return _chart(cells, options | {"better": better}, bars, *node.children)


def _recorded(
    wanted: Name, rows: Sequence[tuple[Scenario, Standing]]
) -> Iterator[tuple[str, Name, float, Better | None]]:
    for scenario, (state, run) in rows:
        if state != "verified" or not run:
            continue
        label = (
            f"{scenario.id.removeprefix(scenario.page.rpartition('/')[0] + '/')} on {occasion(run)}"
        )
        for metrics in dict.fromkeys(step.metrics for step in scenario.steps if step.metrics):
            for figure, value in unkeyed(metrics, run.metrics).items():
                if wanted.covers(name := Name.parse(figure)):
                    yield label, name, value, direction(name, metrics)


def _chart(
    cells: Cells, options: Mapping[str, Any], bars: Sequence[Bar], *notes: nodes.Node
) -> nodes.container:
    """Builders other than HTML drop the raw nodes, which leaves the table."""
    title, unit, better = options["title"], options.get("unit"), options.get("better")
    key = "; ".join(filter(None, (unit, better and f"{better} is better")))
    heading = nodes.paragraph("", "", nodes.strong("", title), nodes.Text(key and f" ({key})"))
    heading["classes"].append(GENERATED)
    has_series = any(bar.series for bar in bars)
    rows = [cells.row([bar.label, *[bar.series] * has_series, bar.shown]) for bar in bars]
    return nodes.container(
        "",
        heading,
        nodes.raw("", f"{svg(title, bars)}<details><summary>As a table</summary>", format="html"),
        cells.table(["Case", *["Series"] * has_series, unit or "Value"], rows),
        nodes.raw("", "</details>", format="html"),
        *notes,
        classes=["execdocs-chart"],
    )


def setup(app: Sphinx) -> None:
    app.add_directive("data-chart", DataChart)
    app.add_directive("results-chart", ResultsChart)
    app.add_post_transform(RecordedFigures)
