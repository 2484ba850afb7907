"""What a reader would call each scenario, and where on its page it is."""

from collections import defaultdict
from typing import NamedTuple
from urllib.parse import urlencode

from docutils import nodes
from sphinx.application import Sphinx

from ..extract.store import extracts_in
from ..integrations.tabs import is_design_tab
from ..markup.nodes import Picker, Start, note_of
from ..plan import Scenario
from ..plan.tabs import tab_name
from .variants import text_for

SIGNPOSTS = "execdocs-signposts"  # in a page's metadata, by scenario id


class Signpost(NamedTuple):
    """A scenario in the words of its page."""

    part: str  # tells it from the page's other `scenario` directives; empty if there are none
    variant: str
    tabs: tuple[str, ...]
    query: str  # makes the page show its variant and tabs

    @property
    def label(self) -> str:
        """The scenario's name, such as `Serve: Llama 3.1 8B, Docker`. Empty if it is alone."""
        choices = ", ".join(filter(None, (self.variant, *self.tabs)))
        return ": ".join(filter(None, (self.part, choices)))


def _collect(app: Sphinx, doctree: nodes.document) -> None:
    extract = extracts_in(app.env).get(app.env.docname)
    if not (extract and extract.scenarios):
        return
    # Pickers and tab labels are kept by the name of the `scenario` directive above them.
    name, pickers, tab_labels = None, dict[str | None, Picker | None](), defaultdict(list)
    for node in doctree.findall(nodes.Element):
        if start := note_of(node, Start):
            name, pickers[start.name] = start.name, start.picker
        elif picker := note_of(node, Picker):
            pickers[name] = picker
        elif node.parent and is_design_tab(node):
            tab_labels[name].append(next(node.findall(nodes.rubric)))
    parts = _part_titles(extract.scenarios)
    app.env.metadata[app.env.docname][SIGNPOSTS] = {
        each.id: _signpost(each, part, pickers.get(each.name), tab_labels[each.name])
        for each, part in zip(extract.scenarios, parts, strict=True)
    }


def _signpost(
    scenario: Scenario, part: str, picker: Picker | None, tab_labels: list[nodes.rubric]
) -> Signpost:
    variant = label = scenario.variant or ""
    query = [("tab", tab) for tab in scenario.tabs]
    if picker and variant:
        label = next((each.label for each in picker.variants if each.id == variant), variant)
        query.insert(0, (picker.name, variant))
    texts = ((each, text_for(each, scenario.variant)) for each in reversed(tab_labels))
    tabs = {each.get("sync_id", tab_name(text)): text for each, text in texts}
    return Signpost(part, label, tuple(tabs.get(t, t) for t in scenario.tabs), urlencode(query))


def _part_titles(scenarios: list[Scenario]) -> list[str]:
    """Each scenario's heading. A shared one also gets the name of its `scenario` directive."""
    if len({scenario.name for scenario in scenarios}) == 1:
        return [""] * len(scenarios)
    parts = [(_heading(scenario), scenario.name) for scenario in scenarios]
    last = dict(parts)
    unclear = {heading for heading, name in parts if not heading or name != last[heading]}
    return [", ".join(filter(None, part)) if part[0] in unclear else part[0] for part in parts]


def _heading(scenario: Scenario) -> str:
    """The innermost heading over all the scenario's steps, or else over the first."""
    paths = [step.headings[1:] for step in scenario.steps]  # without the page's title
    shared = [heading for heading in paths[0] if all(heading in path for path in paths)]
    return (shared or paths[0] or [""])[-1]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _collect)
