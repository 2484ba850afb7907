"""A download, container or environment is made under one name, and used under a slightly different
one.
"""

import re
from collections.abc import Iterator
from itertools import islice

from ...syntax.commands import Command
from ...syntax.docker import ENGINES
from ...typos import typo_of, without_versions
from ..findings import Findings, shorten
from ..scenario.environments import activated_by, made_by
from ..scenario.invocation import stands_for_any
from ..scenario.journey import Journey
from ..script import is_literal, reading_of

EXAMPLE = "conda create -n acme python\nconda activate acme-dev"
STRICT = True

_Names = Iterator[tuple[str, str, int]]  # the kind of thing, its name, and the word that holds it
_LATEST = 20  # A name is compared with so many of those made before it.
_DOWNLOAD = re.compile(r"[\w.+%~-]+\.(tar(\.\w+)?|tgz|zip|deb|rpm|whl|run|sh)")


def check_scenario(journey: Journey) -> Findings:
    calls = journey.calls
    used = [list(_used(call.filled)) for call in calls]
    ever_used = {(kind, name) for names in used for kind, name, _ in names}
    spare: dict[tuple[str, str], int] = {}  # what is made and never used, and by which call
    named: set[str] = set()  # A command may make these in a way that is not known here.
    for number, call in enumerate(calls):
        for kind, name, index in used[number]:
            for (its_kind, other), maker in islice(reversed(spare.items()), _LATEST):
                is_next = number == maker + 1 and kind != "download"
                if its_kind == kind and name not in named and _are_alike(name, other, is_next):
                    names = f"`{shorten(other)}`, not `{shorten(name)}`"
                    yield call.finding(index, f"the {kind} above is {names}; use one name")
                    break
        made = [(kind, name) for kind, name, _ in _made(call.filled)]
        spare |= {each: number for each in made if each not in ever_used}
        named.update(name for _, name in made)
        named.update(p for word in call.filled.arguments for p in word.replace("=", "/").split("/"))


def _are_alike(name: str, other: str, is_next: bool) -> bool:
    if not (other and is_literal(other) and is_literal(name)) or stands_for_any(name):
        return False
    return (
        is_next or bool(typo_of(name, [other])) or without_versions(name) == without_versions(other)
    )


def _made(command: Command) -> _Names:
    reading = reading_of(command)
    if environment := made_by(command):
        yield *environment, 0
    elif reading and command.name in {"wget", "curl"}:
        files = reading.values("--output-document", "--output")
        if not files and (command.name == "wget" or reading.has("--remote-name")):
            files = [word for word in command.words if "://" in word]
        yield from (("download", file.rpartition("/")[2], 0) for file in files)
    elif reading and command.name in ENGINES and reading.verbs in {("run",), ("create",)}:
        yield from (("container", name, 0) for name in reading.values("--name"))


def _used(command: Command) -> _Names:
    if environment := activated_by(command):
        if environment.name not in {"", "base"} and "/" not in environment.name:
            yield *environment, len(command.words) - 1
    elif command.name in ENGINES:
        reading = reading_of(command)
        for given in reading.find("container")[:1] if reading and reading.understood else ():
            yield "container", given.value, given.index
    elif command.name not in {"wget", "curl"}:
        for index, word in enumerate(command.words):
            if "://" not in word and _DOWNLOAD.fullmatch(name := word.rpartition("/")[2]):
                yield "download", name, index
