"""A statement as bash groups it: pipelines joined by `&&` and `||`.

The grammar nests these wrongly around redirections and here-documents, so they are read flat.
"""

from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from .bash import ShellCode
from .commands import Command

_JOINING = {"list", "pipeline", "redirected_statement", "heredoc_redirect", "negated_command"}


class PipelinePart:
    """One command of a pipeline, its `body`, and its redirections."""

    def __init__(self, code: ShellCode, nodes: list[Node]) -> None:
        self.nodes, self.body = nodes, nodes[0]
        self.span = nodes[0].start_byte, nodes[-1].end_byte
        self.text = code.code[slice(*self.span)]
        is_simple = self.body.type == "command"
        self.command = code.command(self.body) if is_simple else Command([], [], [])
        # Where a simple command goes on after any assignments.
        self.name_start = (self.body.child_by_field_name("name") or self.body).start_byte

    @cached_property
    def redirections(self) -> list[Node]:
        inside = self.body.children if self.body.type == "command" else []
        return [n for n in [*inside, *self.nodes] if "redirect" in n.type or n.type[:2] == "<<"]

    def redirects(self, direction: bytes, descriptors: bytes) -> bool:
        """Whether it has `<` or `>`, alone or after one of these characters."""
        texts = (node.text or b"" for node in self.redirections)
        return any(text.lstrip(descriptors).startswith(direction) for text in texts)

    def word_at(self, start: int) -> Node:
        """The word of a simple command that begins there."""
        return next(node for node in self.body.children if node.start_byte == start)


class Pipeline(NamedTuple):
    """One member of a list. It may be a single command."""

    parts: list[PipelinePart]
    negation: Node | None  # the `!` before it
    operator: Node | None  # the `&&` or `||` after it
    span: tuple[int, int]
    text: str

    @property
    def has_fallback(self) -> bool:
        return self.operator is not None and self.operator.type == "||"


def read_list(code: ShellCode, statement: Node) -> tuple[list[Pipeline], list[Node]]:
    """The pipelines of a statement, and the bodies of its here-documents."""
    pipelines, bodies, negation = [], [], None
    groups: list[list[Node]] = [[]]
    pending = [None, statement]
    while pending:
        node = pending.pop()
        if node is None or node.type in {"&&", "||"}:
            if parts := [PipelinePart(code, nodes) for nodes in groups if nodes]:
                span = (negation or parts[0].body).start_byte, parts[-1].span[1]
                pipelines.append(Pipeline(parts, negation, node, span, code.code[slice(*span)]))
            groups, negation = [[]], None
        elif node.type in _JOINING:
            pending += reversed(node.children)
        elif node.type in {"|", "|&"}:
            groups.append([])
        elif node.type == "!":
            negation = node
        elif node.type in {"heredoc_body", "heredoc_end"}:
            bodies.append(node)
        elif node.type != "comment":
            groups[-1].append(node)
    return pipelines, bodies
