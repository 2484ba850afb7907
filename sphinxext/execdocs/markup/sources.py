"""Exact lines.

A node's own line is only near the truth: it may be the directive's, a title's underline, or
one too high in nested MyST fences. So it serves as a hint, and the text is looked up in the file.
"""

import os
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from docutils import nodes

from ..plan import InputError
from ..plan.text import read_text
from .nodes import Place

_SLACK = 4  # lines by which a hint may overshoot
_REACH = 200  # lines after a hint in which its text may stand
_RST_DIRECTIVE = re.compile(r"\.\. [\w-]+::")
# What may stand beside a line of code: indentation, list and quote marks, other table cells.
_BEFORE_CODE = re.compile(r"(?:[\s>*+:-]|[\d#]+[.)])*|.*(?:\|\s*|\s\s)")
_AFTER_CODE = re.compile(r"\s*(?:\|.*)?|\s\s.*")


class Sources:
    """The files that one page is read from."""

    def __init__(self, page: str) -> None:
        self._page = page
        self._files: dict[str, list[str]] = {}
        self._reached: dict[str, int] = {}  # in each file, the line that was found last
        self._taken: dict[Place, Place] = {}  # line of code -> hint of the block that has it

    def lines(self, source: str) -> list[str]:
        """The file's lines, or none if it cannot be read."""
        if source not in self._files:
            try:
                self._files[source] = read_text(Path(source)).expandtabs().split("\n")
            except InputError:
                self._files[source] = []
        return self._files[source]

    def place(self, source: str | os.PathLike[str] | None, line: int | None) -> Place:
        """An absolute place. What has no file, such as `rst_epilog`, is put down to the page."""
        path = os.path.abspath(source or self._page)  # noqa: PTH100 (links are kept)
        return Place(path, max(line or 1, 1)) if self.lines(path) else Place(self._page, 1)

    def hint(self, node: nodes.Node) -> Place:
        """The place that docutils gives the node, or the nearest one around it."""
        while not (node.source and node.line) and node.parent:
            node = node.parent
        return self.place(node.source, node.line)

    def find(self, text: str, hint: Place, *, forward: bool = False) -> Place:
        """The line that holds the text: the hint's, else the closest, else the hint again."""
        lines = self.lines(hint.source)
        near = (hint.line + side * step for step in range(_SLACK + 1) for side in (-1, 1))
        # A `csv-table` counts from the start of each cell, so go on from the last text found.
        starts = (max(hint.line, self._reached.get(hint.source, 0)), hint.line)
        far = (start + step for start in starts for step in range(_REACH))
        for number in range(hint.line, hint.line + _SLACK) if forward else chain(near, far):
            if 0 < number <= len(lines) and text in lines[number - 1]:
                self._reached[hint.source] = number
                return Place(hint.source, number)
        return hint

    def find_inline(self, text: str, node: nodes.Element) -> Place:
        """The line that holds an inline node's text, looked for first in its own paragraph."""
        block = node
        while isinstance(block, nodes.Inline) and block.parent:
            block = block.parent
        start = self.hint(block)
        lines = self.lines(start.source)[start.line - 1 : start.line + block.rawsource.count("\n")]
        inside = (number for number, line in enumerate(lines, start.line) if text in line)
        return self.find(text, Place(start.source, next(inside, start.line)))

    def find_code(self, code: str, hint: Place, depth: int = 0) -> Place:
        """Where a block's first line stands. Blocks must be asked for in the page's order.

        Each of the `depth` nodes around the block may have made its hint one too high.
        """
        wanted = [line.strip() for line in code.expandtabs().split("\n")]
        lines = self.lines(hint.source)
        exact = _RST_DIRECTIVE.search("".join(lines[hint.line - 1 : hint.line]))
        start = hint.line if exact else max(hint.line - depth, 1)
        for number in chain(range(start, len(lines) + 1), range(start - 1, 0, -1)):
            place = Place(hint.source, number)
            if self._taken.get(place, hint) == hint and self._holds(place, wanted):
                span = range(number, number + len(wanted))
                self._taken.update({Place(hint.source, line): hint for line in span})
                return place
        # An extension has changed the text, as with substitutions: it starts below the options.
        below = enumerate(lines[hint.line :] if exact else [], hint.line + 1)
        blank = next((number for number, line in below if not line.strip()), None)
        return Place(hint.source, blank + 1) if blank else hint

    def _holds(self, place: Place, wanted: list[str]) -> bool:
        """Whether these lines of code stand at the place, alone or in a list, quote or table."""
        lines = self.lines(place.source)[place.line - 1 : place.line - 1 + len(wanted)]
        if len(lines) < len(wanted) or not wanted[0]:
            return False
        if _words(lines) == _words(wanted):
            return True
        before, found, after = lines[0].rpartition(wanted[0])
        return bool(
            found
            and _BEFORE_CODE.fullmatch(before)
            and _AFTER_CODE.fullmatch(after)
            and all(part in line for part, line in zip(wanted, lines, strict=True))
        )


def _words(lines: Iterable[str]) -> list[list[str]]:
    return [line.split() for line in lines]
