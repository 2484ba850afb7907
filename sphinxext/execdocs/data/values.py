"""Values that remember where and how they were typed, and otherwise act as Python's own."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, NoReturn, TypeVar

from ..plan import display_path

Names = Mapping[str, Any]
_Located = TypeVar("_Located", bound="Located")


class DataError(Exception):
    """A value cannot be found or used. The caller knows which line of the page asked for it."""

    def __init__(self, rule: str, message: str, about: object = None) -> None:
        if isinstance(about, Located):
            message += f" ({display_path(about.source)}:{about.line})"
        super().__init__(message)
        self.rule = rule


class Located:
    """A value that knows the file and line where it was typed."""

    source: str
    line: int

    def at(self: _Located, source: str, line: int) -> _Located:
        """Set the place, and give the value itself."""
        self.source, self.line = source, line
        return self


class Text(Located, str):
    """A string from a data file."""

    wrapped: str | None = None  # as it stands in the file, if that takes several lines


class Negative(Text):
    """A bare `no` or `off`. It stays text, but whoever typed it means a condition to fail."""

    def __bool__(self) -> bool:
        return False


class Numeral(Text):
    """A number in quotes. It stays text, but must not differ in silence from the same number."""

    def __eq__(self, other: object) -> bool:
        return float(self) == other if isinstance(other, int | float) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()

    def __mul__(self, _times: object) -> NoReturn:
        raise DataError("bad-value", f'"{self}" is text; remove its quotes, or add `| int`', self)

    __rmul__ = __mul__


class Number(Located):
    """A number that prints as typed, so that 6.10 is not shown as 6.1, and equals that text."""

    typed: str

    def __init__(self, typed: str) -> None:
        self.typed = typed

    def __repr__(self) -> str:
        return self.typed

    def __eq__(self, other: object) -> bool:
        return self.typed == other if isinstance(other, str) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return self.typed != other if isinstance(other, str) else super().__ne__(other)

    def __hash__(self) -> int:
        return super().__hash__()


class Integer(Number, int):
    """A whole number from a data file."""


class Real(Number, float):
    """A number with a fraction from a data file."""


class Items(Located, list[Any]):
    """A list from a data file."""


class Fields(Located, dict[str, Any]):
    """A mapping from a data file, which messages call a record."""

    def line_of(self, key: object) -> int:
        """The line of a key, or of the record if it has no such key."""
        lines = [name.line for name in self if name == key and isinstance(name, Text)]
        return lines[0] if lines else self.line


class Quoted(str):
    """Whole shell words."""


class Raw(str):
    """Text that the writer means the shell to interpret."""


class Code(str):
    """Shown in the code font, and not spell-checked."""


class Link(NamedTuple):
    """A table cell that links to a web page."""

    value: Any
    url: str


class PageLink(NamedTuple):
    """Text that links to a page of the project. `query` chooses a variant there."""

    value: Any
    page: str
    query: str


def is_scalar(value: object) -> bool:
    """Whether the value is text or a number."""
    return isinstance(value, str | int | float)


def as_text(value: object, expression: str) -> str:
    """What a page shows for a value."""
    if isinstance(value, bool):
        return str(value).lower()
    if is_scalar(value):
        return str(value)
    if value is None:
        reason = "has no value"
    elif isinstance(value, Mapping):
        reason = f"is a record; choose one of its keys: {', '.join(map(str, value))}"
    elif isinstance(value, list | tuple):
        reason = 'is a list; choose one item, or add `| join(", ")`'
    else:
        reason = "is not text or a number"
    raise DataError("bad-value", f"`{expression}` {reason}", value)


def members_of(value: object) -> Iterable[tuple[str | None, Any]]:
    """The members of a record with their keys, or of a list with None. A scalar has none."""
    if isinstance(value, Fields):
        return value.items()
    return [(None, item) for item in value] if isinstance(value, Items) else ()
