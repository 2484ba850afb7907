"""The grammar of a checkout's own program, or None if its source does not settle that."""

import re
from functools import cache

from ...syntax.grammar import Grammar
from .argparse_reader import read_parser
from .filetree import FileTree
from .modules import Modules, modules_in

_FUNCTION_OR_COMMENT = re.compile(r"(?m)^[\w ]+\(\)\s*\{(.*\}$|.*(\n(?!\}).*)*\n\})|^\s*#.*")
_GETOPTS = re.compile(r"""(?m)^while getopts ["']?([A-Za-z\d:]+)["']? \w+ *(?:;|$)""")


@cache
def grammar_of_file(tree: FileTree, file: str) -> Grammar | None:
    """The grammar of a script, or of a module that `python -m` runs."""
    if not file.endswith(".py"):
        return _getopts(tree.text_of(file))
    parser = read_parser(modules_in(tree), file.removesuffix(".py"))
    return Grammar(parser.data()) if parser else None


@cache
def grammar_of_script(modules: Modules, name: str) -> Grammar | None:
    """The grammar of a console script."""
    module, _, function = modules.scripts[name].partition(":")
    stem = modules.stem_of(module.strip(), "")
    parser = read_parser(modules, stem, function.strip()) if stem and function else None
    return Grammar(parser.data()) if parser else None


def _getopts(text: str) -> Grammar | None:
    """The options of a shell script that starts by giving all its arguments to `getopts`."""
    if not (loop := _GETOPTS.search(text)) or text.count("getopts ") > 1:
        return None
    above = _FUNCTION_OR_COMMENT.sub("", text[: loop.start()])
    if any(use in above for use in ("$1", "${1", "$@", "${@", "$*", "shift")):
        return None
    options = [{"names": ["-h", "--help"], "type": "switch"}]  # Any script then prints its usage.
    for letter in loop[1].replace(":", ""):
        kind = "text" if f"{letter}:" in loop[1] else "switch"
        options.append({"names": [f"-{letter}"], "type": kind})
    arguments = [{"names": ["words"], "type": "rest"}]
    return Grammar({"exact": True, "options": options, "arguments": arguments})
