"""Find the literal blocks in reST. Any directive that we do not know is read as more reST."""

import re
from collections.abc import Iterator

from .directive import LINKING, LITERAL, Directive

# List markers and field names, which move the column at which a block starts.
_LEAD = re.compile(r"\s*(?:(?:[-*+•]|\(?(?:\d+|#|[A-Za-z]|[ivx]+)[.)]|:[\w -]+:) +)*")
_DIRECTIVE = re.compile(r"\.\. +([\w.:+-]+?) ?::(?: +(.*)|$)")
_COMMENT = re.compile(r"\.\.(?: +(?![ _\[|])|$)")


def scan_rst(text: str, first_line: int = 1) -> Iterator[Directive]:
    # As docutils does. A space after a backslash therefore never reaches the reader.
    lines = [line.expandtabs().rstrip() for line in text.split("\n")]
    highlight, row = "", 0
    while row < len(lines):
        rest = _LEAD.sub("", lines[row], count=1)
        column = len(lines[row]) - len(rest)
        row += 1
        body: list[str] = []
        if match := _DIRECTIVE.match(rest):
            name, argument = match[1].lower(), match[2] or ""
            if name == "highlight":
                highlight = argument
            if name in LITERAL or name in LINKING:
                body = _indented(lines, row, column)
                yield Directive(
                    name, argument or highlight, first_line + row, body[:]
                ).take_options()
        elif _COMMENT.match(rest):
            if rest != ".." or any(lines[row : row + 1]):
                body = _indented(lines, row, column)
        elif rest.endswith("::") and lines[row : row + 1] == [""]:
            body = _indented(lines, row, column)
            yield Directive("code-block", highlight, first_line + row, body[:]).take_options()
        row += len(body)


def _indented(lines: list[str], start: int, column: int) -> list[str]:
    """The lines from `start` on that stand to the right of the column, moved to the margin."""
    end = start
    while end < len(lines) and (not lines[end] or _indent(lines[end]) > column):
        end += 1
    margin = min((_indent(line) for line in lines[start:end] if line), default=0)
    return [line[margin:] for line in lines[start:end]]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
