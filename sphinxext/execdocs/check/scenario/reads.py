"""Which of a command's words are paths that must be there, and what else it may make."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ...syntax.commands import SHELLS, Command
from ...syntax.docker import ENGINES
from ...syntax.grammar import Reading
from ..shell.invocations import is_interpreter
from ..shell.script import reading_of
from ..shell.tools import builds_an_image

_VIEWERS = {"cat", "less", "more", "head", "tail", "chmod"}
_EDITORS = {"vi", "vim", "nano", "emacs", "code"}
# These make no file but those that their words name.
_PLAIN = frozenset(
    "apt apt-get cd chmod conda cp curl deactivate dnf echo grep helm kubectl ln ls mkdir mv "
    "popd printf pushd pwd rm sed set tee touch wget which yum zypper".split()
)
_SOURCE = re.compile(r"\.(py|sh|ya?ml|toml|jinja2?)$|Dockerfile[\w.-]*$|requirements[\w/.-]*\.txt$")
_LAUNCHER = re.compile(r"python3?|torchrun|deepspeed|accelerate|torch\.distributed\.\w+")
_FILE_IN_FOLDER = re.compile(r"[\w./-]+/[\w.-]+\.[a-z]{2,5}")
_OUTPUT_OPTION = re.compile(r"-[oO]$|-.*(out|save|dest|log|result|dump|export|write|target)")


class Read(NamedTuple):
    """A path in a command's word."""

    word: int
    path: str
    use: str  # `enter`, `run`, `read`, or `name` if the program may as well write it


def reads_of(command: Command) -> list[Read]:
    """The paths that the command needs."""
    found: dict[int, Read] = {}
    for read in _reads(command):
        if read.path not in {"", "-"} and not re.search(r"[:\s=@]", read.path):
            found.setdefault(read.word, read)
    return list(found.values())


def may_make_anything(command: Command) -> bool:
    """Whether the command may leave files that its words do not name."""
    words, name = command.words, command.name
    if name in _PLAIN | _VIEWERS | _EDITORS:
        return name in {"cp", "mv", "ln"} and any(re.search(r"\*|/\.$", word) for word in words)
    if name in {".", "source"}:
        return not words[-1].endswith("activate")
    if "pip" in words[:3] or name.startswith("pip"):
        return bool({"wheel", "download"} & {*words})
    if name == "git":
        return bool({"apply", "am", "merge", "cherry-pick", "pull", "rebase"} & {*words})
    if name in ENGINES:
        return not {"pull", "build", "images", "ps", "login", "tag", "push"} & {*words[1:3]}
    return "venv" not in words[1:3]


def is_source(path: str) -> bool:
    """Whether this is a kind of file that people write, and that programs seldom do."""
    return bool(_SOURCE.search(path))


def _reads(command: Command) -> Iterator[Read]:
    words = command.words
    if re.search(r"^[.~$/].*/|^\./|/.*\.(sh|py)$", words[0]):
        yield Read(0, words[0], "run")
    yield from _operands_read(command)
    launchers = [n for n, word in enumerate(words) if _LAUNCHER.fullmatch(word)]
    if launchers and command.name not in {*_PLAIN, *ENGINES, "pip", "ssh"}:
        scripts = (n for n in range(launchers[0], len(words)) if words[n].endswith(".py"))
        yield from (
            Read(n, words[n], "run")
            for n in islice(scripts, 1)
            if "-m" not in words[launchers[-1] : n]
        )
    if reading := reading_of(command):
        yield from () if reading.sure_findings else _by_grammar(command, reading)
    elif command.name not in _PLAIN:
        for index, word in enumerate(words[1:], 1):
            option, _, path = word.rpartition("=")
            if (is_source(path) or _FILE_IN_FOLDER.fullmatch(path)) and not _OUTPUT_OPTION.match(
                option or words[index - 1]
            ):
                yield Read(index, path, "name")


def _operands_read(command: Command) -> list[Read]:
    name, words = command.name, command.words
    operands = [(n, word) for n, word in enumerate(words) if n and not word.startswith(("-", "+"))]
    if name in {"cd", "pushd"}:
        return [Read(n, word, "enter") for n, word in operands[:1]]
    if name in {*SHELLS, ".", "source"} or is_interpreter(name):
        return [
            Read(n, word, "run")
            for n, word in operands[:1]
            if all(re.fullmatch("-[euxvBO]+", option) for option in words[1:n])
            and word not in {"activate", "deactivate"}
        ]
    if name in _VIEWERS:
        return [Read(n, word, "read") for n, word in operands if re.search(r"[/.]\D", word)]
    if name in {"cp", "mv"} and not {"-t", "--target-directory"} & {*words}:
        return [Read(n, word, "read") for n, word in operands[:-1]]
    return [Read(n, word, "name") for n, word in operands if name in _EDITORS]


def _by_grammar(command: Command, reading: Reading) -> Iterator[Read]:
    builds = builds_an_image(command)
    if builds and any("://" in word.partition("=")[0] for word in command.words):
        return  # Its files are those of the address.
    for given in reading.given:
        names, value = given.parameter.names, given.value
        is_operand = reading.understood and not given.parameter.name.startswith("-")
        if given.parameter.reads(value) or (builds and (is_operand or "--file" in names)):
            yield Read(given.index, value, "read")
        elif "--editable" in names or (
            is_operand and reading.verbs[-1:] in {("install",), ("upgrade",)} and value[:1] == "."
        ):
            yield Read(given.index, value.partition("[")[0], "read")
