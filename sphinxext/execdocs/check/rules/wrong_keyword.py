"""A Python block calls a function or class of the project's package with a keyword that it does
not take, or without an argument that it requires.
"""

import ast

from ...plan.findings import did_you_mean
from ..checkout.modules import Definition, Function, Modules, Names, Value, names_bound
from ..findings import BlockFinding, Findings
from ..scenario.journey import Journey

_KEEP_THE_SIGNATURE = {"staticmethod", "classmethod", "abstractmethod"}
_Parameters = dict[str, bool]  # in order, and whether each is required; `**` takes any keyword


def check_scenario(journey: Journey) -> Findings:
    names: Names = {}
    for modules, step, python in journey.python():
        # Code that does not parse may bind any name.
        names = {} if python.error else {**names, **names_bound(python.nodes)}
        for call in (node for node in python.nodes if isinstance(node, ast.Call)):
            if (takes := _parameters(modules, modules.resolve(call.func, "", names))) is None:
                continue
            name, given = ast.unparse(call.func), {each.arg: each for each in call.keywords}
            unknown = [key for key in given if key and key not in takes and "**" not in takes]
            for key in unknown:
                message = f"`{key}` is not a keyword of `{name}`{did_you_mean(key, takes)}"
                yield BlockFinding(python.offset + given[key].lineno - 1, message, step=step)
            missing = [key for key in [*takes][len(call.args) :] if takes[key] and key not in given]
            is_starred = None in given or any(isinstance(each, ast.Starred) for each in call.args)
            if missing and not unknown and not is_starred:
                # `...` or a comment may stand for the arguments that a page leaves out.
                lines = python.text.split("\n")[call.lineno - 1 : call.end_lineno]
                sure = not any("..." in line or line.lstrip().startswith("#") for line in lines)
                message = f"`{name}` requires `{'`, `'.join(missing)}`"
                yield BlockFinding(python.offset + call.lineno - 1, message, sure, step=step)


def _parameters(modules: Modules, callee: Value) -> _Parameters | None:
    """What a call has to match, if the source settles that."""
    match callee:
        case Definition(""):
            return None  # The page itself defines it.
        case Definition(_, node, is_bound) if isinstance(node, Function):
            is_plain = {*map(ast.unparse, node.decorator_list)} <= _KEEP_THE_SIGNATURE
            return _of_function(node.args, is_bound) if is_plain else None
        case Definition(_, ast.ClassDef(keywords=[]) as node, False):
            methods = {each.name for each in node.body if isinstance(each, Function)}
            if node.decorator_list or "__new__" in methods:
                return None if {"__init__", "__new__"} & methods else _of_dataclass(modules, callee)
            init = modules.member(callee._replace(is_bound=True), "__init__")
            return _parameters(modules, init if "__init__" in methods else modules.base_of(callee))
    return None


def _of_function(spec: ast.arguments, is_bound: bool) -> _Parameters:
    positional = [each.arg for each in spec.posonlyargs + spec.args]
    required = positional[: len(positional) - len(spec.defaults)]
    takes = {name: name in required for name in (positional[1:] if is_bound else positional)}
    named = zip(spec.kwonlyargs, spec.kw_defaults, strict=True)
    takes |= {each.arg: not default for each, default in named}
    return takes | ({"**": False} if spec.kwarg else {})


def _of_dataclass(modules: Modules, dataclass: Definition | None) -> _Parameters | None:
    match dataclass:
        case Definition(stem, ast.ClassDef(bases=bases, body=body, decorator_list=[decorator])):
            inherited = _of_dataclass(modules, modules.base_of(dataclass)) if bases else {}
            is_dataclass = modules.resolve(decorator, stem) == "dataclasses.dataclass"
            if is_dataclass and inherited is not None:
                fields = (each for each in body if isinstance(each, ast.AnnAssign))
                return inherited | {
                    ast.unparse(each.target): not each.value
                    for each in fields
                    if not any(mark in ast.unparse(each) for mark in ("ClassVar", "KW_ONLY"))
                }
    return None
