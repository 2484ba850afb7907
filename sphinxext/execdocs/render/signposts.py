"""What a reader would call each scenario, and where on its page it is."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlencode

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from ..extract.outline import is_tab
from ..extract.store import extracts_in
from ..markup.nodes import Picker, Start, StepBlock, note_of, pick
from ..plan import Scenario
from ..plan.tabs import tab_name
from .variants import text_for


class Heading(NamedTuple):
    """A section's title and id. Both are empty for text that stands under the page's title."""

    text: str = ""
    anchor: str = ""


@dataclass(frozen=True)
class Signpost:
    """A scenario in the words of its page."""

    part: str  # tells it from the page's other `scenario` directives; empty if there are none
    variant: str
    tabs: tuple[str, ...]
    query: str  # makes the page show its variant and tabs
    anchor: str
    headings: tuple[Heading, ...]  # the one above each step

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
        around = [list(_sections_around(block)) for block in self.blocks] or [[]]
        shared = (section for section in around[0] if all(section in each for each in around))
        return next(shared, next(iter(around[0]), None))

    def tab_label(self, name: str, variant: str | None) -> str:
        for label in self.tab_labels:
            text = text_for(label, variant)
            if name == label.get("sync_id", tab_name(text)):
                return text
        return name

    def headings(self, scenario: Scenario) -> Iterator[Heading]:
        """A hidden step has no block, and takes the heading of the step before it."""
        blocks, heading = self.blocks, Heading()
        for step in scenario.steps:
            for index, node in enumerate(blocks):
                block = note_of(node, StepBlock)
                own = block and pick(block.steps, scenario.variant)
                if own and (own.source, own.line) == (step.source, step.line):
                    heading = _heading(next(_sections_around(node), None), scenario.variant)
                    blocks = blocks[index + 1 :]
                    break
            yield heading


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


def _sections_around(node: nodes.Element) -> Iterator[nodes.section]:
    """From the inside out, without the section of the page's title."""
    while node := node.parent:
        if isinstance(node, nodes.section) and isinstance(node.parent, nodes.section):
            yield node


def _heading(section: nodes.section | None, variant: str | None) -> Heading:
    return Heading(text_for(section[0], variant), section["ids"][0]) if section else Heading()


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
        part, heading = parts[name], _heading(sections[name], variant)
        has_own_heading = heading.text and sharers[id(sections[name])] == 1
        title = heading.text if has_own_heading else ", ".join(filter(None, (heading.text, name)))
        query = [(part.picker.name, variant)] if part.picker and variant else []
        signposts[scenario.id] = Signpost(
            part=title if len(parts) > 1 else "",
            variant=labels[name].get(variant, variant) if variant else "",
            tabs=tuple(part.tab_label(tab, variant) for tab in scenario.tabs),
            query=urlencode([*query, *(("tab", tab) for tab in scenario.tabs)]),
            anchor=heading.anchor if len(parts) > 1 else "",
            headings=tuple(part.headings(scenario)),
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
