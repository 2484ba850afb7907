"""Figures from a table. Some columns hold figures; the others tell the rows apart."""

import csv
import io
import math
import re
from typing import Callable, Dict, Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple
from unicodedata import normalize

from ..plan.figures import FigureName, folded, has_unit
from .numerals import decimal_marks, readings

_BLANK = re.compile(r"|[-–—]+|#?n/?a|none|null|[-+]?(nan|inf|infinity)", re.IGNORECASE)
ROW_LABEL = "row"  # numbers the rows that have no label of their own
FILE_LABEL = "report_file"  # names a figure's file, if its step wrote several
_DELIMITERS = ",;\t|"
_Lines = List[Tuple[int, List[str]]]


class ReportError(Exception):
    """A report that cannot be read. The arguments are its name, the line or 0, and the reason."""

    def __str__(self) -> str:
        name, line, reason = self.args
        return f"{name}:{line}: {reason}" if line else f"{name}: {reason}"


class Row(NamedTuple):
    """One row's cells by column, and its line in the file."""

    line: int
    cells: Dict[str, str]


class Report(NamedTuple):
    """A report's figures by name, and how many different rows they stand in."""

    figures: Dict[str, float]
    rows: int

    def labelled(self, key: str, value: str) -> Dict[str, float]:
        """The figures, each with one more label."""
        names = map(FigureName.parse, self.figures)
        longer = (str(name._replace(labels={**name.labels, key: value})) for name in names)
        return dict(zip(longer, self.figures.values()))


class ReportRules(NamedTuple):
    """How to read one file: its name, the names that a page judges, and what hides secrets."""

    source: str
    judged: Sequence[FigureName]
    mask: Callable[[str], str]
    numbered: bool  # rows with no label are different rows, not runs of which the last counts


def read_csv(text: str, rules: ReportRules) -> Report:
    """Read a table as a spreadsheet may have saved it."""
    source = rules.source
    text = normalize("NFKC", text)  # no-break spaces, full-width digits and brackets
    delimiter = max(_DELIMITERS, key=lambda each: _fit(text, each))
    try:
        lines = _split(text, delimiter)
    except csv.Error as error:
        raise ReportError(source, 0, f"not valid CSV: {error}") from None
    rows = list(_rows(lines, source)) if lines else []
    # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    return read_table(rows, rules, usual_mark=None if delimiter == ";" else ".")


def read_table(
    rows: Sequence[Row], rules: ReportRules, prefix: str = "", usual_mark: Optional[str] = "."
) -> Report:
    """Name each cell that is a figure. Of rows with the same labels, the last is the latest run."""
    source, judged, mask, numbered = rules
    proven = decimal_marks(cell for row in rows for cell in row.cells.values())
    mark = None if len(proven) > 1 else next(iter(proven), None)
    measures = _measures(rows, judged, prefix, mark or ".")
    figures = {}
    distinct: Set[object] = set()
    for index, (line, cells) in enumerate(rows, 1):
        # Masked first: a name drops some characters, after which a secret would not be known.
        labels = {
            mask(column): _label(mask(cell), mark or ".")
            for column, cell in cells.items()
            if cell and column not in measures
        }
        if numbered and not labels and len(rows) > 1:
            labels = {ROW_LABEL: str(index)}
        distinct.add(frozenset(labels.items()))
        for column in measures:
            cell = cells.get(column, "")
            try:
                value = _number(cell, mark or (usual_mark if "," not in cell else None))
            except ValueError as error:
                reason = f"`{mask(cell)[:40]}` under `{column}` {error}"
                raise ReportError(source, line, reason) from None
            figures[str(FigureName(mask(prefix + column), labels))] = value
    return Report(figures, len(distinct))


def _measures(
    rows: Sequence[Row], judged: Sequence[FigureName], prefix: str, mark: str
) -> List[str]:
    """The judged columns, and the numeric ones that have a unit or, failing that, fractions."""
    columns: Dict[str, List[Dict[str, float]]] = {}
    for row in rows:
        for column, cell in row.cells.items():
            columns.setdefault(column, []).extend(
                [] if _BLANK.fullmatch(cell) else [readings(cell)]
            )
    labels = {folded(label) for name in judged for label in name.labels}
    candidates = [c for c, found in columns.items() if any(found) and folded(c) not in labels]
    numeric = [c for c in candidates if all(columns[c])]
    named = [c for c in columns if any(name.measures(prefix + c) for name in judged)]
    evident = [c for c in candidates if has_unit(c)] or [
        c for c in numeric if any(found.get(mark, 0.5) % 1 for found in columns[c])
    ]
    return [c for c in columns if c in named or c in evident] or numeric


def _number(cell: str, mark: Optional[str]) -> float:
    if _BLANK.fullmatch(cell):
        return math.nan
    found = readings(cell)
    values = sorted(set(found.values()))
    if not values:
        raise ValueError("is not a number")
    if len(values) > 1 and not mark:
        raise ValueError(
            f"may be {values[0]:g} or {values[1]:g}; save the report with commas between "
            "columns, a decimal point and no thousands separator"
        )
    value = found.get(mark or "", values[0])
    return value if math.isfinite(value) else math.nan


def _label(cell: str, mark: str) -> str:
    """A cell as a label, so that `2,048` and `2048.0` name the same row as `2048`."""
    value = readings(cell).get(mark)
    return f"{value:.15g}" if value is not None and len(cell) < 16 else cell


def _split(text: str, delimiter: str) -> _Lines:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    lines = ((reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in lines if any(cells)]


def _fit(text: str, delimiter: str) -> int:
    """How well a delimiter explains the top of the file: many rows as wide as the header."""
    try:
        lines = _split(text[:20_000], delimiter)
    except csv.Error:
        return 0
    width = len(lines[_header_index(lines)][1]) if lines else 0
    return (width - 1) * sum(len(cells) == width for _, cells in lines) ** 2


def _header_index(lines: _Lines) -> int:
    """The index of the first line with the most cells of text. A title may stand above it."""
    words = [sum(bool(cell) and not readings(cell) for cell in cells) for _, cells in lines[:50]]
    return words.index(max(words))


def _rows(lines: _Lines, source: str) -> Iterator[Row]:
    """The rows below the header, without footnotes and repeats of the header."""
    start = _header_index(lines)
    top, header = lines[start]
    names = list(filter(None, header))
    for index, name in enumerate(names):
        if name in names[:index]:
            raise ReportError(source, top, f"two columns are named `{name}`; is there a header?")
    width = header.index(names[-1]) + 1
    for line, cells in lines[start + 1 :]:
        if (len(names) > 2 and _is_note(cells, width)) or cells[:width] == header[:width]:
            continue
        if len(cells) < width or any(cells[width:]):
            message = f"the row has {len(cells)} cells, and the header on line {top} has {width}"
            raise ReportError(source, line, message)
        yield Row(line, {name: cell for name, cell in zip(header, cells) if name})


def _is_note(cells: List[str], width: int) -> bool:
    """Whether the line is a footnote. A single word with blank cells is a run that failed."""
    is_failed_run = len(cells) >= width and re.fullmatch(r"\S*\w", cells[0])
    return not (any(cells[1:]) or readings(cells[0]) or is_failed_run)
