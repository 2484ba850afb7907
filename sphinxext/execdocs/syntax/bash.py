"""The bash parse tree."""

from collections.abc import Iterator

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_PARSER = Parser(Language(tree_sitter_bash.language()))


def parse(code: str) -> Node:
    return _PARSER.parse(code.encode(errors="replace")).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def words_of(command: Node) -> list[str]:
    """A command's words, less outer quotes. The grammar cuts `$a/$b/c` in two; this joins it."""
    words: list[str] = []
    end = -1
    for child in command.children:
        words.append((words.pop() if child.start_byte == end else "") + text_of(child))
        end = child.end_byte
    return [word.strip("'\"") for word in words]


def walk(root: Node) -> Iterator[Node]:
    """Every node in source order, without recursion: a block may nest without limit."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))
