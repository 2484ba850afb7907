"""The one shape in which a finding in someone's files is reported."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from ..typos import nearest

NO_LANGUAGE = "no-language"  # the rule for a block that needs a language to be run or left alone


@dataclass(frozen=True, order=True)
class Finding:
    """Something wrong at a line of a file, or with line 0 in the file as a whole."""

    source: str
    line: int
    rule: str
    message: str

    def __str__(self) -> str:
        place = display_path(self.source) + (f":{self.line}" if self.line else "")
        return f"{place}: {self.rule}: {self.message}"


class InputError(Exception):
    """Input that cannot be used. Entry points print it, never its traceback."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = sorted(set(findings))

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


def display_path(path: str | PathLike[str]) -> str:
    """The path as a terminal can open it: relative when it is below the working folder."""
    absolute, here = Path(path).absolute(), Path.cwd()
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)


def did_you_mean(wrong: str, names: Iterable[str]) -> str:
    """The tail of a message that points to the nearest name, or nothing."""
    best = nearest(wrong, names)
    return f"; did you mean `{best}`?" if best else ""


def refuse_unknown(ids: Iterable[str], known: Collection[str], source: str) -> None:
    """Raise InputError for each id that no scenario has."""
    if unknown := [id for id in ids if id not in known]:
        messages = (f"there is no scenario `{id}`{did_you_mean(id, known)}" for id in unknown)
        raise InputError(*(Finding(source, 0, "unknown-scenario", text) for text in messages))
