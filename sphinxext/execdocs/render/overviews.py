"""The base of directives that show other pages' scenarios, such as the status table."""

from collections.abc import Sequence
from typing import Any, ClassVar

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.matching import patmatch

from ..extract import scenarios_in
from ..markup.cells import Cells
from ..markup.nodes import Place
from ..markup.page import PageState
from ..markup.sources import Sources
from ..plan import Scenario
from .history import OVERVIEW


class Overview(SphinxPostTransform):
    """Fills in a directive's node once every page is read, and again when records change."""

    default_priority = 5  # before references are resolved
    node_type: ClassVar[type[nodes.Element]]

    def run(self, **kwargs: Any) -> None:
        for node in list(self.document.findall(self.node_type)):
            place = Place(node.source or "", node.line or 0)
            cells = Cells(PageState(False, Sources(place.source)), place)
            node.replace_self(self.fill(node, _on_pages(self.env, node["pages"]), cells))

    def fill(self, node: nodes.Element, scenarios: list[Scenario], cells: Cells) -> nodes.Element:
        """What takes the node's place."""
        raise NotImplementedError


def placeholder(directive: SphinxDirective, node: nodes.Element, default: str) -> nodes.Element:
    """Ready a directive's node for its `Overview`. `default` stands in for `:pages:`."""
    directive.env.metadata[directive.env.docname][OVERVIEW] = ""
    directive.set_source_info(node)
    node["pages"] = [glob.strip() for glob in directive.options.get("pages", default).split(",")]
    return node


def _on_pages(env: BuildEnvironment, globs: Sequence[str]) -> list[Scenario]:
    """In the order of the site's contents."""
    rank = {page: number for number, page in enumerate(env.collect_relations())}
    chosen = (s for s in scenarios_in(env) if any(patmatch(s.page, glob) for glob in globs))
    return sorted(chosen, key=lambda scenario: rank.get(scenario.page, len(rank)))
