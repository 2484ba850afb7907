"""Print text from records and logs so that it stays text, in a terminal or in Markdown."""

import re
from collections.abc import Sequence

from ..plan.wording import printable, shortened

_MARKUP = re.compile(r"[][&<>|`*_\\~$:@]|(?<=www)\.")


def table(header: Sequence[str], rows: Sequence[Sequence[str]], *, markdown: bool = False) -> str:
    """Aligned columns for a terminal, or a Markdown table."""
    cells = [[shortened(printable(cell)) for cell in row] for row in (header, *rows)]
    if markdown:
        cells.insert(1, ["---"] * len(header))
        return "\n".join(f"| {' | '.join(map(markdown_text, row))} |" for row in cells)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def markdown_text(text: str) -> str:
    """Text that GitHub shows as it is. Anything but plain words goes in a code span."""
    if not re.search(r"[^A-Za-z0-9 ,.%+()-]|www\.", text):
        return text
    if set(text).isdisjoint("`|<\\"):
        return f"`{text}`"
    return "<code>" + _MARKUP.sub(lambda c: f"&#{ord(c[0])};", text) + "</code>"
