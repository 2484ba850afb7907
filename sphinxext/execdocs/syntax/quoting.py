"""The text that a program receives from quoted words or a here-document, and the way back."""

import re
import shlex
from collections.abc import Iterator

from tree_sitter import Node

from .bash import ShellCode, walk

Edit = tuple[int, int, str]  # the start and end of what is replaced, and the new text

_BARE, _DOCUMENT, _QUOTED_DOCUMENT = "", "<<", "<<'"
# For each kind of quoting that expands: the characters that a backslash protects.
_ESCAPED = {'"': '$`\\"', _DOCUMENT: "$`\\"}
_ANSI = {"n": "\n", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
_VARIABLE = re.compile(r"\$(\w+|[@*#?$!-]|\{[^{}`(]*\})")
_BACKTICKS = re.compile(r"`(\\.|[^`])*`", re.DOTALL)
STAND_IN = "X"


class UnreadableError(Exception):
    """The text that a program would receive cannot be worked out."""


class Unquoted:
    """`text` has `STAND_IN` for each expansion. May raise UnreadableError."""

    def __init__(self, code: ShellCode, nodes: list[Node]) -> None:
        self.variables: dict[int, str] = {}  # as they are written, by their index in the text
        self._code = code.code
        self._origins: list[tuple[int, int, str]] = []  # of each character: start, end, quoting
        self._expansion_ends = {
            node.end_byte - len(code.text(node).lstrip()): node.end_byte
            for top in nodes
            for node in walk(top)
            if node.type in {"command_substitution", "expansion", "arithmetic_expansion"}
        }
        quoting = _BARE
        if nodes[0].type == "heredoc_body" and (redirect := nodes[0].parent):
            word = next(code.text(n) for n in redirect.children if n.type == "heredoc_start")
            quoting = _QUOTED_DOCUMENT if {*word} & {*"'\"\\"} else _DOCUMENT
        self.text = "".join(self._read(nodes[0].start_byte, nodes[-1].end_byte, quoting))

    def requoted(self, start: int, end: int, text: str) -> Iterator[Edit]:
        """The edits of the code that make this edit of the text."""
        first, last, quoting = self._origins[max(start - 1, 0)]
        position = last if start else first
        yield position, position, _quoted(text, quoting)
        for first, last, _ in self._origins[start:end]:
            yield first, last, ""

    def prefixed(self, expansion: str) -> tuple[int, str]:
        """Where to insert what, to put an expansion before the text."""
        position, _, quoting = self._origins[0]
        if quoting not in _ESCAPED:
            expansion = f'{quoting[-1:]}"{expansion}"{quoting}'
        return position, expansion

    def _read(self, position: int, end: int, quoting: str) -> Iterator[str]:
        while position < end:
            char, pair = self._code[position], self._code[position : position + 2]
            expands = quoting in {_BARE, *_ESCAPED}
            value, length = char, 1
            if quoting == _BARE and (char in "'\"" or pair == "$'"):
                quoting = pair if char == "$" else char
                value, length = "", len(quoting)
            elif quoting in {"'", '"', "$'"} and char == quoting[-1]:
                quoting, value = _BARE, ""
            elif char == "\\" and quoting == "$'":
                value, length = _ANSI.get(pair[1], STAND_IN), 2
            elif char == "\\" and expands and pair[1:] in _ESCAPED.get(quoting, pair) + "\n":
                value, length = pair[1:].replace("\n", ""), 2
            elif char in "$`" and expands and (stop := self._end_of_expansion(position)):
                value, length = STAND_IN, stop - position
            if value:
                self._origins.append((position, position + length, quoting))
                yield value
            position += length

    def _end_of_expansion(self, position: int) -> int | None:
        if variable := _VARIABLE.match(self._code, position):
            self.variables[len(self._origins)] = variable[0]
            return variable.end()
        if backticks := _BACKTICKS.match(self._code, position):
            return backticks.end()
        if self._code.startswith(("$(", "${"), position) and position not in self._expansion_ends:
            raise UnreadableError
        return self._expansion_ends.get(position)


def _quoted(text: str, quoting: str) -> str:
    if quoting == _BARE:
        return shlex.quote(text) if text else ""
    if quoting == "'":
        return text.replace("'", "'\\''")
    special = "\\'" if quoting == "$'" else _ESCAPED.get(quoting, "")
    return "".join(f"\\{char}" if char in special else char for char in text)
