"""`scenario-status`: every scenario and its stamp."""

from collections import Counter
from itertools import groupby
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from ..data import Code
from ..markup.cells import Cells
from ..plan import Scenario
from ..results.standing import Standing
from .overviews import Overview, placeholder
from .stamps import stamp_for


class scenario_status(nodes.General, nodes.Element):
    pass


class StatusDirective(SphinxDirective):
    option_spec: ClassVar[OptionSpec] = {"pages": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        return [placeholder(self, scenario_status(), "**")]


class StatusTable(Overview):
    node_type = scenario_status

    def fill(
        self, node: nodes.Element, rows: list[tuple[Scenario, Standing]], cells: Cells
    ) -> nodes.Element:
        counts = Counter(standing.state for _, standing in rows)
        totals = (
            f"{counts['verified']} of {len(rows)} verified, {counts['failed']} failed, "
            f"{counts['changed']} changed since their last run, "
            f"{counts['not-run']} not yet run on hardware."
        )
        result = nodes.container("", nodes.paragraph("", totals), classes=["execdocs-status"])
        for page, group in groupby(rows, key=lambda row: row[0].page):
            link = addnodes.pending_xref(
                "",
                nodes.inline("", page),
                refdomain="std",
                reftype="doc",
                reftarget=f"/{page}",
                refdoc=self.env.docname,
                refexplicit=False,
            )
            result += nodes.paragraph("", "", nodes.strong("", "", link))
            lines = [cells.row([Code(s.id), stamp_for(*now)]) for s, now in group]
            result += cells.table(("Scenario", "Status"), lines)
        return result


def setup(app: Sphinx) -> None:
    app.add_directive("scenario-status", StatusDirective)
    app.add_post_transform(StatusTable)
