"""What a command starts, which paths it needs, and which it may make."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...syntax.commands import SHELLS, Command
from ...syntax.docker import ENGINES
from ...syntax.grammar import Reading, launchers
from ..script import reading_of

_VIEWERS = {"cat", "less", "more", "head", "tail", "chmod"}
_EDITORS = {"vi", "vim", "nano", "emacs", "code"}
_MAKE_NOTHING = {"cd", "chmod", "echo", "grep", "ls", "popd", "printf", "pushd", "pwd", "rm", "sed"}
_MAKE_WHAT_THEY_NAME = set(
    "apt apt-get conda cp curl deactivate dnf helm kubectl ln mkdir mv set tee touch wget which "
    "yum zypper".split()
)
_PLAIN = _MAKE_NOTHING | _MAKE_WHAT_THEY_NAME | _VIEWERS | _EDITORS
# These run a command that follows their own options.
_RUNNERS = {"mpirun", "mpiexec", "srun", "horovodrun", "nsys", "rocprof", "rocprofv3"}
_PROJECT_RUNNERS = {"poetry", "pdm", "pipenv", "hatch"}
_SOURCE = re.compile(r"\.(py|sh|ya?ml|toml|jinja2?)$|Dockerfile[\w.-]*$|requirements[\w/.-]*\.txt$")
_OUTPUT_OPTION = re.compile(r"-[oO]$|-.*(out|save|dest|log|result|dump|export|write|target)")


class Started(NamedTuple):
    """The program that gets a command's last words, past any interpreter or launcher."""

    word: int
    kind: Literal["file", "module", "name"]


class Operand(NamedTuple):
    """A path in a command's word."""

    word: int
    path: str
    use: Literal["enter", "run", "read", "name"]  # `name` if the program may as well write it


def is_interpreter(name: str) -> bool:
    """Whether a program's name is that of the Python interpreter."""
    return name.rstrip("0123456789.") == "python"


def is_source(path: str) -> bool:
    """Whether this is a kind of file that people write, and that programs seldom do."""
    return bool(_SOURCE.search(path))


def started_by(command: Command, start: int = 0) -> Started | None:
    """What the words from `start` on run in the end. None if that cannot be told."""
    inner = command._replace(words=command.words[start:])
    name, words, reading = inner.name, inner.words, reading_of(inner)
    if reading and any(each.name == "script" for each in reading.level.arguments):
        scripts = reading.find("script") if reading.understood else []
        kind: Literal["module", "file"] = "module" if reading.has("--module") else "file"
        is_python = scripts and not reading.has("--no_python")
        return Started(start + scripts[0].index, kind) if is_python else None
    if name == "uv" and reading and reading.verbs == ("run",):
        given = reading.find("command")
        is_plain = given and not reading.has("--module", "--directory", "--project")
        return started_by(command, start + given[0].index) if is_plain else None
    if name in _PROJECT_RUNNERS and words[1:2] == ["run"] and words[2:]:
        return started_by(command, start + 2)
    if name in _RUNNERS:
        later = (n for n, word in enumerate(words) if is_interpreter(word) or word in launchers())
        return next((started_by(command, start + n) for n in later), None)
    if is_interpreter(name) or name in {*SHELLS, ".", "source"}:
        for index, word in enumerate(words[1:], start + 1):
            if word == "-m" and index + 1 < len(command.words):
                return Started(index + 1, "module")
            if not word.startswith("-") or word.strip("-euxvBO"):
                return None if word.startswith("-") else Started(index, "file")
        return None
    is_file = words[0].startswith((".", "~", "$")) or words[0].endswith((".sh", ".py"))
    return Started(start, "file" if is_file and "/" in words[0] else "name")


def operands_of(command: Command, started: Started | None) -> list[Operand]:
    """The paths that the command needs."""
    found: dict[int, Operand] = {}
    for operand in _operands(command, started):
        if operand.path not in {"", "-", "activate"} and set(operand.path).isdisjoint(": \n=@"):
            found.setdefault(operand.word, operand)
    return list(found.values())


def _operands(command: Command, started: Started | None) -> Iterator[Operand]:
    name, words, reading = command.name, command.words, reading_of(command)
    plain = [(n, word) for n, word in enumerate(words) if n and not word.startswith(("-", "+"))]
    if started and started.kind == "file":
        yield Operand(started.word, words[started.word], "run")
    if name in {"cd", "pushd"}:
        yield from (Operand(n, word, "enter") for n, word in plain[:1])
    elif name in _VIEWERS:
        yield from (
            Operand(n, w, "read") for n, w in plain if "/" in w or w.strip(".0123456789").count(".")
        )
    elif name in {"cp", "mv"} and not {"-t", "--target-directory"} & {*words}:
        yield from (Operand(n, word, "read") for n, word in plain[:-1])
    elif started and words[started.word] == "pytest":
        yield from _tests(words, started.word + 1)
    elif reading and not reading.find("script") and name not in launchers():
        yield from () if reading.sure_findings else _by_grammar(command, reading)
    elif name not in _PLAIN - _EDITORS:
        for index, word in enumerate(words[1:], 1):
            option, _, path = word.rpartition("=")
            is_file = is_source(path) or ("/" in path and "." in path.rpartition("/")[2])
            if is_file and not _OUTPUT_OPTION.match(option or words[index - 1]):
                yield Operand(index, path, "name")


def _tests(words: list[str], start: int) -> Iterator[Operand]:
    """The files and folders among pytest's arguments."""
    for index in range(start, len(words)):
        path, before = words[index].partition("::")[0], words[index - 1]
        is_test = path.endswith(".py") or ("/" in path and not before.startswith("--"))
        if is_test and not path.startswith("-") and before not in {"-k", "-m", "-o", "-c"}:
            yield Operand(index, path, "run")


def _by_grammar(command: Command, reading: Reading) -> Iterator[Operand]:
    builds = builds_an_image(command)
    if builds and any("://" in word.partition("=")[0] for word in command.words):
        return  # Its files are those of the address.
    installs = reading.verbs[-1:] in {("install",), ("upgrade",)}
    for given in reading.given:
        names, value = given.parameter.names, given.value
        is_operand = reading.understood and not given.parameter.name.startswith("-")
        if given.parameter.reads(value) or (builds and (is_operand or "--file" in names)):
            yield Operand(given.index, value, "read")
        elif "--editable" in names or (is_operand and installs and value.startswith(".")):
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
    words, name = command.words, command.name
    if name in _PLAIN:
        return name in {"cp", "mv", "ln"} and any("*" in w or w.endswith("/.") for w in words)
    if name in {".", "source"}:
        return not words[-1].endswith("activate")
    if "pip" in words[:3] or name.startswith("pip"):
        return bool({"wheel", "download"} & {*words})
    if name == "git":
        return bool({"apply", "am", "merge", "cherry-pick", "pull", "rebase"} & {*words})
    if name in ENGINES:
        return not {"pull", "build", "images", "ps", "login", "tag", "push"} & {*words[1:3]}
    return "venv" not in words[1:3]
