"""The packaged grammars. `make grammars` writes them, from the real tools."""

from __future__ import annotations

import os
import re
from functools import cache

from .model import Grammar
from .reading import Reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Sequence

FOLDER = os.path.join(os.path.dirname(__file__), "packaged")  # noqa: PTH118, PTH120
# Launchers start a page's own program, so only the static check has them. None has a stand-in.
LAUNCHERS = f"{FOLDER}/launchers"
# Other names of a tool, and the words that they stand for.
ALIASES = {"docker-compose": "docker compose", "pip3": "pip", "uvx": "uv tool run", "yum": "dnf"}
MODULES = ("pip", "venv")  # those that `python3 -m` starts
_LAUNCHER_MODULES = dict.fromkeys(["torch.distributed.run", "torch.distributed.launch"], "torchrun")


@cache
def programs() -> frozenset[str]:
    """The name of every program that has a packaged grammar, but for launchers."""
    return _names_in(FOLDER) - {"venv"} | frozenset(ALIASES)


@cache
def launchers() -> frozenset[str]:
    """The name of every launcher that has a packaged grammar."""
    return _names_in(LAUNCHERS)


def _names_in(folder: str) -> frozenset[str]:
    files = os.listdir(folder)  # noqa: PTH208
    return frozenset(name.removesuffix(".json") for name in files if name.endswith(".json"))


@cache
def grammar_of(program: str) -> Grammar | None:
    """The packaged grammar of a program or module, if there is one."""
    name = "pip" if program.startswith("pip3.") else program
    folder = FOLDER if name in programs() or name in MODULES else LAUNCHERS
    if folder == LAUNCHERS and name not in launchers():
        return None
    import json

    tool, *verbs = ALIASES.get(name, name).split()
    with open(f"{folder}/{tool}.json", encoding="utf-8") as file:  # noqa: PTH123
        grammar = Grammar(json.load(file))
    for verb in verbs:
        grammar = grammar.command(verb)
    return grammar


def read_command_line(words: Sequence[str], opaque: Container[int] = ()) -> Reading | None:
    """Read a program's name and arguments, with quotes removed. None if the program is not known.

    `opaque` are the indexes of words whose text is not known until they run.
    """
    name, start = "".join(words[:1]), 1
    if re.fullmatch(r"(/usr(/local)?)?/s?bin/[^/]+|/opt/rocm[^/]*/bin/[^/]+", name):
        name = name.rpartition("/")[2]
    if re.fullmatch(r"(.*/)?python[\d.]*", name) and len(words) > 2 and words[1] == "-m":
        name, start = words[2] if words[2] in MODULES else _LAUNCHER_MODULES.get(words[2], ""), 3
    elif name not in programs() and name in MODULES:
        return None
    grammar = grammar_of(name)
    return Reading(grammar, words, start, opaque) if grammar else None
