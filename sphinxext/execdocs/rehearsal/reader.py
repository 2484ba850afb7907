"""Read YAML nodes with their lines. Every scalar is text, so `no` and `6e757` stay as typed."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from ..plan import Finding, InputError
from ..plan.findings import did_you_mean
from ..plan.text import read_text

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
MAX_DEPTH = 50
MAX_ENTRIES = 200_000


class Reader:
    """Notes each fault and carries on with an empty value, so that one pass finds them all."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.findings: list[Finding] = []
        self._entries = 0

    def documents(self) -> list[Node]:
        text = read_text(self.path)
        try:
            self._check_depth(text)
            return [node for node in yaml.compose_all(text, _LOADER) if not is_empty(node)]
        except yaml.YAMLError as error:
            line = mark.line + 1 if (mark := getattr(error, "problem_mark", None)) else 0
            problem = getattr(error, "problem", None) or getattr(error, "reason", "not YAML")
            if "${" in text.split("\n")[line - 1]:
                problem += "; between [ ] or { }, put ${name} in quotes"
            raise InputError(Finding(str(self.path), line, "yaml", problem)) from None

    def _check_depth(self, text: str) -> None:
        """Before composing, which recurses: also through an alias within its own anchor."""
        open_anchors: list[str | None] = []
        for event in yaml.parse(text, _LOADER):
            if isinstance(event, yaml.CollectionStartEvent):
                open_anchors.append(event.anchor)
            elif isinstance(event, yaml.CollectionEndEvent):
                open_anchors.pop()
            loops = isinstance(event, yaml.AliasEvent) and event.anchor in open_anchors
            if loops or len(open_anchors) > MAX_DEPTH:
                problem = f"nested more than {MAX_DEPTH} deep"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)

    def fault(self, node: Node, message: str, rule: str = "bad-standin") -> None:
        self.findings.append(Finding(str(self.path), node.start_mark.line + 1, rule, message))

    def pairs(self, node: Node | None) -> list[tuple[Node, Node]]:
        """The keys and values of a mapping, with `<<` merged in."""
        if node is None or is_empty(node):
            return []
        if not isinstance(node, MappingNode):
            self.fault(node, "expected a mapping of `key: value` lines")
            return []
        merged: dict[str, tuple[Node, Node]] = {}
        own: dict[str, tuple[Node, Node]] = {}
        for key, value in self._counted(node):
            name = self.text(key)
            if name == "<<":
                inherited = (pair for each in self.items(value) for pair in self.pairs(each))
                merged = {pair[0].value: pair for pair in inherited} | merged
            elif name in own:
                self.fault(key, f"`{name}` is given twice", "duplicate-key")
            else:
                own[name] = key, value
        return list((merged | own).values())

    def fields(self, node: Node | None, known: Collection[str]) -> dict[str, Node]:
        fields = {}
        for key, value in self.pairs(node):
            if self.one_of(key, known, "a key here"):
                fields[key.value] = value
        return fields

    def one_of(self, node: Node, known: Collection[str], what: str) -> str:
        name = self.text(node)
        if name in known:
            return name
        hint = did_you_mean(name, known) or f"; choose from {', '.join(known)}"
        self.fault(node, f"`{name}` is not {what}{hint}", "unknown-key")
        return ""

    def items(self, node: Node) -> list[Node]:
        """A list, for which one item may stand."""
        if isinstance(node, SequenceNode):
            return self._counted(node)
        return [] if is_empty(node) else [node]

    def text(self, node: Node) -> str:
        if isinstance(node, ScalarNode):
            return str(node.value)
        self.fault(node, "expected text; put it in quotes")
        return ""

    def texts(self, node: Node) -> list[str]:
        return [self.text(item) for item in self.items(node)]

    def shaped(self, node: Node, pattern: str, example: str) -> str:
        text = self.text(node)
        if not re.fullmatch(pattern, text):
            self.fault(node, f"cannot read `{text}`; write it like {example}")
        return text

    def flag(self, node: Node) -> bool:
        return self.shaped(node, "true|false", "`true` or `false`") == "true"

    def _counted(self, node: MappingNode | SequenceNode) -> list[Any]:
        self._entries += len(node.value)
        if self._entries > MAX_ENTRIES:
            message = f"aliases expand to more than {MAX_ENTRIES:,} entries"
            raise InputError(
                Finding(str(self.path), node.start_mark.line + 1, "too-large", message)
            )
        return list(node.value)


def is_empty(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.value and not node.style
