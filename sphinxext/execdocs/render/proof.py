"""Each scenario's stamp and script, where its reader starts: by the picker, or above the steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from ..extract.offers import Offer
from ..extract.store import extracts_in
from ..markup.nodes import (
    Picker,
    Start,
    StepBlock,
    Target,
    add_note,
    note_of,
    outermost,
    shown_for,
    take_note,
)
from ..plan import Scenario
from .badges import per_variant
from .files import PageFiles
from .history import is_stamped, standing
from .invitation import address
from .scriptless import fallback, folded
from .signposts import signpost
from .stamps import VERDICTS, Stamp, stamp

_WANT_A_RUN = ("not-run", "changed")


@dataclass(frozen=True)
class TabPath:
    """Notes a stamp and script that are for the reader who has these tabs open."""

    names: tuple[str, ...]


@dataclass
class _Place:
    """Where some scenarios start."""

    node: nodes.Element
    scenarios: list[Scenario] = field(default_factory=list)


def add_proofs(app: Sphinx, doctree: nodes.document, scripts: PageFiles | None) -> None:
    """`scripts` is None for a format that cannot offer a script."""
    for place in _places(app, doctree):
        proof = _Proof(app, place.scenarios, scripts)
        if not (content := proof.content()):
            continue
        box = nodes.container("", *content, classes=["execdocs-proof", "no-search"], is_div=True)
        if note_of(place.node, Picker):
            place.node.append(box)
        else:
            place.node.parent.insert(place.node.parent.index(place.node), box)


def _places(app: Sphinx, doctree: nodes.document) -> list[_Place]:
    places: dict[int, _Place] = {}
    picker = None
    blocks: list[nodes.Element] = []
    for node in doctree.findall(nodes.Element):
        if note_of(node, Start):
            blocks = []
        elif note_of(node, Picker):
            picker = node
        elif note_of(node, StepBlock):
            blocks.append(node)
        elif offer := take_note(node, Offer):
            beginning = _first_subsection(blocks) or _lead_in(blocks[0] if blocks else node)
            for scenario in _offered(app, offer):
                start = picker if picker and scenario.variant else beginning
                places.setdefault(id(start), _Place(start)).scenarios.append(scenario)
    return list(places.values())


def _offered(app: Sphinx, offer: Offer) -> Iterator[Scenario]:
    scenarios = extracts_in(app.env)[offer.page].scenarios
    return (scenarios[index] for index in offer.scenarios if not scenarios[index].runs_nothing)


def _first_subsection(blocks: Sequence[nodes.Element]) -> nodes.Element | None:
    """If a section holds just these blocks, spread over its subsections: the first of those.

    A stamp above it is seen to be for the whole section.
    """
    section = outermost(blocks[0]).parent.parent if blocks else None
    while isinstance(section, nodes.section):
        held = [node for node in section.findall(nodes.Element) if note_of(node, StepBlock)]
        if held == blocks and blocks[-1] not in outermost(blocks[0]).parent.findall():
            return next(child for child in section.children if isinstance(child, nodes.section))
        section = section.parent
    return None


def _lead_in(block: nodes.Element) -> nodes.Element:
    """The paragraph that introduces a block stays with it."""
    outer = outermost(block)
    index = outer.parent.index(outer)
    before = outer.parent[index - 1] if index else None
    return before if isinstance(before, nodes.paragraph) else outer


class _Proof:
    """A line with a stamp and a script for each path through the tabs. It follows the picker."""

    def __init__(
        self, app: Sphinx, scenarios: Sequence[Scenario], scripts: PageFiles | None
    ) -> None:
        self._app, self._scenarios = app, scenarios
        self._stamped = all(is_stamped(app.env, each) for each in scenarios)
        self._urls = {s.id: _write_script(app, s, scripts) for s in scenarios} if scripts else {}
        self._names_parts = len({scenario.name for scenario in scenarios}) > 1

    def content(self) -> list[nodes.Element]:
        if not (self._stamped or self._urls):
            return []
        parts: dict[str | None, dict[tuple[str, ...], list[Scenario]]] = {}
        for scenario in self._scenarios:
            parts.setdefault(scenario.name, {}).setdefault(scenario.tabs, []).append(scenario)
        content: list[nodes.Element] = [
            nodes.container(
                "", *map(self._line, paths.values()), classes=["execdocs-part"], is_div=True
            )
            for paths in parts.values()
        ]
        if self._urls and len({scenario.variant for scenario in self._scenarios}) > 1:
            content.append(fallback(*folded("The script for each", self._every_script())))
        return content

    def _line(self, scenarios: list[Scenario]) -> nodes.Element:
        line = nodes.container(classes=["execdocs-offer"], is_div=True)
        texts = {
            each.variant: (self._path(each), stamp(self._app.env, each) if self._stamped else None)
            for each in scenarios
        }
        line += per_variant(texts, lambda text: self._labelled(*text, scenarios))
        if self._urls:
            urls = {scenario.variant: self._urls[scenario.id] for scenario in scenarios}
            link = _link("Download as script", urls, classes=["execdocs-download"])
            line += nodes.paragraph("", "", link)
            if scenarios[0].tabs:
                add_note(line, TabPath(scenarios[0].tabs))
        return shown_for((scenario.variant for scenario in scenarios), line)

    def _path(self, scenario: Scenario) -> str:
        post = signpost(self._app.env, scenario)
        part = post.part if self._names_parts else ""
        return ", ".join(filter(None, (part, *post.tabs)))

    def _labelled(
        self, path: str, earned: Stamp | None, scenarios: list[Scenario]
    ) -> nodes.Element | None:
        line = nodes.paragraph()
        if path:
            line += [nodes.strong("", f"{path}:" if earned else path), nodes.Text(" ")]
        if earned:
            shown = earned.as_node()
            if earned.state in _WANT_A_RUN and (urls := self._invitations(scenarios)):
                shown[:] = [
                    _link(earned.text, urls, reftitle="Run it on your node, and send it in")
                ]
            line += shown
        return line if line.children else None

    def _invitations(self, scenarios: Sequence[Scenario]) -> dict[str | None, str]:
        urls = {each.variant: address(self._app, each) for each in scenarios if self._urls}
        return {variant: url for variant, url in urls.items() if url}

    def _every_script(self) -> nodes.Element:
        """As plain HTML, which is smaller than what docutils would write."""
        items = []
        for scenario in self._scenarios:
            label = escape(signpost(self._app.env, scenario).label)
            item = f'<li><a href="{escape(self._urls[scenario.id])}">{label}</a>'
            if self._stamped:
                now = standing(self._app.env, scenario)
                verdict = VERDICTS[now.state] + (
                    " (contributed)" if now.record and now.record.contributed else ""
                )
                if now.state in _WANT_A_RUN and (url := address(self._app, scenario)):
                    verdict = f'<a href="{escape(url)}">{verdict}</a>'
                item += f": {verdict}"
            items.append(item)
        return nodes.raw("", f"<ul>{''.join(items)}</ul>", format="html")


def _write_script(app: Sphinx, scenario: Scenario, scripts: PageFiles) -> str:
    """Returns its address from the page."""
    from ..run.script import script_for  # Reading the pages has no use for it.

    parts = (scenario.page.rpartition("/")[2], scenario.name, scenario.variant, *scenario.tabs)
    return scripts.write("-".join(filter(None, parts)), script_for(scenario, Path(app.srcdir)))


def _link(text: str, urls: dict[str | None, str], **attributes: Any) -> nodes.Element:
    """A link whose address follows the picker."""
    link = nodes.reference("", text, refuri=next(iter(urls.values())), internal=True, **attributes)
    if len(urls) > 1:
        add_note(link, Target(urls))
    return link
