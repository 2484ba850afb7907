"""The bash parse tree."""

from collections.abc import Iterator

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_PARSER = Parser(Language(tree_sitter_bash.language()))


def parse(code: str) -> Node:
    return _PARSER.parse(code.encode(errors="replace")).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def walk(root: Node) -> Iterator[Node]:
    """Every node in source order, without recursion: a block may nest without limit."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))
