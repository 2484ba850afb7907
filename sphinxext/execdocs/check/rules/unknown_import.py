"""A Python block imports a module or a name that the project's package does not have."""

import ast
import posixpath

from ...plan.findings import did_you_mean
from ..findings import Findings
from ..scenario.invocation import is_the_readers
from ..scenario.journey import Journey
from ..scenario.snippets import Snippet, snippets_of


def check_scenario(journey: Journey) -> Findings:
    for snippet in snippets_of(journey):
        # An import in a `try` is allowed to fail.
        tried = {each for node in snippet.nodes if isinstance(node, ast.Try) for each in node.body}
        for node in snippet.nodes:
            if isinstance(node, ast.Import) and node not in tried:
                for alias in node.names:
                    yield from _missing(snippet, node, alias.name, [])
            elif isinstance(node, ast.ImportFrom) and not node.level and node not in tried:
                yield from _missing(snippet, node, node.module or "", node.names)


def _missing(snippet: Snippet, node: ast.AST, module: str, aliases: list[ast.alias]) -> Findings:
    api = snippet.api
    if not (stem := api.packages.stem_of(module)):
        return
    if absent := api.first_missing(stem):
        folder, name = posixpath.split(absent)
        known = (each.removesuffix(".py") for each in api.packages.tree.names_in(folder))
        message = f"the project has no module `{module}`{did_you_mean(name, known)}"
        yield snippet.finding(node, message, sure=not is_the_readers(name))
        return
    for alias in aliases:
        if alias.name != "*" and api.lacks(stem, alias.name):
            hint = did_you_mean(alias.name, sorted(api.names_in(stem) or ()))
            message = f"`{alias.name}` is not in `{module}`{hint}"
            yield snippet.finding(alias, message, sure=not is_the_readers(alias.name))
