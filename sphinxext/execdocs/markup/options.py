"""A directive's options as they were typed, kept until values can be filled in."""

from dataclasses import dataclass

from ..plan.options import read_flag
from .nodes import Place


@dataclass(frozen=True)
class TypedOptions:
    """A directive's options as typed."""

    texts: dict[str, str]
    place: Place
    places: dict[str, Place]

    def place_of(self, name: str) -> Place:
        """The option's line, or else the directive's."""
        return self.places.get(name, self.place)


def flag(text: str | None) -> str:
    """Docutils' own `flag` would have MyST take `:hidden: false` for yes."""
    read_flag((text or "").strip())
    return ""
