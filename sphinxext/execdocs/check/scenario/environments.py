"""The commands that make and activate Python environments."""

import posixpath

from ...syntax.commands import Command
from ..script import reading_of

_CONDAS = {"conda", "mamba", "micromamba"}
Environment = tuple[str, str]  # its kind and name


def made_by(command: Command) -> Environment | None:
    """The environment that the command makes. Its name is empty if it is not known."""
    words, reading = command.words, reading_of(command)
    if command.name in _CONDAS and "create" in words[1:3]:
        reading = reading_of(command._replace(words=["conda", *words[1:]]))
        return "conda environment", "".join(reading.values("--name")[-1:] if reading else [])
    if reading and reading.understood and (words[1:3] == ["-m", "venv"] or "venv" in reading.verbs):
        folder = (reading.values("folder") or [".venv"])[0]
        return "virtual environment", posixpath.basename(folder.rstrip("/"))
    return None


def activated_by(command: Command) -> Environment | None:
    """The environment that the command activates."""
    first, second = [*command.arguments, "", ""][:2]
    if first == "activate" and command.name in {*_CONDAS, "source"}:
        return "conda environment", second
    if first.endswith("/bin/activate") and command.words[0] in {".", "source"}:
        return "virtual environment", first.split("/")[-3]
    return None


def installs_with_pip(command: Command) -> bool:
    """Whether the command is `pip install`, with whichever pip is on the PATH."""
    reading, words = reading_of(command), command.words
    is_pip = "/" not in words[0] and (words[0].startswith("pip") or words[1:3] == ["-m", "pip"])
    return bool(is_pip and reading and reading.verbs == ("install",))
