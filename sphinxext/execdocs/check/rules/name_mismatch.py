"""A download, container or environment is made under one name, and used under a similar one."""

from collections.abc import Iterator

from ...syntax.commands import Command
from ...syntax.docker import ENGINES
from ...typos import typo_of, without_versions
from ..findings import Findings
from ..scenario.environments import activated_by, made_by
from ..scenario.journey import Journey
from ..script import is_literal, is_real, reading_of

EXAMPLE = "conda create -n acme python\nconda activate acme-dev"
STRICT = True

_DOWNLOADS = (".tar", ".gz", ".xz", ".bz2", ".tgz", ".zip", ".deb", ".rpm", ".whl", ".run", ".sh")


def check_scenario(journey: Journey) -> Findings:
    ever_used = {name for call in journey.calls for _, name, _ in _used(call.filled)}
    unused: dict[str, tuple[str, int]] = {}  # by kind: the last that is made, and by which call
    named: set[str] = set()  # A command may make these in a way that is not known here.
    for number, call in enumerate(journey.calls):
        for kind, name, index in _used(call.filled):
            other, maker = unused.get(kind, ("", 0))
            is_next = number == maker + 1 and kind != "download"
            is_alike = typo_of(name, [other]) or without_versions(name) == without_versions(other)
            if other and (is_next or is_alike) and is_real(name) and name not in named:
                message = f"the {kind} above is `{other}`, not `{name}`; use one name"
                yield call.finding(index, message)
        named.update(word.replace("=", "/").rpartition("/")[2] for word in call.filled.words)
        made = ((kind, name) for kind, name in _made(call.filled) if is_literal(name))
        unused |= {kind: (name, number) for kind, name in made if name not in ever_used}


def _made(command: Command) -> Iterator[tuple[str, str]]:
    reading = reading_of(command)
    if environment := made_by(command):
        yield environment
    elif reading and command.name in {"wget", "curl"}:
        addresses = [word for word in command.words if "://" in word]
        for file in reading.values("--output-document", "--output") or addresses:
            yield "download", file.rpartition("/")[2]
    elif reading and command.name in ENGINES:
        yield from (("container", name) for name in reading.values("--name"))


def _used(command: Command) -> Iterator[tuple[str, str, int]]:
    """The kind and name of each thing that the command uses, and the word that holds the name."""
    reading = reading_of(command)
    if (used := activated_by(command)) and used[1] not in {"", "base"} and "/" not in used[1]:
        yield *used, len(command.words) - 1
    elif command.name in ENGINES and reading and reading.understood:
        yield from (("container", each.value, each.index) for each in reading.find("container")[:1])
    elif command.name not in {"wget", "curl"}:
        for index, word in enumerate(command.words):
            if word.endswith(_DOWNLOADS) and "://" not in word:
                yield "download", word.rpartition("/")[2], index
