"""Read the parsers of tools from their source text. Nothing is imported or run."""

import ast
import re
from collections.abc import Iterator

from .helps import ANY_WORDS
from .workbench import Level

_HELP = {"names": ["-h", "--help"], "type": "switch"}
# `check_env` is torchrun's own `store_true`.
_SWITCHES = {"store_true", "store_false", "count", "version", "check_env"}


def _calls(node: ast.AST) -> Iterator[tuple[str, ast.Call]]:
    for each in ast.walk(node):
        if isinstance(each, ast.Call) and isinstance(each.func, ast.Attribute):
            yield each.func.attr, each


def _constants(call: ast.Call) -> Level:
    named = {each.arg: each.value for each in call.keywords}
    return {
        str(key): value.value for key, value in named.items() if isinstance(value, ast.Constant)
    }


def _options(node: ast.AST, helpers: dict[str, ast.FunctionDef]) -> Iterator[Level]:
    """Every option that the code may add, on whatever hardware, itself or through a helper."""
    for method, call in _calls(node):
        if method in helpers and method.startswith("_add_"):
            yield from _options(helpers[method], helpers)
        names = [each.value for each in call.args if isinstance(each, ast.Constant)]
        if method == "add_argument" and names and str(names[0]).startswith("-"):
            keys = _constants(call)
            actions = [ast.unparse(each.value) for each in call.keywords if each.arg == "action"]
            switch = any(action.strip("'") in _SWITCHES for action in actions)
            yield {
                "names": sorted(map(str, names), key=len),
                "type": "switch" if switch else "text",
                "many": keys.get("nargs") not in {None, 1, "?"},
                "bare": keys.get("nargs") in {"?", "*"},
            }


def argparse_calls(source: str) -> Level:
    """A program with one parser."""
    return {"options": [_HELP, *_options(ast.parse(source), {})]}


def argparse_methods(source: str) -> Level:
    """A parser that has one method for each subcommand."""
    nodes = ast.walk(ast.parse(source))
    methods = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
    commands: Level = {}
    for method in methods.values():
        for call in (call for name, call in _calls(method) if name == "add_parser"):
            verb = ast.literal_eval(call.args[0])
            commands[verb] = {"options": list(_options(method, methods))}
            for aliases in (each.value for each in call.keywords if each.arg == "aliases"):
                commands |= dict.fromkeys(ast.literal_eval(aliases), verb)
    return {"options": [_HELP | {"anywhere": True}], "commands": commands}


def validation_suite(source: str) -> Level:
    """The table in rvscli.cpp: an `optbase` for each option, then a line for each spelling."""
    options = []
    source = re.sub(r"(?m)^\s*//.*", "", source)
    for kinds, lines in re.findall(r"<optbase>\((.*?)\);((?:\s*grammar\.insert.*)+)", source):
        if names := re.findall(r'gpair\("(-[\w-]+)"', lines):
            takes_value = "value" in kinds.lower()
            option = {"names": names, "type": "text" if takes_value else "switch"}
            options.append(option | {"bare": "optional" in kinds.lower()})
    return {"options": options, "arguments": ANY_WORDS}


def program_options(source: str) -> Level:
    """A table in the manner of Boost: `("sizem,m", value<int64_t>(&arg.M), "...")`."""
    options = []
    entries = r'(?m)^ +\("([\w,]+)",\s*(?:value<(\w[\w:]*)>)?'
    for names, kind in re.findall(entries, source.partition("add_options()")[2]):
        spellings = [f"-{name}" if len(name) == 1 else f"--{name}" for name in names.split(",")]
        value = "int" if re.search(r"int|size_t", kind) else "text" if kind else "switch"
        options.append({"names": sorted(spellings, key=len), "type": value})
    return {"options": options}
