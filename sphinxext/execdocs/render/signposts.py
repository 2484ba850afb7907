"""What a reader would call each scenario, and where on its page it is."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from urllib.parse import urlencode

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from ..extract.outline import is_tab, sections_around
from ..extract.store import extracts_in
from ..markup.nodes import Picker, Start, StepBlock, note_of
from ..plan import Scenario
from ..plan.tabs import tab_name
from .variants import text_for


@dataclass(frozen=True)
class Signpost:
    """A scenario in the words of its page."""

    part: str  # tells it from the page's other `scenario` directives; empty if there are none
    variant: str
    tabs: tuple[str, ...]
    query: str  # makes the page show its variant and tabs
    anchor: str

    @property
    def label(self) -> str:
        """Such as `Serve: Llama 3.1 8B, Docker`. Empty for a page's only scenario."""
        choices = ", ".join(filter(None, (self.variant, *self.tabs)))
        return ": ".join(filter(None, (self.part, choices)))


def signpost(env: BuildEnvironment, scenario: Scenario) -> Signpost:
    """Available once Sphinx has read the scenario's page."""
    return _signposts(env)[scenario.page][scenario.id]


@dataclass
class _Landmarks:
    """The picker, blocks and tab labels between one `scenario` directive and the next."""

    picker: Picker | None = None
    blocks: list[nodes.Element] = field(default_factory=list)
    tab_labels: list[nodes.Element] = field(default_factory=list)

    def section(self) -> nodes.section | None:
        """The innermost section that holds every block, or else that of the first block."""
        # From the inside out, without the section of the page's title.
        around = [sections_around(block)[:0:-1] for block in self.blocks] or [[]]
        shared = (section for section in around[0] if all(section in each for each in around))
        return next(shared, next(iter(around[0]), None))

    def tab_label(self, name: str, variant: str | None) -> str:
        for label in self.tab_labels:
            text = text_for(label, variant)
            if name == label.get("sync_id", tab_name(text)):
                return text
        return name


def _landmarks(doctree: nodes.document) -> dict[str | None, _Landmarks]:
    parts: dict[str | None, _Landmarks] = {None: (part := _Landmarks())}
    for node in doctree.findall(nodes.Element):
        if start := note_of(node, Start):
            part = parts[start.name] = _Landmarks(start.picker)
        elif picker := note_of(node, Picker):
            part.picker = picker
        elif note_of(node, StepBlock):
            part.blocks.append(node)
        elif node.parent and is_tab(node):
            part.tab_labels.append(next(node.findall(nodes.rubric)))
    return parts


def _describe(doctree: nodes.document, scenarios: Sequence[Scenario]) -> dict[str, Signpost]:
    found = _landmarks(doctree)
    parts = {s.name: found.get(s.name) or _Landmarks() for s in scenarios}
    sections = {name: part.section() for name, part in parts.items()}
    sharers = Counter(map(id, sections.values()))
    labels = {
        name: {variant.id: variant.label for variant in part.picker.variants} if part.picker else {}
        for name, part in parts.items()
    }
    signposts = {}
    for scenario in scenarios:
        name, variant = scenario.name, scenario.variant
        part, section = parts[name], sections[name]
        heading = text_for(section[0], variant) if section else ""
        has_own_heading = heading and sharers[id(section)] == 1
        title = heading if has_own_heading else ", ".join(filter(None, (heading, name)))
        query = [(part.picker.name, variant)] if part.picker and variant else []
        signposts[scenario.id] = Signpost(
            part=title if len(parts) > 1 else "",
            variant=labels[name].get(variant, variant) if variant else "",
            tabs=tuple(part.tab_label(tab, variant) for tab in scenario.tabs),
            query=urlencode([*query, *(("tab", tab) for tab in scenario.tabs)]),
            anchor=section["ids"][0] if section and len(parts) > 1 else "",
        )
    return signposts


def _signposts(env: BuildEnvironment) -> dict[str, dict[str, Signpost]]:
    by_page: dict[str, dict[str, Signpost]] = vars(env).setdefault("execdocs_signposts", {})
    return by_page


def _collect(app: Sphinx, doctree: nodes.document) -> None:
    extract = extracts_in(app.env).get(app.env.docname)
    scenarios = extract.scenarios if extract else []
    _signposts(app.env)[app.env.docname] = _describe(doctree, scenarios) if scenarios else {}


def _forget(_app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    _signposts(env).pop(docname, None)


def _merge(
    _app: Sphinx, env: BuildEnvironment, docnames: Set[str], other: BuildEnvironment
) -> None:
    _signposts(env).update({docname: _signposts(other)[docname] for docname in docnames})


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _collect)
    app.connect("env-purge-doc", _forget)
    app.connect("env-merge-info", _merge)
