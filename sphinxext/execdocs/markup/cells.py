"""Tables as docutils nodes, with each value as text."""

from collections.abc import Mapping, Sequence
from typing import Any

from docutils import nodes

from ..data import Code, Link, PageLink, as_text
from ..data.filters import WEB_ADDRESS
from .links import page_link
from .nodes import Place
from .page import PageState

GENERATED = "execdocs-data"  # the class of what is made from data and has no source text
_INITIALISMS = {word.lower(): word for word in "ID URL GPU GPUs CPU CPUs OS API".split()}


def heading_for(key: str) -> str:
    """A key as a heading: `gpu_count` reads "GPU count", and `macOS` stays as it is."""
    words = " ".join(_INITIALISMS.get(word, word) for word in key.replace("_", " ").split())
    return words[:1].upper() + words[1:] if key.islower() else words


class Cells:
    """Makes the tables and cells of one directive, which stands at `place`."""

    def __init__(self, page: PageState, place: Place) -> None:
        self.page, self.place = page, place

    def table(self, headings: Sequence[Any], rows: Sequence[nodes.row]) -> nodes.table:
        group = nodes.tgroup(cols=len(headings))
        head = self.row(headings)
        for column in zip(head.children, *(row.children for row in rows), strict=True):
            # The text builder wraps each column at this width.
            group += nodes.colspec(
                colwidth=min(max(len(cell.astext()) for cell in column) + 4, 100)
            )
        group += [nodes.thead("", head), nodes.tbody("", *rows)]
        table = nodes.table("", group, classes=[GENERATED, "colwidths-auto"])
        table["support_smartquotes"] = False
        table.source, table.line = self.place
        return table

    def row(self, values: Sequence[Any]) -> nodes.row:
        cells = (nodes.entry("", nodes.paragraph("", "", *self.show(value))) for value in values)
        return nodes.row("", *cells)

    def group_row(self, name: Any, width: int) -> nodes.row:
        """A group's heading row. No cell spans the columns: the man page builder cannot do that."""
        row = self.row([None] * width)
        row["classes"].append("execdocs-group")
        next(row.findall(nodes.paragraph)).append(nodes.strong("", "", *self.show(name)))
        return row

    def show(self, value: Any) -> list[nodes.Node]:
        """The nodes that show a value in a cell."""
        if value is None:
            return []
        if isinstance(value, nodes.Node):
            return [value]
        if isinstance(value, Link):
            return [nodes.reference("", "", *self.show(value.value), refuri=value.url)]
        if isinstance(value, PageLink):
            return [page_link(value, self.show(value.value), self.place)]
        if isinstance(value, Mapping):
            value = [f"{key}: {item}" for key, item in value.items()]
        if isinstance(value, list | tuple):
            return [node for item in value for node in (nodes.Text(", "), *self.show(item))][1:]
        text = " ".join(as_text(value, "a cell").splitlines())
        if isinstance(value, Code):
            return [nodes.literal("", text)]
        if WEB_ADDRESS.fullmatch(text):
            return [nodes.reference("", text, refuri=text)]
        self.page.note_prose(value, self.place)
        return [nodes.Text(text)]
