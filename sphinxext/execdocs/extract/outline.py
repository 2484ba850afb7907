"""A filled page, cut down to what decides its scenarios: blocks, tabs and conditions."""

from dataclasses import dataclass, field
from typing import NamedTuple

from docutils import nodes
from sphinx.environment import BuildEnvironment

from ..integrations.choices import Conditions
from ..integrations.pickers import Pickers
from ..integrations.tabs import PageTab, is_design_tab, page_tab
from ..markup.conditions import dropped_from_html
from ..markup.nodes import Picker, Shown, Start, StepBlock, note_of
from ..markup.page import current_page


class PlacedBlock(NamedTuple):
    """A block with steps, and what decides whether a reader sees it."""

    node: nodes.Element
    note: StepBlock
    variants: frozenset[str] | None  # those that a `when` leaves, or None for all
    conditions: Conditions  # of other extensions' pickers


# Blocks and sets of tabs, in the page's order. A set has each tab with its content.
Content = list["PlacedBlock | list[tuple[PageTab, Content]]"]


@dataclass
class PagePart:
    """A page from one `scenario` directive to the next."""

    start: Start | None = None
    picker: Picker | None = None
    varies: bool = False  # whether a step follows the picker
    content: Content = field(default_factory=list)
    blocks: list[PlacedBlock] = field(default_factory=list)  # those in tabs too


class Outline:
    """A page's parts, and the pickers that other extensions have put on it."""

    def __init__(self, document: nodes.document, env: BuildEnvironment) -> None:
        self._env = env
        self.parts = [PagePart()]
        self.pickers = Pickers(document)
        self._walk(document, None, None, ())

    def _walk(
        self,
        parent: nodes.Element,
        in_tab: Content | None,
        variants: frozenset[str] | None,
        conditions: Conditions,
    ) -> None:
        for node in parent.children:
            if not isinstance(node, nodes.Element) or dropped_from_html(node, self._env):
                continue
            part = self.parts[-1]
            content = part.content if in_tab is None else in_tab
            if note := note_of(node, StepBlock):
                content.append(block := PlacedBlock(node, note, variants, conditions))
                part.blocks.append(block)
                part.varies = part.picker is not None
            elif start := note_of(node, Start):
                if in_tab is None and not variants and not conditions:
                    self.parts.append(PagePart(start, self.parts[0].picker))
                else:
                    message = "a scenario cannot start in a tab, or in what only some readers see"
                    current_page(self._env).report(start.place, "bad-scenario", message)
            elif picker := note_of(node, Picker):
                part.picker = picker
            elif shown := note_of(node, Shown):
                self._walk(node, in_tab, frozenset(shown.variants), conditions)
            elif condition := self.pickers.read(node, conditions):
                self._walk(node, in_tab, variants, (*conditions, condition))
            elif (tab := page_tab(node)) and (is_design_tab(node) or not _parted_by_scenarios(tab)):
                self._walk(node, _add_tab(tab, content), variants, conditions)
            else:  # Even a paragraph: Sphinx puts the blocks of a `:param:` field into one.
                self._walk(node, in_tab, variants, conditions)


def _parted_by_scenarios(tab: PageTab) -> bool:
    """Whether the tab's set holds a `scenario` directive, and so is read as if it had no tabs."""
    return any(note_of(each, Start) for peer in tab.peers for each in peer.findall(nodes.container))


def _add_tab(tab: PageTab, content: Content) -> Content:
    """Put the tab in its set, which its first tab adds. Gives the tab's own content."""
    sets = (each for each in reversed(content) if isinstance(each, list))
    tab_set = next(sets, [])
    if not tab_set or tab_set[0][0].peers[0] is not tab.peers[0]:
        content.append(tab_set := [])
    inside: Content = []
    tab_set.append((tab, inside))
    return inside
