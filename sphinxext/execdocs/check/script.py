"""Shell code with its parse tree, and the facts about it that several rules need."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import accumulate

from tree_sitter import Node

from ..syntax.bash import ShellCode
from ..syntax.commands import Command
from ..syntax.grammar import Reading, read_command_line
from .findings import BlockFinding, Edit, Repair

CODE, QUOTED, COMMENT, HERE_DOCUMENT, EXPRESSION = range(5)
TAKE_TEXT = {"echo", "printf", "grep", "sed"}  # programs whose arguments may be anything
_ZONES = {
    **dict.fromkeys(["string", "raw_string", "ansi_c_string"], QUOTED),
    **dict.fromkeys(["heredoc_body", "heredoc_end"], HERE_DOCUMENT),
    **dict.fromkeys(["array", "arithmetic_expansion", "expansion", "test_command"], EXPRESSION),
    "comment": COMMENT,
}
# tree-sitter misses a comment after a backslash, or below a syntax error.
_COMMENT = re.compile(r"(?<!\S)#.*")
_HERE_DOCUMENT = re.compile(r"""(?ms)(?<!<)<<-? ?['"\\]?(\w+)\b(?=[^\n]*(\n(?:.*?\n)??\t*\1)$)""")
WORD = re.compile("[A-Za-z]+")
_PLACEHOLDER_WORDS = {"your", "my", "foo", "some", "path", "xx", "xxx", "xxxx"}


class Script(ShellCode):
    """Code that starts `offset` lines below the top of its block.

    `output` holds the lines that a transcript shows below it, and is None if it had no prompt.
    """

    def __init__(self, code: str, offset: int = 0, output: list[str] | None = None) -> None:
        # tree-sitter lets a comment in backticks run on to the end of its line.
        code = re.sub(r"`#[^`\n]*`", lambda comment: " " * len(comment[0]), code)
        super().__init__(code)
        self.offset, self.output = offset, output
        self.is_garbled = False  # whether bash cannot parse it
        self.lines = code.split("\n")
        self.line_starts = [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]

    def row(self, position: int) -> int:
        """The line that holds a position, from 0."""
        return bisect_right(self.line_starts, position) - 1

    def line_end(self, row: int) -> int:
        """The position just after a line's last character."""
        return self.line_starts[row] + len(self.lines[row])

    def finding(
        self, position: int, message: str, *repairs: Repair, sure: bool = True
    ) -> BlockFinding:
        """A finding at the line that holds a position."""
        return BlockFinding(self.offset + self.row(position), message, sure, repairs)

    def edit(self, position: int, old: str, new: str) -> Edit:
        """The replacement of the text `old`, which stands at a position."""
        row = self.row(position)
        before = self.code.count(old, self.line_starts[row], position)
        line, column = self.lines[row], position - self.line_starts[row]
        words = WORD.findall(line, column)[:1] or WORD.findall(line, 0, column)[-1:]
        return Edit(self.offset + row, old, new, before, line.count(old), "".join(words))

    def repaired(self, repairs: Iterable[Repair]) -> "Script":
        """The script with the repairs made. Of two that overlap, the first counts."""
        pieces, done = [], 0
        for start, end, text in sorted(repairs):
            if start >= done:
                pieces += [self.code[done:start], text]
                done = end
        code = "".join(pieces) + self.code[done:]
        return self if code == self.code else Script(code, self.offset, self.output)

    def prints_text(self, position: int) -> bool:
        """Whether this is part of a message, in which punctuation may stand without quotes."""
        before = self.code[self.line_starts[self.row(position)] : position]
        command = before[max(map(before.rfind, ";|&")) + 1 :]
        return "echo " in command or "printf " in command

    @cached_property
    def zones(self) -> bytearray:
        """What each character is part of: CODE, QUOTED, COMMENT, HERE_DOCUMENT or EXPRESSION."""
        zones = bytearray(len(self.code) + 1)
        for node in self.nodes:
            if not (zone := EXPRESSION if _is_arithmetic(node) else _ZONES.get(node.type)):
                continue
            is_free = zone == COMMENT or not zones[min(node.start_byte, len(self.code))]
            is_unclosed = node.child_count and node.children[-1].is_missing
            if is_free and not is_unclosed:
                zones[node.start_byte : node.end_byte] = [zone] * (node.end_byte - node.start_byte)
        if self.root.has_error:  # The parser fails on some here-documents that bash accepts.
            for match in _HERE_DOCUMENT.finditer(self.code):
                zones[match.start(2) : match.end(2)] = [HERE_DOCUMENT] * len(match[2])
        for match in _COMMENT.finditer(self.code):
            if zones[match.start()] == CODE:
                zones[match.start() : match.end()] = [COMMENT] * len(match[0])
        return zones

    @cached_property
    def first_rows(self) -> list[int]:
        """The lines on which a statement or a comment starts."""
        return [
            row
            for row, start in enumerate(self.line_starts)
            if self.lines[row].strip()
            and self.zones[start + len(self.lines[row].rstrip()) - 1] != HERE_DOCUMENT
            and not (row and (self.zones[start - 1] or self._is_continued(row - 1)))
        ]

    def _is_continued(self, row: int) -> bool:
        backslashes = len(self.lines[row]) - len(self.lines[row].rstrip("\\"))
        return backslashes % 2 == 1 and self.zones[self.line_end(row) - 1] != COMMENT

    @cached_property
    def commands(self) -> list[Command]:
        """The commands, less any that the parser found in a here-document after a syntax error."""
        commands = super().commands
        if not self.root.has_error:
            return commands
        return [command for command in commands if not self.zones[node_of(command).start_byte]]


def node_of(command: Command) -> Node:
    """The command's place in the parse tree."""
    assert command.node
    return command.node


def ancestors(node: Node) -> Iterator[Node]:
    """The nearest nodes around one, innermost first."""
    for _ in range(12):  # Finding a parent costs a walk from the root.
        if not (parent := node.parent):
            return
        yield (node := parent)


def is_literal(word: str) -> bool:
    """Whether the program gets the word as it stands."""
    return not any(char in word for char in "$`*?{") and not word.startswith(("<(", ">("))


def is_real(word: str) -> bool:
    """Whether a word is literal, and not for the reader to replace, as `PORT` or `my.py` is."""
    if word.startswith("-") and "=" not in word:
        return is_literal(word)
    names = [posixpath.splitext(part)[0] for part in word.rpartition("=")[2].split("/")]
    parts = {part for name in names for part in name.lower().replace("-", "_").split("_")}
    is_label = any(name.isupper() and name.replace("_", "").isalpha() for name in names)
    is_notation = "..." in word or "|" in word or word.startswith(("[", "<"))
    return is_literal(word) and not (is_label or is_notation or parts & _PLACEHOLDER_WORDS)


def is_the_readers(name: str) -> bool:
    """Whether a name is one that the reader is to add to the project, such as `MyModel`."""
    return not is_real(name) or name.lower().startswith(("my", "your", "custom", "new", "xx"))


def reading_of(command: Command) -> Reading | None:
    """The command as its program's packaged grammar reads it, if there is one."""
    return _read(tuple(command.words))


@cache
def _read(words: tuple[str, ...]) -> Reading | None:
    return read_command_line(words, {n for n, word in enumerate(words) if not is_literal(word)})


def _is_arithmetic(node: Node) -> bool:
    """Whether the node is `(( ... ))`, to which the parser gives the same type as `{ ...; }`."""
    return node.type == "compound_statement" and node.children[0].type == "(("
