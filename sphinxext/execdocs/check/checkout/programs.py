"""The grammar of a checkout's own program, or None if its source does not settle that."""

import ast
import posixpath
import re
from contextlib import suppress
from functools import cache

from ...syntax.grammar import Grammar
from .filetree import FileTree
from .packages import Packages, packages_in
from .parsers import LIBRARIES, ArgumentParser, ClickCommand, Level, ParsedError
from .tracing import Arguments, ModuleValue, Tracer, UnsettledError, Value

_FUNCTION_OR_COMMENT = re.compile(r"(?m)^[\w ]+\(\)\s*\{(.*\}$|.*(\n(?!\}).*)*\n\})|^\s*#.*")
_GETOPTS = re.compile(r"""(?m)^([ \t]*)while getopts ["']?([A-Za-z\d:]+)["']? \w+ *(?:;|$)""")


@cache
def grammar_of_file(tree: FileTree, file: str) -> Grammar | None:
    """The grammar of a script, or of a module that `python -m` runs."""
    text = tree.text_of(file)
    if file.endswith(".py") or "python" in text.partition("\n")[0]:
        return _trace(packages_in(tree), file, "")
    return _getopts(text)


@cache
def grammar_of_script(packages: Packages, name: str) -> Grammar | None:
    """The grammar of a console script."""
    module, _, function = packages.scripts[name].partition(":")
    stem = packages.stem_of(module.strip(), "")
    file = packages.file_of(stem) if stem else None
    return _trace(packages, file, function.strip()) if file and function else None


def _trace(packages: Packages, file: str, function: str) -> Grammar | None:
    tracer = Tracer(packages, [posixpath.dirname(file), ""], LIBRARIES)
    with suppress(UnsettledError, RecursionError):
        try:
            tracer.load(file, "" if function else "__main__")
            entry: Value = ModuleValue(tracer, file.removesuffix(".py").removesuffix("/__init__"))
            for name in function.split("."):
                entry = entry.attribute(name) if entry else None
            if entry:
                entry.call(Arguments([], {}))
        except ParsedError as parsed:
            return _finish(tracer, parsed.parser, file)
    return None


def _finish(tracer: Tracer, parser: Level, file: str) -> Grammar | None:
    """Allow for code that adds to the parser, and that the tracer did not come by."""
    tree = tracer.packages.tree
    if any(level.is_shared for level in [parser, *parser.commands.values()]):
        # A module may import a parser and add to it, as `@cli.command()` does.
        tops = (top for top in tracer.packages.stems.values() if file.startswith(f"{top}/"))
        for other in tree.files_below(next(tops, posixpath.dirname(file))):
            text = tree.text_of(other) if other.endswith(".py") else ""
            if any(f".{method}(" in text for method in parser.ADDING):
                with suppress(ParsedError):  # It is a script with a parser of its own.
                    tracer.load(other)
    for function, scope in list(tracer.not_run.items()):
        for owner in _added_to(function):
            if isinstance(value := tracer.evaluate(owner, scope), Level):
                value.lose()
    if isinstance(parser, ClickCommand) and parser.is_typer and not parser.has_callback:
        inner, *others = {*parser.commands.values()} or [parser]
        if not (others or inner.commands or parser.is_open):
            parser = inner  # Typer makes a lone command the program itself.
    return Grammar(parser.data() | {"exact": True})


@cache
def _added_to(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.expr]:
    """The names from outside a function to which it adds options or subcommands."""
    nodes = [node for part in [function.args, *function.body] for node in ast.walk(part)]
    own = {each.arg for each in nodes if isinstance(each, ast.arg)}
    methods = {*ArgumentParser.ADDING, *ClickCommand.ADDING, "group", "callback"}
    owners = (
        each.value for each in nodes if isinstance(each, ast.Attribute) and each.attr in methods
    )
    return [each for each in owners if (name := ast.unparse(each)) not in own and "(" not in name]


def _getopts(text: str) -> Grammar | None:
    """The options of a shell script that starts by giving all its arguments to `getopts`."""
    loop = _GETOPTS.search(text)
    if not loop or text.count("getopts ") > 1:
        return None
    above = _FUNCTION_OR_COMMENT.sub("", text[: loop.start()])
    is_in_main = text.rstrip().endswith('"$@"')
    if re.search(r"\$\{?[1@*]|\bshift\b", above) or (loop[1] and not is_in_main):
        return None
    options = [
        {"names": [f"-{letter}"], "type": "text" if colon else "switch"}
        for letter, colon in re.findall(r"(\w)(:?)", loop[2])
    ]
    help_ = {"names": ["-h", "--help"], "type": "switch"}  # Any script then prints its usage.
    arguments = [{"names": ["words"], "type": "rest"}]
    return Grammar({"exact": True, "options": [help_, *options], "arguments": arguments})
