"""A figure's name: `measure (unit) [label=value, ...]`, the unit and labels being optional.

Downloaded scripts carry this module, so it keeps to Python 3.6 and its standard library.
"""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import FrozenSet, Mapping, NamedTuple, Tuple

_UNIT = re.compile(r"\s*(\([^()]*\)|\[[^][]*\])$")
_LABELS = re.compile(r"\[([^][=]*=[^][]*)\]$")


class FigureName(NamedTuple):
    """What is measured, and the labels that tell its row from the others."""

    measure: str
    labels: Mapping[str, str]

    @staticmethod
    @lru_cache(maxsize=4096)  # every earlier run has the same names
    def parse(text: str) -> "FigureName":
        found = _LABELS.search(text.strip())
        if not found:
            return FigureName(text.strip(), {})
        pairs = (pair.partition("=") for pair in re.split("[,;]", found[1]))
        labels = {_label_text(key): _label_text(value) for key, _, value in pairs if key.strip()}
        return FigureName(text.strip()[: found.start()].strip(), labels)

    def __str__(self) -> str:
        labels = ", ".join(
            f"{_label_text(k)}={_label_text(v)}" for k, v in sorted(self.labels.items())
        )
        return f"{self.measure} [{labels}]" if labels else self.measure

    @property
    def row(self) -> FrozenSet[Tuple[str, str]]:
        """Its labels as a key, which the figures of one row share."""
        return frozenset(self.labels.items())

    def covers(self, figure: "FigureName") -> bool:
        """Whether this name, as a writer typed it, means the figure. It may leave labels out."""
        theirs = {folded(key): value.casefold() for key, value in figure.labels.items()}
        return self.measures(figure.measure) and all(
            folded(key) in theirs and value.casefold() in ("*", theirs[folded(key)])
            for key, value in self.labels.items()
        )

    def measures(self, column: str) -> bool:
        """Whether its measure, which may be a glob, matches the column, with or without a unit."""
        pattern, column = folded(self.measure).replace("[", "[[]"), folded(column)
        return fnmatchcase(column, pattern) or fnmatchcase(_UNIT.sub("", column), pattern)


def folded(column: str) -> str:
    """A name for comparing, so that `Input Len` equals `input_len`."""
    return column.casefold().replace("_", " ")


def has_unit(column: str) -> bool:
    return bool(_UNIT.search(column))


def _label_text(text: str) -> str:
    """A label's key or value, with a space for each character that separates labels."""
    return " ".join(re.sub(r"[][,;=]", " ", text).split())
