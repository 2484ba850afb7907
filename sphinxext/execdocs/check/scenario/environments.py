"""The commands that make and activate Python environments."""

import posixpath
from typing import NamedTuple

from ...syntax.commands import Command
from ..script import reading_of

_CONDAS = {"conda", "mamba", "micromamba"}


class Environment(NamedTuple):
    """A `conda environment` or a `virtual environment`. The name is empty if it is not known."""

    kind: str
    name: str


def made_by(command: Command) -> Environment | None:
    """The environment that the command makes."""
    words = command.words
    if command.name in _CONDAS and "create" in words[1:3]:
        reading = reading_of(command._replace(words=["conda", *words[1:]]))
        names = reading.values("--name") if reading else []
        return Environment("conda environment", "".join(names[-1:]))
    if words[1:3] != ["-m", "venv"] and words[:2] != ["uv", "venv"]:
        return None
    if not (reading := reading_of(command)) or not reading.understood:
        return None
    folder = (reading.values("folder") or [".venv"])[0]
    return Environment("virtual environment", posixpath.basename(folder.rstrip("/")))


def activated_by(command: Command) -> Environment | None:
    """The environment that the command activates."""
    first, second = [*command.arguments, "", ""][:2]
    if first == "activate" and command.name in {*_CONDAS, "source"}:
        return Environment("conda environment", second)
    if first.endswith("/bin/activate") and command.words[0] in {".", "source"}:
        return Environment("virtual environment", first.split("/")[-3])
    return None


def installs_with_pip(command: Command) -> bool:
    """Whether the command is `pip install`, with whichever pip is on the PATH."""
    reading, words = reading_of(command), command.words
    is_pip = "/" not in words[0] and (words[0].startswith("pip") or words[1:3] == ["-m", "pip"])
    return bool(is_pip and reading and reading.verbs == ("install",))
