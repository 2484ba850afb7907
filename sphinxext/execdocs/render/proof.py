"""A scenario's proof, which is its stamp and script. It goes by the picker or above the steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from ..markup.nodes import (
    Offer,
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
from .scriptless import fallback, folded
from .site import SITES, SiteScenario
from .stamps import VERDICTS, Stamp


@dataclass(frozen=True)
class TabPath:
    """A note on a stamp and script: they show only while these tabs are open."""

    names: tuple[str, ...]


def add_proofs(app: Sphinx, doctree: nodes.document, scripts: PageFiles | None) -> None:
    """Add the stamps and the links to scripts. `scripts` is None in a format with no downloads."""
    starts: dict[nodes.Element, list[SiteScenario]] = {}
    picker, blocks = None, []
    for node in doctree.findall(nodes.Element):
        if note_of(node, StepBlock):
            blocks.append(node)
        elif note_of(node, Start):
            blocks = []
        elif note_of(node, Picker):
            picker = node
        elif offer := take_note(node, Offer):
            beginning = _first_subsection(blocks) or _lead_in(blocks[0] if blocks else node)
            for each in (SITES[app.env].pages[offer.page][index] for index in offer.scenarios):
                if (scripts or each.is_stamped) and not each.scenario.runs_nothing:
                    start = picker if picker and each.scenario.variant else beginning
                    starts.setdefault(start, []).append(each)
    for start, scenarios in starts.items():
        box = _Proof(app, scenarios, scripts).box()
        if note_of(start, Picker):
            start.append(box)
        else:
            start.parent.insert(start.parent.index(start), box)


def _first_subsection(blocks: Sequence[nodes.Element]) -> nodes.Element | None:
    """The first subsection of a section that holds just these blocks, under several headings.

    A stamp above that subsection is seen to be for the whole section.
    """
    section = outermost(blocks[0]).parent.parent if blocks else None
    while isinstance(section, nodes.section):
        held = [node for node in section.findall(nodes.Element) if note_of(node, StepBlock)]
        if held == blocks and blocks[-1] not in outermost(blocks[0]).parent.findall():
            return next(child for child in section.children if isinstance(child, nodes.section))
        section = section.parent
    return None


def _lead_in(block: nodes.Element) -> nodes.Element:
    """The paragraph that introduces the block, or else the block."""
    outer = outermost(block)
    index = outer.parent.index(outer)
    before = outer.parent[index - 1] if index else None
    return before if isinstance(before, nodes.paragraph) else outer


class _Proof:
    """A line with a stamp and a script for each path through the tabs. It follows the picker."""

    def __init__(self, app: Sphinx, scenarios: list[SiteScenario], scripts: PageFiles | None):
        self._scenarios = scenarios
        self._scripts: dict[str, str] = {}  # addresses, by scenario id
        self._commands: dict[str, str] = {}  # addresses in `scenario-commands`, by scenario id
        if not scripts:
            return
        page = SITES[app.env].commands_page
        for each in scenarios:
            self._scripts[each.scenario.id] = _write_script(app, each.scenario, scripts)
            if page and each.commands_anchor and each.stamp.state in ("not-run", "changed"):
                url = app.builder.get_relative_uri(each.scenario.page, page)
                self._commands[each.scenario.id] = f"{url}#{each.commands_anchor}"

    def box(self) -> nodes.Element:
        """The node for the page, with a list of all scripts for a reader with no JavaScript."""
        parts: dict[str | None, dict[tuple[str, ...], list[SiteScenario]]] = {}
        for each in self._scenarios:
            parts.setdefault(each.scenario.name, {}).setdefault(each.scenario.tabs, []).append(each)
        box = nodes.container(classes=["execdocs-proof", "no-search"], is_div=True)
        for paths in parts.values():
            lines = (self._line(each, names_part=len(parts) > 1) for each in paths.values())
            box += nodes.container("", *lines, classes=["execdocs-part"], is_div=True)
        if self._scripts and len({each.scenario.variant for each in self._scenarios}) > 1:
            # Plain HTML is smaller than what docutils would write.
            html = f"<ul>{''.join(map(self._item, self._scenarios))}</ul>"
            box += fallback(*folded("The script for each", nodes.raw("", html, format="html")))
        return box

    def _line(self, scenarios: list[SiteScenario], names_part: bool) -> nodes.Element:
        """The stamp and the link to the script, for the variants of one path through the tabs."""

        def by_variant(urls: dict[str, str]) -> dict[str | None, str]:
            return {s.variant: urls[s.id] for s, *_ in scenarios if s.id in urls}

        def labelled(case: tuple[str, Stamp | None]) -> nodes.Element | None:
            (path, stamp), line = case, nodes.paragraph()
            if path:
                line += [nodes.strong("", f"{path}:" if stamp else path), nodes.Text(" ")]
            if stamp:
                line += (shown := stamp.as_node())
                if stamp.state in ("not-run", "changed") and (urls := by_variant(self._commands)):
                    title = "Run it on your node, and send it in"
                    shown[:] = [_link(stamp.text, urls, reftitle=title)]
            return line if line.children else None

        cases = {}
        for scenario, _, post, stamp, _, is_stamped in scenarios:
            path = ", ".join(filter(None, (post.part if names_part else "", *post.tabs)))
            cases[scenario.variant] = path, stamp if is_stamped else None
        offer = nodes.container("", *per_variant(cases, labelled), is_div=True)
        offer["classes"].append("execdocs-offer")
        if urls := by_variant(self._scripts):
            link = _link("Download as script", urls, classes=["execdocs-download"])
            offer += nodes.paragraph("", "", link)
            if scenario.tabs:
                add_note(offer, TabPath(scenario.tabs))
        return shown_for(cases, offer)

    def _item(self, each: SiteScenario) -> str:
        """The scenario's item in the list of scripts that a reader with no JavaScript gets."""
        script, label = escape(self._scripts[each.scenario.id]), escape(each.post.label)
        verdict = VERDICTS[each.stamp.state]
        if each.run and each.run.contributed:
            verdict += " (contributed)"
        if url := self._commands.get(each.scenario.id):
            verdict = f'<a href="{escape(url)}">{verdict}</a>'
        return f'<li><a href="{script}">{label}</a>' + (f": {verdict}" if each.is_stamped else "")


def _write_script(app: Sphinx, scenario: Scenario, scripts: PageFiles) -> str:
    """Write the scenario's script, and give its address from the page."""
    from ..run.script import script_for  # Reading the pages has no use for it.

    parts = (scenario.page.rpartition("/")[2], scenario.name, scenario.variant, *scenario.tabs)
    return scripts.write("-".join(filter(None, parts)), script_for(scenario, Path(app.srcdir)))


def _link(text: str, urls: dict[str | None, str], **attributes: Any) -> nodes.Element:
    """A link whose address follows the picker."""
    link = nodes.reference("", text, refuri=next(iter(urls.values())), internal=True, **attributes)
    if len(urls) > 1:
        add_note(link, Target(urls))
    return link
