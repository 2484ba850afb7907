"""What a rule reports, before it is placed in a page."""

from collections.abc import Iterator
from typing import NamedTuple

from ..plan import Step


class Repair(NamedTuple):
    """The text that a writer meant between two positions. It keeps the number of lines."""

    start: int
    end: int
    text: str


class Edit(NamedTuple):
    """A replacement that `--fix` may make in the page.

    The block's line `offset` holds `old` in `places` places, and this is the one numbered `place`,
    from 0. That finds it in the source file, however the line is indented there. `neighbour` is
    the nearest word, which the file's line must have too.
    """

    offset: int
    old: str
    new: str
    place: int
    places: int
    neighbour: str


class BlockFinding(NamedTuple):
    """A finding at a line of a block."""

    offset: int  # lines from the top of the block
    message: str
    sure: bool = True  # False if the author may mean it. Only `--strict` then reports it.
    repairs: tuple[Repair, ...] = ()  # Later rules see the repaired code.
    edits: tuple[Edit, ...] = ()
    garbles: bool = False  # It spoils the code, so later rules do not look at that.
    step: Step | None = None  # None until a rule about one block is applied to a step
    rule: str = ""  # filled in by the registry


Findings = Iterator[BlockFinding]
