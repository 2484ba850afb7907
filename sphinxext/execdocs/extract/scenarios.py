"""The scenarios of one page."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from docutils import nodes

from ..integrations import choices
from ..integrations.choices import Selection
from ..markup.nodes import Place, Start, StepBlock, Varying, note_of, pick
from ..markup.page import PageState
from ..plan import Scenario, Step
from ..plan.tabs import Item, ReadingPath, Tab, TabSet, paths_through, tab_name
from .offers import Offer, leave_offer
from .outline import Branch, Outline, PagePart

MAX_SCENARIOS = 20_000  # on one page


class _Picks(NamedTuple):
    """All that one reader picks on a page."""

    variant: str | None
    selection: Selection
    path: ReadingPath


def scenarios_of(docname: str, outline: Outline, page: PageState) -> list[Scenario]:
    """Also leaves containers in the page, where it will offer them."""
    images = tuple(dict.fromkeys(page.images))
    scenarios: dict[str, Scenario] = {}
    for part in outline.parts:
        offer = Offer(docname, [])
        name = part.start.name if part.start else None
        for variant, selection, path in _all_picks(part, outline, page):
            tabs = tuple(dict.fromkeys((*selection.names, *(tab.name for tab in path.tabs))))
            steps = tuple(path.steps)
            scenario = Scenario(docname, steps, name, variant, tabs, images, outline.downloads)
            place = part.start.place if part.start else _place(steps[0])
            if len(scenarios) == MAX_SCENARIOS:
                message = f"the page passes the limit of {MAX_SCENARIOS:,} scenarios"
                page.report(place, "too-large", message)
                return []
            if scenario.id in scenarios:
                _report_duplicate(scenario, path, place, page)
                break
            _check_needs(scenario, page)
            if not selection.names:  # Nothing of ours can follow another extension's picker.
                offer.scenarios.append(len(scenarios))
            scenarios[scenario.id] = scenario
        if offer.scenarios and part.last:
            leave_offer(offer, part.last)
    return list(scenarios.values())


def _all_picks(part: PagePart, outline: Outline, page: PageState) -> Iterator[_Picks]:
    variants: list[str | None] = [None]
    if part.picker and part.varies:
        variants = [variant.id for variant in part.picker.variants]
    selections = _selections(part, outline, page)
    for variant in variants:
        seen: set[Hashable] = set()
        for selection in selections:
            items = _VariantView(variant, selection, part.start, page, outline).items(part.items)
            paths = [path for path in paths_through(items) if path.steps]
            if selection.names:  # A tab that reads the same for another selection is covered.
                new = [path for path in paths if not seen.issuperset(map(_content, path.tabs))]
                paths = new or paths[:1]
                seen.update(_content(tab) for path in paths for tab in path.tabs)
            yield from (_Picks(variant, selection, path) for path in paths)
    yield from _never_shown(part, selections)


def _content(tab: Tab) -> Hashable:
    inside = (
        item if isinstance(item, Step) else tuple(map(_content, item.tabs)) for item in tab.items
    )
    return id(tab.node), *inside


def _selections(part: PagePart, outline: Outline, page: PageState) -> list[Selection]:
    around = [conditions for _, conditions in part.conditional]
    try:
        return choices.selections(outline.pickers.questions(), around)
    except choices.TooManyCombinationsError:
        message = f"the selectors pass the limit of {choices.MAX_COMBINATIONS:,} combinations"
        page.report(_place(_first_step(part.conditional[0][0])), "too-large", message)
        return []


def _never_shown(part: PagePart, selections: list[Selection]) -> Iterator[_Picks]:
    """Blocks under a condition that no choice meets, as skipped steps, so that they are named."""
    steps = []
    for block, conditions in part.conditional:
        if not any(choices.holds(conditions, selection.state) for selection in selections):
            needed = " ".join(f"{k}={v}" for each in conditions for k in each for v in each[k])
            steps.append(replace(_first_step(block), skip=f"No choice gives {needed}."))
    if steps:
        yield _Picks(None, Selection({}, ("never-shown",)), ReadingPath(steps))


def _first_step(block: StepBlock) -> Step:
    return next(iter(block.steps.values()))


@dataclass
class _VariantView:
    """A part of a page as the reader of one variant and one selection sees it."""

    variant: str | None
    selection: Selection
    start: Start | None
    page: PageState
    outline: Outline

    def items(self, outline: Sequence[StepBlock | Branch]) -> list[Item]:
        items: list[Item] = []
        for entry in outline:
            if isinstance(entry, StepBlock):
                if step := pick(entry.steps, self.variant):
                    sections = self.outline.sections[id(entry)]
                    headings = tuple(self._text(section[0]) for section in sections)
                    anchor = "".join(sections[-1]["ids"][:1]) if sections else ""
                    step = replace(step, headings=headings, anchor=anchor)
                    items.append(self._with_scenario_options(step, entry))
            elif entry.holds_tabs:
                tabs: list[Tab] = []
                for branch in entry.items:
                    if isinstance(branch, Branch):
                        tabs.append(self._tab(branch, tabs))
                if any(tab.items for tab in tabs):
                    selected = (tab for tab in tabs if tab.node.get("selected"))
                    items.append(TabSet(tabs, next(selected, tabs[0])))
            elif not choices.holds([entry.condition or {}], self.selection.state):
                continue
            elif entry.variants is None or self.variant in entry.variants:
                items += self.items(entry.items)
        return items

    def _tab(self, branch: Branch, earlier: list[Tab]) -> Tab:
        if other := branch.other_tab:
            text = self._text(other.label)
            name = tab_name(text)
            if any(tab.name == name for tab in earlier):  # No key can tell "C++" from "C" here.
                name += f"-{len(earlier) + 1}"
            key = ("", text) if other.synced else None
            return Tab(name, key, self.items(branch.items), branch.node)
        label: Any = branch.node[0]
        sync = (label.get("sync_group"), label["sync_id"]) if "sync_id" in label else None
        name = sync[1] if sync else tab_name(self._text(label))
        return Tab(name, sync, self.items(branch.items), branch.node)

    def _text(self, node: nodes.Node) -> str:
        if isinstance(node, nodes.Element) and (varying := note_of(node, Varying)):
            return varying.text(node.astext(), self.variant)
        return "".join(map(self._text, node.children)) or node.astext()

    def _with_scenario_options(self, step: Step, block: StepBlock) -> Step:
        if self.start and (needs := pick(self.start.needs, self.variant)):
            try:
                step = replace(step, needs=step.needs | needs)
            except ValueError as error:
                self.page.report(_place(step), "bad-option", f":requires: {error}")
        if self.start and not block.own_timeout:
            timeout = pick(self.start.timeout, self.variant)
            step = replace(step, timeout=timeout) if timeout else step
        return step


def _check_needs(scenario: Scenario, page: PageState) -> None:
    steps = [
        step for step in scenario.steps if step.needs.arch and not (step.skip or step.optional)
    ]
    for step in steps:
        try:
            steps[0].needs | step.needs
        except ValueError as error:
            page.report(_place(step), "bad-option", f":requires: {error}; start a new `scenario`")


def _report_duplicate(scenario: Scenario, path: ReadingPath, place: Place, page: PageState) -> None:
    remedy = "give each `scenario` its own name"
    if path.tabs:
        remedy += ", and each tab its own label or :sync: key"
        place = place if scenario.name else page.sources.hint(path.tabs[-1].node)
    page.report(place, "duplicate-scenario", f"two scenarios have the id `{scenario.id}`; {remedy}")


def _place(step: Step) -> Place:
    return Place(step.source, step.line)
