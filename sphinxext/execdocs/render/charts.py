"""`data-chart` draws published numbers from a data file."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.directives import choice, unchanged_required
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from ..data import DataError, Link, as_text
from ..data.filters import WEB_ADDRESS
from ..markup import evaluate
from ..markup.cells import GENERATED, Cells
from ..markup.page import current_page
from ..plan.findings import did_you_mean
from .bars import Bar, svg
from .scriptless import folded


class DataChart(SphinxDirective):
    """A bar for each record of a list, with the source of the numbers and its content below."""

    required_arguments = 1
    final_argument_whitespace = True
    has_content = True
    required_options = ("title", "value", "label", "source")
    option_spec: ClassVar[OptionSpec] = {
        **dict.fromkeys((*required_options, "series", "unit", "url"), unchanged_required),
        "better": lambda text: choice(text or "", ("higher", "lower")),
    }
    option_help: ClassVar[dict[str, str]] = {
        ":title: TEXT": "Required. The chart's title.",
        ":value: KEY": "Required. The key that holds each bar's number.",
        ":label: TEXT": "Required. A key, or text with keys in single braces. "
        "Bars with the same label stand together.",
        ":source: EXPR": "Required. Who published the numbers.",
        ":url: EXPR": "Where they were published. It makes the source a link.",
        ":series: TEXT": "Written like `:label:`. It names and colors the bars within one label.",
        ":unit: TEXT": "The unit of the numbers.",
        ":better: WAY": "`higher` or `lower`.",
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
        chart = chart_of(cells, self.options, [self._bar(row) for row in rows])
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


def chart_of(
    cells: Cells, options: Mapping[str, Any], bars: Sequence[Bar], *notes: nodes.Node
) -> nodes.container:
    """A title, the bars and their table. Builders other than HTML leave out the bars."""
    title, unit, better = options["title"], options.get("unit"), options.get("better")
    key = "; ".join(filter(None, (unit, better and f"{better} is better")))
    heading = nodes.paragraph("", "", nodes.strong("", title), nodes.Text(key and f" ({key})"))
    heading["classes"].append(GENERATED)
    columns = [0, 1, 2] if any(bar.series for bar in bars) else [0, 2]
    lines = [("Case", "Series", unit or "Value"), *((b.label, b.series, b.shown) for b in bars)]
    headings, *rows = ([line[column] for column in columns] for line in lines)
    return nodes.container(
        "",
        heading,
        nodes.raw("", svg(title, bars), format="html"),
        *folded("As a table", cells.table(headings, list(map(cells.row, rows)))),
        *notes,
        classes=["execdocs-chart"],
    )
