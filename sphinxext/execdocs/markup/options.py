"""The options of `exec-block` and `scenario`. They are read only once values are filled in."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..data import DataError
from ..plan import Needs
from .nodes import Place


@dataclass(frozen=True)
class Options:
    """A directive's options as typed."""

    texts: dict[str, str]
    place: Place
    places: dict[str, Place]

    def place_of(self, name: str) -> Place:
        return self.places.get(name, self.place)


def flag(text: str | None) -> str:
    """Docutils' own `flag` would have MyST take `:hidden: false` for yes."""
    if (text or "true").strip().lower() != "true":
        raise ValueError("it takes no value; leave the option out to turn it off")
    return ""


def _duration(text: str) -> float:
    part = r"(\d{1,9}(?:\.\d+)?)\s*(ms|s|m|h|$)\s*"
    units = {"ms": 0.001, "": 1, "s": 1, "m": 60, "h": 3600}
    seconds = sum(float(number) * units[unit] for number, unit in re.findall(part, text))
    if not re.fullmatch(f"(?:{part})+", text) or not seconds:
        raise ValueError(f"cannot read `{text}`; write it like `90s`, `10m` or `1h30m`")
    return seconds


def _whole_number(limit: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", text) or int(text) > limit:
            raise ValueError(f"`{text}` is not a whole number from 0 to {limit}")
        return int(text)

    return read


def _required(what: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if not text:
            raise ValueError(f"give {what}")
        return text

    return read


def _reason(text: str) -> str:
    return _required("the reason why this block is not run")(" ".join(text.split()))


def _name_list(text: str) -> tuple[str, ...]:
    names = _required("one or more names")(" ".join(text.split())).split(",")
    return tuple(filter(None, map(str.strip, names)))


def _percentage(text: str) -> float:
    if not re.fullmatch(r"\d{1,9}(\.\d+)?\s*%", text):
        raise ValueError(f"cannot read `{text}`; write it like `10%`")
    return float(text[:-1]) / 100


def references(figures: Any) -> tuple[tuple[str, float], ...]:
    if not figures:
        return ()
    if not isinstance(figures, Mapping):
        raise DataError("bad-option", ":reference: must map figure names to numbers", figures)
    for name, figure in figures.items():
        if isinstance(figure, bool) or not isinstance(figure, int | float) or math.isinf(figure):
            raise DataError("bad-option", f"the reference for `{name}` is not a number", figures)
    return tuple((str(name), float(figure)) for name, figure in figures.items())


FLAGS = ("optional", "hidden", "background", "cleanup")
EXPRESSIONS = ("when", "reference")
# Each raises ValueError with a message for the page's writer.
READERS: dict[str, Callable[[str], Any]] = {
    "requires": Needs.parse,
    "skip": _reason,
    "timeout": _duration,
    "retries": _whole_number(1000),
    "exit": _whole_number(255),
    "creates": _required("the file that the step writes"),
    "ready": _required("a command that succeeds once the server is up"),
    "ignore": _name_list,
    "metrics": _required("the report that the step writes"),
    "higher": _name_list,
    "lower": _name_list,
    "tolerance": _percentage,
}
_GOES_WITH = {"ready": "background"} | dict.fromkeys(
    ("higher", "lower", "reference", "tolerance"), "metrics"
)
_EXCLUDES = {"cleanup": "background", "hidden": "skip"}


def conflicts(options: Options) -> dict[str, str]:
    """A message for each option that makes no sense beside the others."""
    given = options.texts
    return {
        name: f":{name}: needs :{other}:"
        for name, other in _GOES_WITH.items()
        if name in given and other not in given
    } | {
        name: f":{name}: cannot go with :{other}:"
        for name, other in _EXCLUDES.items()
        if name in given and other in given
    }
