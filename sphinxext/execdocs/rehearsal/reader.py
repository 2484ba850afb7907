"""Walk the values of a stand-in's file, each with its line."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from ..data.reader import read_documents
from ..plan import Finding
from ..plan.findings import did_you_mean


class Node(NamedTuple):
    """A value of a stand-in's file, and its line."""

    value: Any
    line: int


class Reader:
    """Reads typed values from one file. A bad one is a finding, and reading goes on."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.findings: list[Finding] = []

    def documents(self) -> list[Node]:
        """The stand-ins of the file."""
        values, findings = read_documents(self.path)
        self.findings += findings
        return self.items(Node(values, 1))

    def report(self, node: Node, message: str, rule: str = "bad-standin") -> None:
        """Note a finding at the node's line."""
        self.findings.append(Finding(str(self.path), node.line, rule, message))

    def pairs(self, node: Node | None) -> list[tuple[Node, Node]]:
        """The keys and values of a mapping."""
        if node is None or node.value is None:
            return []
        if not isinstance(node.value, dict):
            self.report(node, "expected a mapping of `key: value` lines")
            return []
        pairs = node.value.items()
        return [(Node(str(key), key.line), _node(value, key.line)) for key, value in pairs]

    def fields(self, node: Node | None, known: Collection[str]) -> dict[str, Node]:
        """The values of a mapping, by those of its keys that are known."""
        pairs = self.pairs(node)
        return {key.value: value for key, value in pairs if self.one_of(key, known, "a key here")}

    def one_of(self, node: Node, known: Collection[str], what: str) -> str:
        """The text, or nothing if it is not one of the known words."""
        name = self.text(node)
        if name in known:
            return name
        hint = did_you_mean(name, known) or f"; choose from {', '.join(known)}"
        self.report(node, f"`{name}` is not {what}{hint}", "unknown-key")
        return ""

    def items(self, node: Node) -> list[Node]:
        """The items of a list. A single value counts as a list of one."""
        if isinstance(node.value, list):
            return [_node(item, node.line) for item in node.value]
        return [] if node.value is None else [node]

    def text(self, node: Node) -> str:
        """The value as text. A number or `true` is given as it was typed."""
        if isinstance(node.value, dict | list):
            self.report(node, "expected text; put it in quotes")
        elif node.value is not None:
            return str(node.value).lower() if isinstance(node.value, bool) else str(node.value)
        return ""

    def texts(self, node: Node) -> list[str]:
        """A list of texts."""
        return [self.text(item) for item in self.items(node)]

    def text_mapping(self, node: Node) -> dict[str, str]:
        """A mapping of texts."""
        return {key.value: self.text(value) for key, value in self.pairs(node)}

    def shaped(self, node: Node, pattern: str, example: str) -> str:
        """The text if it matches the pattern. Otherwise a finding, and the empty text."""
        text = self.text(node)
        if re.fullmatch(pattern, text):
            return text
        self.report(node, f"cannot read `{text}`; write it like {example}")
        return ""

    def flag(self, node: Node) -> bool:
        """`true` or `false`."""
        return self.shaped(node, "true|false", "`true` or `false`") == "true"


def _node(value: Any, nearest_line: int) -> Node:
    return Node(value, getattr(value, "line", nearest_line))
