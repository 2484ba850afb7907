"""`data-table` and `model-table`: a list of records as a table."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote

from docutils import nodes
from docutils.parsers.rst.directives import class_option, unchanged_required
from sphinx.util.typing import OptionSpec

from ..data import DataError, Link, Names, as_text
from ..data.expressions import evaluate, field_of
from ..data.filters import code, link
from .base import BaseDirective
from .cells import GENERATED, Cells, heading_for

MODEL_HUB = "https://huggingface.co/"


class Column(NamedTuple):
    """One entry of `:columns:`."""

    expression: str
    heading: str


def _one_line(text: str) -> str:
    return " ".join(unchanged_required(text).splitlines())


class DataTable(BaseDirective):
    """Shows any list of records."""

    required_arguments = 1
    unlisted_keys: ClassVar[tuple[str, ...]] = ()  # not shown unless `:columns:` names them
    option_spec: ClassVar[OptionSpec] = {
        **dict.fromkeys(("columns", "where", "group-by", "caption", "name"), _one_line),
        "class": class_option,
    }
    option_help: ClassVar[dict[str, str]] = {
        ":columns: LIST": "Keys or expressions, each with an optional `as HEADING`. "
        "The default is every key that holds no mappings.",
        ":where: EXPR": "Show only the entries for which this is true. It can use their keys.",
        ":group-by: KEY": "Put the rows under a heading for each value of this key.",
        ":caption: TEXT": "The table's caption.",
        ":name: LABEL": "A label for references to the table.",
        ":class: NAMES": "CSS classes for the table.",
    }

    def build(self) -> list[nodes.Node]:
        self.argument = self.argument or "models"
        columns = [_column(text) for text in _split(self.options.get("columns", "")) if text]
        used = [self.argument, self.options.get("where", ""), self.options.get("group-by", "")]
        used += [column.expression for column in columns]
        return self.distinct(self.page.scope.each(used, self.place, partial(self._table, columns)))

    def styled(self, record: Names, columns: list[Column], row: Sequence[Any]) -> Sequence[Any]:
        """A row's values as they are to be shown."""
        return row

    def _table(self, columns: list[Column], names: Names) -> nodes.Element:
        records = evaluate(self.argument, names)
        if not isinstance(records, list | tuple) or not all(map(_is_record, records)):
            raise DataError("bad-value", f"`{self.argument}` is not a list of records", records)
        columns = columns or self._all_columns(records)
        cells = Cells(self.page, self.typed.place_of("columns"))
        values = [_values(records, column.expression, names) for column in columns]
        groups: dict[str | None, list[nodes.row]] = {}
        for record, row in zip(records, zip(*values, strict=True), strict=True):
            if "where" in self.options and not field_of(record, self.options["where"], names):
                continue
            title = None
            if key := self.options.get("group-by"):
                group = field_of(record, key, names)
                if (title := as_text(group, key)) not in groups:
                    groups[title] = [cells.group_row(group, len(columns))]
            groups.setdefault(title, []).append(cells.row(self.styled(record, columns, row)))
        if not groups:
            return nodes.paragraph("", "No entries.", classes=[GENERATED])
        rows = [row for group_rows in groups.values() for row in group_rows]
        table = cells.table([column.heading for column in columns], rows)
        table["classes"] += self.options.get("class", [])
        if caption := self.options.get("caption"):
            self.page.note_prose(caption, self.typed.place_of("caption"))
            table.insert(0, nodes.title("", caption))
        return table

    def _all_columns(self, records: Sequence[Names]) -> list[Column]:
        """A column for each key that holds no records."""
        keys = {
            str(key): None
            for record in records
            for key, value in record.items()
            if key not in self.unlisted_keys
            and not any(map(_is_record, value if isinstance(value, list) else [value]))
        }
        return [Column(key, heading_for(key)) for key in keys] or [Column("none", "")]


class ModelTable(DataTable):
    """Shows models, each with a link to its card."""

    required_arguments, optional_arguments = 0, 1
    unlisted_keys = ("id", "url")

    def styled(self, record: Names, columns: list[Column], row: Sequence[Any]) -> Sequence[Any]:
        """Names are set as code. The repository, or else the first column, links to the card."""
        keys = [column.expression for column in columns]
        values = [
            code(value) if key.rpartition("_")[2] in {"id", "repo", "tag"} else value
            for key, value in zip(keys, row, strict=True)
        ]
        card = record.get("url") or (record.get("repo") and MODEL_HUB + quote(str(record["repo"])))
        linked = keys.index("repo") if "repo" in keys else 0
        if values[linked] is not None and not isinstance(values[linked], Link):
            values[linked] = link(values[linked], card)
        return values


def _is_record(value: Any) -> bool:
    return isinstance(value, Mapping)


def _split(columns: str) -> list[str]:
    """Split at each comma that stands outside quotes and brackets."""
    parts, depth = [""], 0
    for token in re.findall(r""""[^"]*"|'[^']*'|.""", columns):
        depth += (token in "([{") - (token in ")]}")
        if token == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]


def _column(text: str) -> Column:
    """Parse `EXPR` or `EXPR as HEADING`."""
    expression, separator, heading = map(str.strip, text.partition(" as "))
    if not separator:
        heading = heading_for(expression.split("|")[0].split(".")[-1].strip())
    is_quoted = heading[:1] + heading[-1:] in {'""', "''"}
    return Column(expression, heading[1:-1] if is_quoted else heading)


def _values(records: Sequence[Names], expression: str, names: Names) -> list[Any]:
    """A column's values. A key that some records lack gives None; one that all lack is an error."""
    if any(expression in record for record in records):
        return [record.get(expression) for record in records]
    values, errors = [], []
    for record in records:
        try:
            values.append(field_of(record, expression, names))
        except DataError as error:
            if error.rule != "unknown-key":
                raise
            values.append(None)
            errors.append(error)
    if errors and len(errors) == len(records):
        raise errors[0]
    return values
