"""Commands that ask a repository's file for something that it does not have."""

import ast
import posixpath
import re
from collections.abc import Iterator
from functools import cache

from ...plan.findings import did_you_mean
from ...syntax.commands import SHELLS
from ...typos import typo_of
from ..filetree import FileTree
from ..python import parse_quietly
from ..shell.script import node_of, shorten
from .absences import Absence
from .call import Invocation, PlacedFault

_SETS_VARIABLES = re.compile(r"(.*[_.-])?(set_?)?(env|envs|vars|environment)\.sh|activate|\.bashrc")
_BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


def is_named_for_sourcing(path: str) -> bool:
    """Whether a script's name says that it only sets variables. `setup_env.sh` may well install."""
    name = posixpath.basename(path)
    does_work = re.search(
        r"setup|install|create|build|prep|check|init|make|clean|collect|print|config", name
    )
    return name == "setup-env.sh" or bool(_SETS_VARIABLES.fullmatch(name) and not does_work)


def unsourced(call: Invocation, index: int, text: str) -> Iterator[PlacedFault]:
    """A script that is there to set variables, run in a shell of its own. `text` may be empty."""
    command, path = call.command, call.command.words[index]
    is_run = index == 0 or command.name in SHELLS
    parent = node_of(command).parent
    is_alone = index == len(command.words) - 1 and parent and parent.type in {"program", "list"}
    if not (is_run and is_alone) or "sudo" in command.wrappers:
        return
    if text:
        lines = [
            line for line in re.findall(r"(?m)^\s*([^#\s].*)", text) if not line.startswith("set ")
        ]
        only_sets = all(
            re.match(r"(export +)?\w+=|export |unset |echo [^>|]*$", line) for line in lines
        )
        is_named_so = _SETS_VARIABLES.fullmatch(posixpath.basename(path))
        does_work = re.search(
            r"\b(install|docker|python[\d.]*|make|mkdir|wget|curl|exec|tee) |>", text
        )
        is_for_sourcing = "export " in text and bool(only_sets or (is_named_so and not does_work))
    else:
        is_for_sourcing = is_named_for_sourcing(path)
    if is_for_sourcing:
        message = f"what `{shorten(path)}` sets is lost when it ends; write `. {shorten(path)}`"
        yield call.fault(index, "not-sourced", message)


def unknown_options(call: Invocation, index: int, path: str, text: str) -> Iterator[PlacedFault]:
    """Options after the word at `index` that the Python script, whose code is `text`, lacks."""
    declared = sorted(set(re.findall(r"""["'](--[A-Za-z][\w-]*)["']""", text)))
    if re.search(r"\b(Fire|typer\.run|HfArgumentParser)\(", text):  # They go by Python's names.
        declared += (f"--{name}" for name in re.findall(r"(\w+) *(?:: *\w|=)", text))
    for number, word in enumerate(call.command.words[index + 1 :], index + 1):
        name = word.partition("=")[0]
        if word == "--" or not declared:
            return
        if not re.fullmatch(r"--[A-Za-z][\w-]*", name) or name == "--help":
            continue
        if any(each.startswith((name, name.replace("--no-", "--"))) for each in declared):
            continue  # argparse takes the start of a name
        meant = typo_of(name, declared)
        is_respelt = meant and meant.replace("_", "-") == name.replace("_", "-")
        if (meant and not is_respelt and len(name) > 6) or _declares_all(text):
            hint = f"; did you mean `{meant}`?" if meant else did_you_mean(name, declared)
            yield call.fault(number, "unknown-option", f"`{path}` has no option `{name}`{hint}")
            return


@cache
def _declares_all(text: str) -> bool:
    """Whether the script makes an argparse parser that no other code can add to."""
    try:
        nodes = list(ast.walk(parse_quietly(text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    methods = [(call.func.attr, call) for call in calls if isinstance(call.func, ast.Attribute)]
    holders = {
        ast.unparse(call.func).rpartition(".")[0]
        for name, call in methods
        if name in {"add_argument", "parse_args"}
    }
    handed_on = {
        ast.unparse(each)
        for call in calls
        for each in [*call.args, *(k.value for k in call.keywords)]
        if isinstance(each, ast.Name | ast.Attribute)
    }
    return (
        bool(re.search(r"= *(argparse\.)?ArgumentParser\(", text))
        and ".parse_args()" in text
        and not re.search(
            r"parse_known_args|add_subparsers|parents *=|REMAINDER|sys\.argv|return \w*parser\b",
            text,
        )
        and not holders & handed_on
        and all(
            isinstance(each, ast.Constant)
            for name, call in methods
            if name == "add_argument"
            for each in call.args
        )
    )


def unknown_extras(
    call: Invocation, index: int, tree: FileTree, folder: str
) -> Iterator[PlacedFault]:
    """Extras, as in `pip install .[dev]`, of which the project's build files say nothing."""
    extras = re.search(r"\[([\w, -]+)\]$", call.command.words[index])
    if not extras:
        return
    files = [posixpath.join(folder, name) for name in _BUILD_FILES]
    text = "".join(map(tree.text_of, filter(tree.has, files))).lower().replace("_", "-")
    # A build script may work its extras out, from the names of files for one.
    if not text or re.search(r"extras-require *= *[^{\s]|dynamic *=.*optional-dep", text):
        return
    for extra in re.findall(r"[\w-]+", extras[1]):
        if not re.search(rf"(?<![\w-]){extra.lower().replace('_', '-')}(?![\w-])", text):
            yield call.fault(index, "bad-value", f"the project has no extra called `{extra}`")


def unknown_targets(call: Invocation, tree: FileTree, folder: str) -> Iterator[PlacedFault]:
    """Targets that the folder's makefile never mentions, if it has no other source of them."""
    words, path = call.command.words, posixpath.join(folder, "Makefile")
    if any(re.match(r"-[Cf]|--(dir|file|makefile)", word) for word in words) or not tree.has(path):
        return
    text = tree.text_of(path)
    if not text or re.search(
        r"(?m)^(-?include |[^\s:=#]*(%|\$)[^:=\n]*:(?!=)|\.DEFAULT:)|\$\(eval", text
    ):
        return
    for index, word in enumerate(words[1:], 1):
        is_target = re.fullmatch(r"[a-z][\w-]*", word)
        if is_target and not re.search(rf"(?<![\w-]){word}(?![\w-])", text):
            hint = did_you_mean(word, re.findall(r"(?m)^([\w-]+):", text))
            yield call.fault(index, "unknown-subcommand", f"`{path}` has no target `{word}`{hint}")


def module_faults(call: Invocation, tree: FileTree) -> Iterator[PlacedFault]:
    """Faults in `python -m a.b.c`, where the repository has the package `a`."""
    module = call.command.words[2]
    if not re.fullmatch(r"\w+(\.\w+)+", module):
        return
    for top in ("", "src", "python"):
        path = posixpath.join(top, *module.split("."))
        package = posixpath.join(top, module.partition(".")[0])
        if "__init__.py" not in tree.names_in(package):
            continue
        if tree.has(f"{path}.py"):
            yield from unknown_options(call, 2, f"{path}.py", tree.text_of(f"{path}.py"))
        elif not tree.has(path) and not tree.ignores(f"{path}.py"):
            yield call.fault(2, "missing-path", Absence(tree, "", f"{path}.py").message())
        return
