"""A statement as bash groups it: pipelines joined by `&&` and `||`.

The grammar nests these wrongly around redirections and here-documents, so they are read flat.
"""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

_JOINING = {"list", "pipeline", "redirected_statement", "heredoc_redirect", "negated_command"}
_BODY = {"heredoc_body", "heredoc_end"}


class PipelinePart(NamedTuple):
    """One command of a pipeline, and its redirections."""

    nodes: list[Node]

    @property
    def body(self) -> Node:
        return self.nodes[0]

    @property
    def start(self) -> int:
        return self.nodes[0].start_byte

    @property
    def end(self) -> int:
        return self.nodes[-1].end_byte

    @property
    def name_start(self) -> int:
        """Where a simple command goes on after any assignments."""
        return (self.body.child_by_field_name("name") or self.body).start_byte

    def word_at(self, start: int) -> Node:
        """The word of a simple command that begins there."""
        return next(node for node in self.body.children if node.start_byte == start)

    @property
    def redirections(self) -> list[Node]:
        inside = self.body.children if self.body.type == "command" else []
        return [n for n in [*inside, *self.nodes] if "redirect" in n.type or n.type[:2] == "<<"]

    @property
    def has_own_input(self) -> bool:
        return any((node.text or b"").lstrip(b"0").startswith(b"<") for node in self.redirections)

    @property
    def has_own_output(self) -> bool:
        return any((node.text or b"").lstrip(b"1&").startswith(b">") for node in self.redirections)


class Pipeline(NamedTuple):
    """One member of a list. It may be a single command."""

    parts: list[PipelinePart]
    operator: Node | None  # the `&&` or `||` after it
    negation: Node | None  # the `!` before it

    @property
    def start(self) -> int:
        return self.negation.start_byte if self.negation else self.parts[0].start

    @property
    def end(self) -> int:
        return self.parts[-1].end


def read_list(statement: Node) -> tuple[list[Pipeline], list[Node]]:
    """The pipelines of a statement, and the bodies of its here-documents."""
    pipelines, bodies = [], []
    parts, negation = [PipelinePart([])], None
    for node in _flat(statement):
        if node.type in {"&&", "||"}:
            pipelines.append(Pipeline(parts, node, negation))
            parts, negation = [PipelinePart([])], None
        elif node.type in {"|", "|&"}:
            parts.append(PipelinePart([]))
        elif node.type == "!":
            negation = node
        elif node.type in _BODY:
            bodies.append(node)
        elif node.type != "comment":
            parts[-1].nodes.append(node)
    return [*pipelines, Pipeline(parts, None, negation)], bodies


def _flat(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type in _JOINING:
            pending.extend(reversed(node.children))
        else:
            yield node
