"""A Python block imports a module or a name that the project's package does not have."""

import ast
import posixpath
from collections.abc import Iterator

from ...plan.findings import did_you_mean
from ..checkout.modules import Modules
from ..findings import BlockFinding, Findings
from ..scenario.journey import Journey
from ..script import is_the_readers


def check_scenario(journey: Journey) -> Findings:
    for modules, step, python in journey.python():
        # An import in a `try` is allowed to fail.
        tried = {each for node in python.nodes if isinstance(node, ast.Try) for each in node.body}
        for node in (node for node in python.nodes if node not in tried):
            for line, name, message in _missing(modules, node):
                offset = python.offset + line - 1
                yield BlockFinding(offset, message, not is_the_readers(name), step=step)


def _missing(modules: Modules, node: ast.AST) -> Iterator[tuple[int, str, str]]:
    """The line, the name and the message for each thing that an import does not find."""
    if not isinstance(node, ast.Import | ast.ImportFrom) or getattr(node, "level", False):
        return
    source = getattr(node, "module", None)
    for alias in node.names:
        module, name = source or alias.name, alias.name
        if not (stem := modules.stem_of(module)):
            continue
        if absent := modules.first_missing(stem):
            yield node.lineno, posixpath.basename(absent), f"the project has no module `{module}`"
        elif source and name != "*" and modules.lacks(stem, name):
            hint = did_you_mean(name, sorted(modules.names_in(stem)))
            yield alias.lineno, name, f"`{name}` is not in `{module}`{hint}"
