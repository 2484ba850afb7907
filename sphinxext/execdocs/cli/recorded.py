"""What the commands that read records share: loading them, and tables in which text stays text."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from ..plan import Scenario
from ..plan.findings import refuse_unknown
from ..results.record import Record
from ..results.store import load_records

_WIDEST_CELL = 300
_MARKUP = re.compile(r"[][&<>|`*_\\~$:@]|(?<=www)\.")


def records_in(folder: Path | None) -> list[Record]:
    """The folder's records. A file that cannot count is named on standard error."""
    records, passed_over = load_records(folder) if folder else ([], [])
    for finding in passed_over:
        print(printable(str(finding)), file=sys.stderr)
    return records


def scenario_named(source: Path, id: str) -> Scenario:
    """Raises InputError, with the nearest id, if the project has none of this one."""
    from ..extract import load_plan

    scenarios = {scenario.id: scenario for scenario in load_plan(source).scenarios}
    refuse_unknown([id], scenarios, str(source))
    return scenarios[id]


def printable(text: str, *, keep_spaces: bool = False) -> str:
    """One line, with nothing that a terminal would obey."""
    text = text.expandtabs() if keep_spaces else " ".join(text.split())
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def table(header: Sequence[str], rows: Sequence[Sequence[str]], *, markdown: bool = False) -> str:
    """Aligned columns for a terminal, or a Markdown table."""
    cells = [[_shorten(printable(cell)) for cell in row] for row in (header, *rows)]
    if markdown:
        cells.insert(1, ["---"] * len(header))
        return "\n".join(f"| {' | '.join(map(markdown_text, row))} |" for row in cells)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def markdown_text(text: str) -> str:
    """Text that GitHub shows as it is. Anything but plain words goes in a code span."""
    if not re.search(r"[^A-Za-z0-9 ,.%+()-]|www\.", text):
        return text
    if not re.search(r"[`|<\\]", text):
        return f"`{text}`"
    return "<code>" + _MARKUP.sub(lambda c: f"&#{ord(c[0])};", text) + "</code>"


def _shorten(text: str) -> str:
    return text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 3] + "..."
