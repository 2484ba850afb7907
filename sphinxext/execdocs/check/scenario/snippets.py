"""What a scenario's Python blocks take from the checkout's packages."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ...plan import Step
from ..checkout.api import Api, Definition, api_of, names_bound_by
from ..checkout.packages import packages_in
from ..findings import BlockFinding
from .journey import Journey


class Snippet(NamedTuple):
    """Python code of a page, and the API of the checkout that holds the page."""

    step: Step
    offset: int
    nodes: list[ast.AST]  # in source order; none if the code does not parse
    api: Api

    def finding(self, node: ast.AST, message: str, *, sure: bool = True) -> BlockFinding:
        offset = self.offset + getattr(node, "lineno", 1) - 1
        return BlockFinding(offset, message, sure, step=self.step)


def snippets_of(journey: Journey) -> Iterator[Snippet]:
    """The scenario's Python code, unless the reader has another version of the checkout."""
    if not journey.home:
        return
    for step, block in journey.blocks.items():
        for python in block.python:
            api = api_of(packages_in(journey.home))
            nodes = ast.walk(python.tree) if python.tree and api.packages.stems else ()
            placed = (node for node in nodes if hasattr(node, "lineno"))
            yield Snippet(step, python.offset, sorted(placed, key=_position), api)


def _position(node: ast.AST) -> tuple[int, int]:
    """An assignment takes effect at its end."""
    prefix = "end_" if isinstance(node, ast.Assign) else ""
    return getattr(node, f"{prefix}lineno"), getattr(node, f"{prefix}col_offset")


def calls_into_checkout(journey: Journey) -> Iterator[tuple[Snippet, ast.Call, Definition]]:
    """Each call of a function, class or method that the checkout defines."""
    known: dict[str, Definition | None] = {}
    for snippet in snippets_of(journey):
        if not snippet.nodes:
            known.clear()  # It may bind any name.
        for node in snippet.nodes:
            known |= dict.fromkeys(names_bound_by(node))
            match node:
                case ast.Import() | ast.ImportFrom(level=0):
                    for alias, name in zip(node.names, names_bound_by(node), strict=True):
                        known[name] = _imported(node, alias, snippet.api)
                case ast.Assign([ast.Name(name)], ast.Call(function)):
                    made = _resolve(function, known, snippet.api)
                    if made and isinstance(made.node, ast.ClassDef) and snippet.api.signature(made):
                        known[name] = made._replace(is_instance=True)
                case ast.Call(function) if callee := _resolve(function, known, snippet.api):
                    yield snippet, node, callee


def _imported(node: ast.Import | ast.ImportFrom, alias: ast.alias, api: Api) -> Definition | None:
    if isinstance(node, ast.Import):
        stem = api.packages.stem_of(alias.name if alias.asname else alias.name.partition(".")[0])
        return Definition(stem) if stem else None
    stem = api.packages.stem_of(node.module or "")
    return api.member(Definition(stem), alias.name) if stem else None


def _resolve(node: ast.expr, known: dict[str, Definition | None], api: Api) -> Definition | None:
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    found = known.get(node.id) if isinstance(node, ast.Name) else None
    for name in reversed(names):
        found = api.member(found, name) if found else None
    return found
