"""A filled page, cut down to what decides its scenarios."""

from dataclasses import dataclass, field

from docutils import nodes
from sphinx.environment import BuildEnvironment

from ..integrations.choices import Condition, Conditions
from ..integrations.pickers import Pickers
from ..integrations.tabs import OtherTab, other_tab
from ..markup.conditions import dropped_from_html
from ..markup.nodes import Picker, Shown, Start, StepBlock, note_of
from ..markup.page import current_page
from .downloads import offered_files


@dataclass
class Branch:
    """A `when` block, a tab set, a tab, or content that another extension's picker shows."""

    node: nodes.Element
    items: "list[StepBlock | Branch]"
    variants: frozenset[str] | None = None
    condition: Condition | None = None
    holds_tabs: bool = False
    other_tab: OtherTab | None = None


@dataclass
class PagePart:
    """From one `scenario` directive to the next."""

    start: Start | None = None
    picker: Picker | None = None
    varies: bool = False  # whether a step follows the picker
    items: list[StepBlock | Branch] = field(default_factory=list)
    last: nodes.Element | None = None  # the last block
    conditional: list[tuple[StepBlock, Conditions]] = field(default_factory=list)


class Outline:
    """A page's parts, with other extensions' pickers and the files that it offers."""

    def __init__(self, document: nodes.document, env: BuildEnvironment) -> None:
        self._env = env
        self.parts = [PagePart()]
        self.pickers = Pickers(document)
        self.downloads = offered_files(document, env)
        self.sections: dict[int, list[nodes.section]] = {}  # around a block, by the block's id
        self._walk(document, None, ())

    def _walk(self, parent: nodes.Element, branch: Branch | None, outer: Conditions) -> None:
        for node in parent.children:
            if not isinstance(node, nodes.Element) or dropped_from_html(node, self._env):
                continue
            part = self.parts[-1]
            items = branch.items if branch else part.items
            condition = self.pickers.read(node, outer)
            if block := note_of(node, StepBlock):
                items.append(block)
                self.sections[id(block)] = sections_around(node)
                part.last, part.varies = node, part.picker is not None
                if outer:
                    part.conditional.append((block, outer))
            elif start := note_of(node, Start):
                self._start(start, outer)
            elif picker := note_of(node, Picker):
                part.picker = picker
            elif (shown := note_of(node, Shown)) or condition or is_tab(node) or is_tab_set(node):
                variants = frozenset(shown.variants) if shown else None
                inner = Branch(node, [], variants, condition, is_tab_set(node))
                items.append(inner)
                self._walk(node, inner, (*outer, condition) if condition else outer)
            elif (tab := other_tab(node)) and not any(map(_starts_a_scenario, tab.peers)):
                inner = Branch(node, [], other_tab=tab)
                _set_of(tab, items).items.append(inner)
                self._walk(node, inner, outer)
            else:  # Even a paragraph: Sphinx puts the blocks of a `:param:` field into one.
                self._walk(node, branch, outer)

    def _start(self, start: Start, outer: Conditions) -> None:
        if outer:
            message = "a scenario cannot start inside content that a picker shows"
            current_page(self._env).report(start.place, "bad-scenario", message)
        else:
            self.parts.append(PagePart(start, self.parts[0].picker))


def sections_around(node: nodes.Element) -> list[nodes.section]:
    """From the one with the page's title inwards."""
    outer = sections_around(node.parent) if node.parent else []
    return [*outer, node] if isinstance(node, nodes.section) else outer


def _starts_a_scenario(tab: nodes.Element) -> bool:
    """Whether the tab holds a `scenario` directive. If one does, its set is not walked as tabs."""
    return any(note_of(node, Start) for node in tab.findall(nodes.container))


def _set_of(tab: OtherTab, items: list[StepBlock | Branch]) -> Branch:
    """The branch among the items for the tab's set, which its first tab adds."""
    for item in items:
        if isinstance(item, Branch) and item.node is tab.peers[0]:
            return item
    items.append(tab_set := Branch(tab.peers[0], [], holds_tabs=True))
    return tab_set


def is_tab_set(node: nodes.Element) -> bool:
    """Whether sphinx-design made the node for a `tab-set`."""
    return bool(node.get("design_component") == "tab-set")


def is_tab(node: nodes.Element) -> bool:
    """Whether the node is one tab of a tab set."""
    return node.get("design_component") == "tab-item" and is_tab_set(node.parent)
