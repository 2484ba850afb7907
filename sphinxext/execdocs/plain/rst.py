"""Find the blocks and tabs in reST. Any directive that we do not know is read as more reST."""

import re
from collections.abc import Iterator
from itertools import takewhile
from string import punctuation

from .elements import (
    CODE,
    KNOWN,
    OTHER,
    PASSED_OVER,
    Comment,
    Directive,
    Element,
    Remark,
    Title,
    elements_of,
)
from .options import with_hidden_steps

# List markers and field names, which move the column at which a block starts.
_LEAD = re.compile(r"\s*(?:(?:[-*+•]|\(?(?:\d+|#|[A-Za-z]|[ivx]+)[.)]|:[\w -]+:) +)*")
_DIRECTIVE = re.compile(r"\.\. +([\w.:+-]+?) ?::(?: +(.*)|$)")
_COMMENT = re.compile(r"\.\.(?: +(?![ _\[|])|$)")
_IN_A_TABLE = re.compile(
    r'(?:\||\S\s|")\s*\.\. (?:code|code-block|exec-block|sourcecode)::(?: \w|$)'
)


def scan_rst(text: str, first_line: int = 1) -> list[Element]:
    """The elements of a text whose first line has this number in its file."""
    return _Scanner().scan(text, first_line)


class _Scanner:
    def __init__(self) -> None:
        self._highlight = ""  # the language of a block that names none
        self._levels: dict[tuple[str, bool], int] = {}  # by a title's mark, and any line above it

    def scan(self, text: str, first_line: int) -> list[Element]:
        # As docutils does. A space after a backslash therefore never reaches the reader.
        lines = [line.expandtabs().rstrip() for line in text.split("\n")]
        return list(self._elements(lines, first_line))

    def _elements(self, lines: list[str], first_line: int) -> Iterator[Element]:
        row = 0
        while row < len(lines):
            rest = _LEAD.sub("", lines[row], count=1)
            column = len(lines[row]) - len(rest)
            row += 1
            body: list[str] = []
            line = first_line + row  # the one below
            if match := _DIRECTIVE.match(rest):
                name, argument = match[1].lower(), match[2] or ""
                body = _indented(lines, row, column) if name in KNOWN else []
                yield from self._directive(Directive(name, argument, line, body[:]))
                if not body and (argument.startswith(".. ") or argument.endswith("::")):
                    body = _indented(lines, row, column)  # As in `.. note:: Run this::`.
                    yield from self._elements([argument, *body], line - 1)
            elif _COMMENT.match(rest):
                if rest != ".." or any(lines[row : row + 1]):
                    body = _indented(lines, row, column)
                comment = Comment(line - 1, "\n".join([rest[2:], *body]))
                yield from with_hidden_steps(comment, scan_rst)
            elif rest.endswith("::") and lines[row : row + 1] == [""]:
                body = _literal(lines, row, column)
                yield Directive("code-block", self._highlight, line, body)
            elif rest.startswith(">>> "):
                body = list(takewhile(bool, _from_column(lines, row, column)))
                yield Directive("code-block", "pycon", line - 1, [rest, *body])
            elif rest:
                yield from self._title(lines, row - 1)
                yield from _text(rest, line - 1, "".join(lines[row : row + 1])[column:])
            row += len(body)

    def _title(self, lines: list[str], row: int) -> Iterator[Title]:
        """The line as a title, if the next one underlines it."""
        text, below = lines[row], "".join(lines[row + 1 : row + 2])
        if len(set(below)) == 1 and below[0] in punctuation and len(below) >= min(len(text), 4):
            style = below[0], row > 0 and lines[row - 1] == below
            yield Title(self._levels.setdefault(style, len(self._levels)), text.strip())

    def _directive(self, directive: Directive) -> Iterator[Element]:
        if any(directive.content[:1]):  # After a blank line, `:name: value` is content.
            directive.take_options()
        if directive.name == "highlight":
            self._highlight = directive.argument
        elif directive.name in CODE:
            directive.argument = directive.argument or self._highlight
        yield from elements_of(directive, self.scan)
        if directive.name not in KNOWN:
            yield OTHER
        elif directive.name == "csv-table":
            for line, text in enumerate(directive.content, directive.line):
                if _IN_A_TABLE.search(text):
                    yield Remark(line, PASSED_OVER, "in a table")


def _text(text: str, line: int, next_text: str) -> Iterator[Element]:
    """A line of text. Only a paragraph's last counts, so that a comment reaches past it to `::`."""
    if _IN_A_TABLE.search(text):
        yield Remark(line, PASSED_OVER, "in a table")
    elif not next_text or next_text.startswith((" ", "..")):
        yield OTHER


def _indented(lines: list[str], start: int, column: int) -> list[str]:
    """The lines from `start` on that stand to the right of the column, moved to the margin."""
    end = start
    while end < len(lines) and (not lines[end] or _indent(lines[end]) > column):
        end += 1
    margin = min((_indent(line) for line in lines[start:end] if line), default=0)
    return [line[margin:] for line in lines[start:end]]


def _literal(lines: list[str], start: int, column: int) -> list[str]:
    """The block after `::`. It needs no indent if each line starts with one mark, such as `$`."""
    indented = _indented(lines, start, column)
    if any(indented):
        return indented
    block = list(takewhile(bool, _from_column(lines, start + len(indented), column)))
    marks = {line[0] for line in block}
    return indented + block if len(marks) == 1 and marks <= set("$>#%") else indented


def _from_column(lines: list[str], start: int, column: int) -> Iterator[str]:
    """The lines from `start` on, less the margin. One that starts further left is empty."""
    return (line[column:] if _indent(line) >= column else "" for line in lines[start:])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
