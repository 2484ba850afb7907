"""Things that a scenario makes under one name, and then calls by another."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from ...syntax.commands import Command
from ...syntax.docker import launch_of
from ...typos import typo_of
from ..shell.script import is_literal, reading_of, shorten
from .call import Invocation, PlacedFault

_Names = Iterator[tuple[str, str, int]]  # the kind of thing, its name, and the word that holds it
_CONDAS = {"conda", "mamba", "micromamba"}
_DOWNLOAD = re.compile(r"[\w.+%~-]+\.(tar(\.\w+)?|tgz|zip|deb|rpm|whl|run|sh)")
_OF_A_CONTAINER = {"exec", "start", "stop", "restart", "attach", "logs", "rm", "kill"}


def name_mismatches(calls: Sequence[Invocation]) -> Iterator[PlacedFault]:
    """Names that nothing made, used after the making of a like thing that nothing uses."""
    made = [
        (n, kind, name) for n, call in enumerate(calls) for kind, name, _ in _made(call.command)
    ]
    if not made:
        return
    used = [(n, *use) for n, call in enumerate(calls) for use in _used(call.command)]
    known = {(kind, name) for _, kind, name in made}
    spare = known - {(kind, name) for _, kind, name, _ in used}
    for number, kind, name, index in used:
        if (kind, name) in known or not is_literal(name) or _is_named_before(name, calls[:number]):
            continue
        for earlier, its_kind, other in reversed(made):
            is_candidate = earlier < number and its_kind == kind and (kind, other) in spare
            if is_candidate and _are_alike(kind, name, other, adjacent=number == earlier + 1):
                message = (
                    f"the {kind} above is `{shorten(other)}`, not `{shorten(name)}`; use one name"
                )
                yield calls[number].fault(index, "name-mismatch", message)
                break


def _is_named_before(name: str, calls: Sequence[Invocation]) -> bool:
    """An earlier command may have made it in a way that is not known here."""
    words = (word for call in calls for word in call.command.arguments)
    return any(name in re.split("[/=]", word) for word in words)


def _are_alike(kind: str, name: str, other: str, *, adjacent: bool) -> bool:
    if not is_literal(other) or name.isupper():
        return False
    if typo_of(name, [other]) or re.sub(r"[\d.]+", "", name) == re.sub(r"[\d.]+", "", other):
        return True
    return adjacent and kind != "download"


def _made(command: Command) -> _Names:
    words = command.words
    if command.name in _CONDAS and "create" in words[1:3]:
        yield from _after(words, {"-n", "--name"}, "conda environment")
    elif folder := virtual_environment(command):
        yield "virtual environment", folder, 0
    elif command.name in {"wget", "curl"}:
        flag = (
            r"-[a-zA-Z]*O|--output-document" if command.name == "wget" else r"-[a-zA-Z]*o|--output"
        )
        if renamed := {word for word in words if re.fullmatch(flag, word)}:
            yield from _after(words, renamed, "download")
        elif command.name == "wget" or any(re.fullmatch(r"-[a-zA-Z]*O\w*", word) for word in words):
            urls = (word for word in words if "://" in word)
            yield from (("download", url.rpartition("/")[2], 0) for url in urls)
    elif (engine := launch_of(command))[0] in {"run", "create"}:
        yield from (("container", name, 0) for name in engine[1].values("--name"))


def _used(command: Command) -> _Names:
    words = command.words
    if words[1:2] == ["activate"] and command.name in {*_CONDAS, "source"}:
        if len(words) > 2 and words[2] != "base" and "/" not in words[2]:
            yield "conda environment", words[2], 2
    elif folder := activated(command):
        yield "virtual environment", folder, 1
    elif (engine := launch_of(command))[0] in _OF_A_CONTAINER:
        reading = reading_of(command)
        for given in reading.find("container")[:1] if reading and reading.understood else ():
            yield "container", given.value, given.index
    elif command.name not in {"wget", "curl"} and not engine[0]:
        for index, word in enumerate(words):
            if "://" not in word and _DOWNLOAD.fullmatch(name := word.rpartition("/")[2]):
                yield "download", name, index


def _after(words: Sequence[str], options: set[str], kind: str) -> _Names:
    for index, word in enumerate(words):
        option, equals, value = word.partition("=")
        if option in options and (
            name := value if equals else "".join(words[index + 1 : index + 2])
        ):
            yield kind, name.rpartition("/")[2], index


def virtual_environment(command: Command) -> str | None:
    """The name of the folder in which the command makes a virtual environment, if it does."""
    if command.words[1:3] != ["-m", "venv"] and command.words[:2] != ["uv", "venv"]:
        return None
    reading = reading_of(command)
    if not reading or not reading.understood:
        return None
    folders = [each.value for each in reading.given if not each.parameter.name.startswith("-")]
    return posixpath.basename((folders or [".venv"])[0].rstrip("/"))


def activated(command: Command) -> str | None:
    """The name of the folder whose virtual environment the command activates, if it does."""
    match = re.fullmatch(r"(?:.*/)?([^/]+)/bin/activate", "".join(command.arguments[:1]))
    return match[1] if match and command.words[0] in {".", "source"} else None
