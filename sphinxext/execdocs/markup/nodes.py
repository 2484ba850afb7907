"""What the markup leaves in a doctree.

A filled page is made of ordinary nodes that show the first variant, so that any builder can
write it. What else there is to know is attached to those nodes as notes:
the dataclasses below, each under an attribute named for its class.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from docutils import nodes

from ..plan import Needs, Step

T = TypeVar("T")
# A value for each variant id, or under None one value for them all.
Cases = Mapping[str | None, T]


class Place(NamedTuple):
    """A line of a source file."""

    source: str
    line: int


class Variant(NamedTuple):
    """One choice of a picker."""

    id: str
    label: str
    group: str | None


@dataclass(frozen=True)
class Picker:
    """The note on the container that stands for a `variants` directive."""

    name: str
    caption: str
    variants: tuple[Variant, ...]
    ends_with_scenario: bool = False  # it stands below a `scenario` directive


@dataclass(frozen=True)
class Shown:
    """The note on a container that only these variants have."""

    variants: tuple[str, ...]


class Slot(NamedTuple):
    """A stretch of a node's text, with each variant's text for it."""

    start: int  # in the node's text
    end: int
    texts: Cases[str]


@dataclass(frozen=True)
class Varying:
    """The note on a node whose text differs between variants."""

    slots: tuple[Slot, ...]

    def text(self, shown: str, variant: str | None) -> str:
        """The node's text for a variant, from the text that it shows."""
        for start, end, texts in reversed(self.slots):
            shown = shown[:start] + texts.get(variant, shown[start:end]) + shown[end:]
        return shown


@dataclass(frozen=True)
class Target:
    """The note on a link whose address differs between variants."""

    urls: Cases[str]


@dataclass(frozen=True)
class StepBlock:
    """The note on a block in a language that can run."""

    steps: Cases[Step]
    own_timeout: bool


@dataclass(frozen=True)
class Start:
    """The note on the container that stands for a `scenario` directive."""

    name: str
    place: Place
    picker: Picker | None
    needs: Cases[Needs]
    timeout: Cases[float]


@dataclass(frozen=True)
class Offer:
    """The note on the container, after a scenario's last step, that gets its script and stamp."""

    page: str
    scenarios: list[int]  # their places among the page's


@dataclass(frozen=True)
class TypedOptions:
    """A directive's options as typed. A block's note until the fill pass reads them."""

    texts: dict[str, str]
    place: Place
    places: dict[str, Place]

    def place_of(self, name: str) -> Place:
        """The option's line, or else the directive's."""
        return self.places.get(name, self.place)


def pick(cases: Cases[T], variant: str | None) -> T | None:
    """The variant's value, or else the one for all."""
    return cases.get(variant, cases.get(None))


def variants_of(all_cases: Iterable[Cases[object]]) -> list[str | None]:
    """The variants that any of them tells apart, or else just None."""
    return list({key: None for cases in all_cases for key in cases if key is not None}) or [None]


def add_note(node: nodes.Element, note: object) -> None:
    """Attach the note to the node, which has at most one of each kind."""
    node[_attribute(type(note))] = note


def note_of(node: nodes.Element, kind: type[T]) -> T | None:
    """The node's note of this kind, if it has one."""
    note: T | None = node.attributes.get(_attribute(kind))
    return note


def take_note(node: nodes.Element, kind: type[T]) -> T | None:
    """Remove the node's note of this kind, and give it."""
    note: T | None = node.attributes.pop(_attribute(kind), None)
    return note


def shown_for(variants: Iterable[str | None], *children: nodes.Node) -> nodes.container:
    """A container that only these variants have. None stands for all."""
    container = nodes.container("", *children, is_div=True)
    if ids := tuple(variant for variant in variants if variant is not None):
        add_note(container, Shown(ids))
    return container


def with_caption(block: nodes.Element) -> nodes.Element:
    """The block, or the wrapper that holds it and its caption."""
    return block.parent if block.parent.get("literal_block") else block


def outermost(node: nodes.Element) -> nodes.Element:
    """The node, or the list, tab set or such around it that stands directly in a section."""
    while not isinstance(node.parent, nodes.section | nodes.document):
        node = node.parent
    return node


def _attribute(kind: type) -> str:
    return "execdocs_" + kind.__name__.lower()  # A copy of a node has it in lower case.
