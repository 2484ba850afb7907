"""The base of directives that show other pages' scenarios, such as the status table."""

from abc import abstractmethod

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.matching import patmatch

from ..markup.cells import Cells
from ..markup.nodes import Place
from ..markup.page import PageState
from ..markup.sources import Sources
from .site import OVERVIEW, SITES, SiteScenario


class overview(nodes.General, nodes.Element):
    """The placeholder of an `Overview`, with its options, until every page and record is read."""


class Overview(SphinxDirective):
    """A directive that is drawn when its page is written, and again when the records change."""

    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname][OVERVIEW] = ""
        node = overview(directive=type(self), **self.options)
        self.prepare(node)
        return [node]

    def prepare(self, node: overview) -> None:
        """Add to the node what else `draw` needs."""

    @staticmethod
    @abstractmethod
    def draw(app: Sphinx, node: overview, scenarios: list[SiteScenario]) -> nodes.Element:
        """What takes the node's place. `node["docname"]` is the page that is being written."""


def draw_overviews(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Draw each overview, from the scenarios of its `:pages:` in the order of the contents."""
    pages = SITES[app.env].pages
    for node in list(doctree.findall(overview)):
        node["docname"], globs = docname, node.get("pages", "**").split(",")
        scenarios = [
            scenario
            for page in dict.fromkeys([*app.env.collect_relations(), *pages])
            if any(patmatch(page, glob.strip()) for glob in globs)
            for scenario in pages.get(page, ())
        ]
        node.replace_self(node["directive"].draw(app, node, scenarios))


def plain_cells() -> Cells:
    """A maker of tables for an overview. Its text is on no page, so it has no place to report."""
    return Cells(PageState(False, Sources("")), Place("", 0))
