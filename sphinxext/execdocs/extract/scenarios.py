"""The scenarios of one page: one for each variant, selection and path through the tabs."""

import hashlib
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment

from ..integrations import choices
from ..integrations.choices import Selection
from ..integrations.tabs import PageTab, is_design_tab, page_tab
from ..markup.nodes import Offer, Place, Start, Varying, add_note, note_of, outermost, pick
from ..markup.page import PageState, current_page
from ..plan import Scenario, Step
from ..plan.tabs import Item, ReadingPath, Tab, TabSet, paths_through, tab_name
from .outline import Content, Outline, PagePart, PlacedBlock

MAX_SCENARIOS = 20_000  # on one page


def scenarios_of(document: nodes.document, env: BuildEnvironment) -> list[Scenario]:
    """The page's scenarios. It also gets an `Offer` after the steps of each of its parts."""
    page, outline = current_page(env), Outline(document, env)
    images, downloads = tuple(dict.fromkeys(page.images)), _downloads(document, env)
    scenarios: dict[str, Scenario] = {}
    for part in outline.parts:
        offer = Offer(env.docname, [])
        name = part.start.name if part.start else None
        for variant, chosen, path in _readers(part, outline, page):
            tabs = tuple(dict.fromkeys((*chosen, *(tab.name for tab in path.tabs))))
            steps = tuple(path.steps)
            scenario = Scenario(env.docname, steps, name, variant, tabs, images, downloads)
            place = part.start.place if part.start else _place(steps[0])
            if len(scenarios) == MAX_SCENARIOS:
                page.report(place, "too-large", f"the page has over {MAX_SCENARIOS:,} scenarios")
                return []
            if scenario.id in scenarios:
                message = f"two scenarios have the id `{scenario.id}`; give each `scenario` "
                message += "its own name, and each tab its own label or :sync: key"
                page.report(place, "duplicate-scenario", message)
                break
            _check_needs(scenario, page)
            if not chosen:  # Nothing of ours can follow another extension's picker.
                offer.scenarios.append(len(scenarios))
            scenarios[scenario.id] = scenario
        if offer.scenarios:
            _leave_offer(offer, part.blocks[-1].node)
    return list(scenarios.values())


def _downloads(document: nodes.document, env: BuildEnvironment) -> tuple[tuple[str, str], ...]:
    """The path and SHA-256 of each file that the page offers with `:download:`."""
    digests = {}
    for link in document.findall(addnodes.download_reference):
        name, path = env.relfn2path(link["reftarget"], env.docname)
        with suppress(OSError):  # It is a web address, or Sphinx will warn of it.
            digests[name] = hashlib.sha256(Path(path).read_bytes()).hexdigest()
    return tuple(sorted(digests.items()))


def _leave_offer(offer: Offer, last_block: nodes.Element) -> None:
    """Put the note below the block, outside any tab or list that it stands in."""
    container, outer = nodes.container(is_div=True), outermost(last_block)
    if tab := page_tab(outer):  # Anything between two inline tabs would part their set.
        outer = tab.peers[-1]
    add_note(container, offer)
    outer.parent.insert(outer.parent.index(outer) + 1, container)


def _readers(
    part: PagePart, outline: Outline, page: PageState
) -> Iterator[tuple[str | None, tuple[str, ...], ReadingPath]]:
    """Each reader's variant, choices in other extensions' pickers, and path through the tabs."""
    try:
        conditions = [block.conditions for block in part.blocks]
        selections = choices.selections(outline.pickers.questions(), conditions)
    except choices.TooManyCombinationsError as error:
        page.report(page.sources.hint(part.blocks[0].node), "too-large", str(error))
        return
    for variant in [v.id for v in part.picker.variants] if part.picker and part.varies else [None]:
        seen: set[Hashable] = set()
        for selection in selections:
            items = _View(variant, selection, part.start, page).items(part.content)
            paths = [path for path in paths_through(items) if path.steps]
            if selection.names:  # A tab that reads the same for another selection is covered.
                new = [path for path in paths if not seen.issuperset(map(_identity, path.tabs))]
                paths = new or paths[:1]
                seen.update(_identity(tab) for path in paths for tab in path.tabs)
            yield from ((variant, selection.names, path) for path in paths)
    skipped = []  # Blocks under a condition that no choice meets are named, not lost.
    for block in part.blocks:
        if not any(choices.holds(block.conditions, each.state) for each in selections):
            needed = (f"{key}={v}" for each in block.conditions for key in each for v in each[key])
            step = next(iter(block.note.steps.values()))
            skipped.append(replace(step, skip=f"No choice gives {' '.join(needed)}."))
    if skipped:
        yield None, ("never-shown",), ReadingPath(skipped, [])


def _identity(tab: Tab) -> Hashable:
    """A key that is equal for two views of one tab if they hold the same steps."""
    inside = (
        item if isinstance(item, Step) else tuple(map(_identity, item.tabs)) for item in tab.items
    )
    return id(tab.node), *inside


@dataclass
class _View:
    """A part of a page as the reader of one variant and one selection sees it."""

    variant: str | None
    selection: Selection
    start: Start | None
    page: PageState

    def items(self, content: Content) -> list[Item]:
        items: list[Item] = []
        for entry in content:
            if isinstance(entry, PlacedBlock):
                items += self._step(entry)
                continue
            tabs: list[Tab] = []
            for tab, inside in entry:
                tabs.append(Tab(*self._name_and_key(tab, tabs), self.items(inside), tab.node))
            if any(tab.items for tab in tabs):
                selected = (tab for tab in tabs if tab.node.get("selected"))
                items.append(TabSet(tabs, next(selected, tabs[0])))
        return items

    def _step(self, block: PlacedBlock) -> Iterator[Step]:
        """The block's step, if this reader sees it, with its headings and scenario's options."""
        step = pick(block.note.steps, self.variant)
        is_shown = block.variants is None or self.variant in block.variants
        if not (step and is_shown and choices.holds(block.conditions, self.selection.state)):
            return
        if self.start and (needs := pick(self.start.needs, self.variant)):
            try:
                step = replace(step, needs=step.needs | needs)
            except ValueError as error:
                self.page.report(_place(step), "bad-option", f":requires: {error}")
        if self.start and not block.note.own_timeout:
            step = replace(step, timeout=pick(self.start.timeout, self.variant) or step.timeout)
        sections = _sections_around(block.node)
        headings = tuple(self._text(section[0]) for section in sections)
        anchor = "".join(sections[-1]["ids"][:1]) if sections else ""
        yield replace(step, headings=headings, anchor=anchor)

    def _name_and_key(self, tab: PageTab, earlier: list[Tab]) -> tuple[str, tuple[str, str] | None]:
        """A tab's name in an id, and the key with which it is in sync with others."""
        if key := tab.label.get("sync_id"):
            return key, (tab.label.get("sync_group"), key)
        text = self._text(tab.label)
        name = tab_name(text)
        if not is_design_tab(tab.node) and any(each.name == name for each in earlier):
            name += f"-{len(earlier) + 1}"  # These tabs have no key to tell "C++" from "C".
        return name, ("", text) if tab.synced_by_label else None

    def _text(self, node: nodes.Node) -> str:
        """The node's text for this variant."""
        if isinstance(node, nodes.Element) and (varying := note_of(node, Varying)):
            return varying.text(node.astext(), self.variant)
        return "".join(map(self._text, node.children)) or node.astext()


def _sections_around(node: nodes.Element) -> list[nodes.section]:
    """The sections that hold the node, from the one with the page's title inwards."""
    outer = _sections_around(node.parent) if node.parent else []
    return [*outer, node] if isinstance(node, nodes.section) else outer


def _check_needs(scenario: Scenario, page: PageState) -> None:
    """Report a step that needs another architecture than one before it."""
    steps = [s for s in scenario.steps if s.needs.arch and not (s.skip or s.optional)]
    for step in steps:
        try:
            steps[0].needs | step.needs
        except ValueError as error:
            page.report(_place(step), "bad-option", f":requires: {error}; start a new `scenario`")


def _place(step: Step) -> Place:
    return Place(step.source, step.line)
