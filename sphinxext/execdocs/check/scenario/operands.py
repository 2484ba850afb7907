"""What a command starts, which paths it needs, and which it may make."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...syntax.commands import SHELLS, Command
from ...syntax.docker import ENGINES
from ...syntax.grammar import Reading, launchers
from ..script import reading_of

_VIEWERS = {"cat", "less", "more", "head", "tail", "chmod"}
_MAKE_NOTHING = {"cd", "chmod", "echo", "grep", "ls", "popd", "printf", "pushd", "pwd", "rm", "sed"}
_MAKE_WHAT_THEY_NAME = {"apt", "apt-get", "conda", "curl", "mkdir", "tee", "touch", "wget"}
_PLAIN = _MAKE_NOTHING | _MAKE_WHAT_THEY_NAME | _VIEWERS
_RUNNERS = {"mpirun", "mpiexec", "srun", "poetry", "pdm", "nsys", "rocprof", "rocprofv3"}
_OUTPUT_OPTION = re.compile(r"-[oO]$|-.*(out|save|dest|log|result|dump|export|write|target)")
CODE_FILE = re.compile(r".*(\.(py|sh|jinja2?)|Dockerfile[\w.-]*|requirements[\w/.-]*\.txt)$")
SETTINGS = (".yaml", ".yml", ".toml")


class Started(NamedTuple):
    """The program that gets a command's last words, past any interpreter or launcher."""

    word: int
    kind: Literal["file", "module", "name", "unknown"]


class Operand(NamedTuple):
    """A path in a command's word."""

    word: int
    path: str
    use: Literal["enter", "run", "module", "read", "name"]  # `name`: it may be written instead


def is_python(name: str) -> bool:
    """Whether a program's name is that of the Python interpreter."""
    return name.rstrip("0123456789.") == "python"


def started_by(command: Command, start: int = 0) -> Started:
    """The script, module or program that the words from `start` on run."""
    inner, unknown = command._replace(words=command.words[start:]), Started(start, "unknown")
    name, words, reading = inner.name, inner.words, reading_of(inner)
    if reading and (scripts := reading.find("script")):
        found = Started(start + scripts[0].index, "module" if reading.has("--module") else "file")
        return found if reading.understood and not reading.has("--no_python") else unknown
    if reading and (name, *reading.verbs) == ("uv", "run") and (given := reading.find("command")):
        is_elsewhere = reading.has("--module", "--directory", "--project")
        return unknown if is_elsewhere else started_by(command, start + given[0].index)
    if name in _RUNNERS and ":" not in words:  # mpirun starts a program on each side of a `:`.
        later = (n for n, word in enumerate(words) if is_python(word) or word in launchers())
        return next((started_by(command, start + n) for n in later), unknown)
    if is_python(name) or name in {*SHELLS, ".", "source"}:
        index = next((n for n, w in enumerate(words) if n and not re.fullmatch("-[euxvBO]+", w)), 0)
        if words[index] == "-m" and words[index + 1 :]:
            return Started(start + index + 1, "module")
        return Started(start + index, "file") if index and words[index][:1] != "-" else unknown
    is_file = words[0].startswith((".", "~", "$")) or words[0].endswith((".sh", ".py"))
    return Started(start, "file" if is_file and "/" in words[0] else "name")


def operands_of(command: Command, started: Started) -> list[Operand]:
    """The paths that the command needs."""
    name, words, reading = command.name, command.words, reading_of(command)
    plain = [(n, word) for n, word in enumerate(words) if n and not word.startswith(("-", "+"))]
    found: list[Operand] = []
    if name in {"cd", "pushd"}:
        found += [Operand(n, word, "enter") for n, word in plain[:1]]
    elif name in _VIEWERS:
        found += [Operand(n, w, "read") for n, w in plain if {*w.strip(".0123456789")} & {*"./"}]
    elif name in {"cp", "mv"}:
        found += [Operand(n, word, "read") for n, word in plain[:-1] if "-t" not in words]
    elif words[started.word] == "pytest":
        tests = ((n, word.partition("::")[0]) for n, word in plain if words[n - 1][:2] != "--")
        found += [Operand(n, path, "run") for n, path in tests if path.endswith((".py", "/"))]
    elif reading and not reading.find("script") and name not in launchers():
        found += [] if reading.sure_findings else _by_grammar(command, reading)
    elif name not in _PLAIN:
        for index, word in enumerate(words[1:], 1):
            option, _, path = word.rpartition("=")
            is_file = CODE_FILE.match(path) or path.endswith(SETTINGS)
            if is_file and not _OUTPUT_OPTION.match(option or words[index - 1]):
                found.append(Operand(index, path, "name"))
    if started.kind == "file":
        found.append(Operand(started.word, words[started.word], "run"))
    paths = {each.word: each for each in found if each.path not in {"", "-", "activate"}}
    return [each for each in paths.values() if {*each.path}.isdisjoint(": \n=@,\\")]


def _by_grammar(command: Command, reading: Reading) -> Iterator[Operand]:
    builds = builds_an_image(command) and "://" not in " ".join(command.words)
    for given in reading.given:
        names, value = given.parameter.names, given.value
        is_operand = reading.understood and not given.parameter.name.startswith("-")
        if given.parameter.reads(value) or (builds and (is_operand or "--file" in names)):
            yield Operand(given.index, value, "read")
        elif "--editable" in names or ("package" in names and value.startswith(".")):
            yield Operand(given.index, value.partition("[")[0], "read")


def builds_an_image(command: Command) -> bool:
    """Whether the command is a container engine's `build`."""
    reading = reading_of(command) if command.name in ENGINES else None
    return bool(reading and reading.verbs[-1:] == ("build",) and "compose" not in reading.verbs)


def words_made_by(command: Command, operands: list[Operand]) -> list[str]:
    """The words that may name files which the command makes."""
    reading = reading_of(command)
    other = reading.find("image", "package", "--tag", "repository") if reading else []
    skipped = {0, *(given.index for given in other)}
    skipped |= {each.word for each in operands if each.use != "name" or "/" in each.path}
    words = (word for index, word in enumerate(command.words) if index not in skipped)
    return [] if command.name in _MAKE_NOTHING else list(words)


def may_make_anything(command: Command) -> bool:
    """Whether the command may leave files that its words do not name."""
    verbs = {*reading.verbs} if (reading := reading_of(command)) else set()
    is_plain = command.name in _PLAIN or builds_an_image(command)
    return not is_plain and verbs.isdisjoint({"install", "clone", "checkout", "switch", "venv"})
