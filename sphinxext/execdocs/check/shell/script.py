"""Shell code with its parse tree, seen as the rules need it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from ...syntax.bash import parse, walk
from ..rules import Fault

UNKNOWN = "${_}"  # stands where a placeholder or a template's value goes
CODE, QUOTED, COMMENT, HERE_DOCUMENT, EXPRESSION = range(5)
_ZONES = {
    "string": QUOTED,
    "raw_string": QUOTED,
    "ansi_c_string": QUOTED,
    "comment": COMMENT,
    "heredoc_body": HERE_DOCUMENT,
    "heredoc_end": HERE_DOCUMENT,
    "array": EXPRESSION,
    "arithmetic_expansion": EXPRESSION,
    "expansion": EXPRESSION,
    "test_command": EXPRESSION,
}
# Programs that run the rest of their line, and those of their options that take a value.
_WRAPPERS = {"sudo": {"-u", "-g", "--user", "--group"}, "env": {"-u"}, "time": (), "nohup": ()}
_QUOTES = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)\"""", re.DOTALL)


@dataclass(frozen=True)
class Command:
    """A simple command. `words` have lost their quotes, and start after `sudo` and the like."""

    node: Node
    words: list[str]
    starts: list[int]
    wrappers: list[str]

    @property
    def name(self) -> str:
        return self.words[0].rpartition("/")[2]


class Script:
    """Positions count characters, in `code` and in the tree alike."""

    def __init__(self, code: str, offset: int = 0) -> None:
        self.code = code
        self.offset = offset
        self.root = parse(_for_the_grammar(code))
        self.nodes = list(walk(self.root))
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", code))]

    def text(self, node: Node) -> str:
        return self.code[node.start_byte : node.end_byte]

    def value(self, node: Node) -> str:
        return _QUOTES.sub(lambda match: match[1] or match[2] or "", self.text(node))

    def row(self, position: int) -> int:
        return bisect_right(self.line_starts, position) - 1

    def fault(self, position: int, rule: str, message: str, subject: str = "") -> Fault:
        return Fault(self.offset + self.row(position), rule, message, subject)

    def prints_text(self, position: int) -> bool:
        """Whether this is part of a message, in which punctuation may stand without quotes."""
        before = self.code[self.line_starts[self.row(position)] : position]
        return bool(re.search(r"\b(echo|printf)\s[^;|&]*$", before[-200:]))

    def with_code(self, code: str) -> "Script":
        return self if code == self.code else Script(code, self.offset)

    @cached_property
    def lines(self) -> list[str]:
        return self.code.split("\n")

    @cached_property
    def zones(self) -> bytearray:
        """What each character is part of: CODE, QUOTED, COMMENT, HERE_DOCUMENT or EXPRESSION."""
        zones = bytearray(len(self.code) + 1)
        for node in self.nodes:
            zone = EXPRESSION if is_arithmetic(node) else _ZONES.get(node.type)
            if zone and not zones[min(node.start_byte, len(self.code))] and not _unclosed(node):
                zones[node.start_byte : node.end_byte] = [zone] * (node.end_byte - node.start_byte)
        if self.root.has_error:
            # The grammar loses its way at some here-documents that bash accepts.
            pattern = r"""(?<!<)<<-? ?['"\\]?(\w+)\b(?=[^\n]*(\n(?:.*?\n)??\t*\1)$)"""
            for match in re.finditer(pattern, self.code, re.DOTALL | re.MULTILINE):
                zones[match.start(2) : match.end(2)] = [HERE_DOCUMENT] * len(match[2])
        return zones

    @cached_property
    def first_rows(self) -> list[int]:
        """The lines on which a new statement can start."""
        return [
            row
            for row, start in enumerate(self.line_starts)
            if self.lines[row].strip()
            and self.zones[start + len(self.lines[row].rstrip()) - 1] != HERE_DOCUMENT
            and not (row and (self.zones[start - 1] or self._is_continued(row - 1)))
        ]

    def _is_continued(self, row: int) -> bool:
        return (len(self.lines[row]) - len(self.lines[row].rstrip("\\"))) % 2 == 1

    @cached_property
    def commands(self) -> list[Command]:
        found = [
            self._command(node)
            for node in self.nodes
            if node.type == "command"
            and not node.has_error
            and not (self.root.has_error and self.zones[node.start_byte])
        ]
        return [command for command in found if command.words]

    def _command(self, node: Node) -> Command:
        parts = node.children_by_field_name("name") + node.children_by_field_name("argument")
        words = [self.value(part) for part in parts]
        first, wrappers = 0, []
        while first < len(words) - 1 and words[first] in _WRAPPERS:
            wrappers.append(words[first])
            first += 1
            while first < len(words) and re.match(r"-|\w+=", words[first]):
                first += 2 if words[first] in _WRAPPERS[wrappers[-1]] else 1
        return Command(node, words[first:], [part.start_byte for part in parts[first:]], wrappers)


def is_arithmetic(node: Node) -> bool:
    """Whether the node is a `(( ... ))` statement, which the grammar files with `{ ...; }`."""
    return node.type == "compound_statement" and node.children[0].type == "(("


def shorten(text: str) -> str:
    """The text as a message can quote it: one printable line, cut short."""
    line = "".join(
        char if char.isprintable() else " " for char in text.strip().replace(UNKNOWN, "…")[:61]
    )
    return line if len(line) <= 60 else line[:57] + "..."


def _for_the_grammar(code: str) -> str:
    """ASCII of the same length and structure. `%` stands for any plain part of a word."""
    code = re.sub(r"[^\t\n -~]", "%", code)
    # The grammar wrongly cuts a word in two at these, as in `$a/$b/c`, and at a backslash.
    code = re.sub(r"(\$\w+)[/.,+*~-]", r"\1%", code)
    return re.sub(r"(?<=[^\s\\])\\[ \n](?=[^\s#])(?!--)", "%%", code) + "\n"


def _unclosed(node: Node) -> bool:
    return bool(node.child_count) and node.children[-1].is_missing
