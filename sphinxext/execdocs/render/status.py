"""`scenario-status`: every scenario and its stamp, by page, with the failures first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlunsplit

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from ..markup.cells import Cells
from ..plan import Scenario
from .history import passed_over, standing
from .overviews import Overview, placeholder
from .page import is_website
from .signposts import signpost
from .stamps import VERDICTS, Stamp, stamp

_Row = tuple[Scenario, Stamp]


class scenario_status(nodes.General, nodes.Element):
    """Stands for the list until the records are known."""


class StatusDirective(SphinxDirective):
    """Lists the scenarios of the pages that `:pages:` names, or of all."""

    option_spec: ClassVar[OptionSpec] = {"pages": directives.unchanged_required}
    option_help: ClassVar[dict[str, str]] = {
        ":pages: GLOBS": "List only these pages, as in `how-to/**, install`.",
    }

    def run(self) -> list[nodes.Node]:
        return [placeholder(self, scenario_status(), "**")]


class StatusList(Overview):
    """Writes each `scenario-status`."""

    node_type = scenario_status

    def fill(self, node: nodes.Element, scenarios: list[Scenario], cells: Cells) -> nodes.Element:
        rows = [(scenario, stamp(self.env, scenario)) for scenario in scenarios]
        totals = _totals(rows)
        if count := sum(r.contributed for s in scenarios if (r := standing(self.env, s).record)):
            totals += nodes.Text(f" Readers contributed {count} of these runs.")
        result = nodes.container("", totals, classes=["execdocs-status"], is_div=True)
        result += self._passed_over()
        failed = [row for row in rows if row[1].state == "failed"]
        others = [row for row in rows if row[1].state != "failed"]
        for title, part in (("Failed", failed), ("The others", others)):
            if failed and part:
                result += nodes.rubric("", title)
            for page, group in groupby(part, key=lambda row: row[0].page):
                result += self._page(page, list(group), cells)
        return result

    def _page(self, page: str, rows: Sequence[_Row], cells: Cells) -> Iterator[nodes.Element]:
        """A table of those that have run. The rest share one stamp, and need only be named."""
        title = nodes.strong("", "", self._link(self.env.titles[page].astext(), page))
        yield nodes.paragraph("", "", title, classes=["execdocs-status-page"])
        run = sorted((row for row in rows if row[1].state != "not-run"), key=_badness)
        if run:
            lines = [cells.row([self._name(*row), row[1].as_node()]) for row in run]
            yield cells.table(("Scenario", "Status"), lines)
        if waiting := [row for row in rows if row[1].state == "not-run"]:
            yield nodes.paragraph("", "", waiting[0][1].as_node())
            if len(rows) > 1:
                items = (nodes.paragraph("", "", self._name(*row)) for row in waiting)
                yield nodes.bullet_list("", *(nodes.list_item("", i) for i in items), bullet="*")

    def _name(self, scenario: Scenario, earned: Stamp) -> nodes.Element:
        """A link that opens the page on the scenario, at the step that failed if one did."""
        post = signpost(self.env, scenario)
        anchor = earned.anchor or post.anchor
        ending = urlunsplit(("", "", "", post.query, anchor))
        link = self._link(post.label or "The whole page", scenario.page)
        return nodes.inline("", "", link, execdocs_link=(ending, scenario.id))

    def _link(self, text: str, page: str) -> nodes.Element:
        return addnodes.pending_xref(
            "",
            nodes.inline("", text),
            refdomain="std",
            reftype="doc",
            reftarget=f"/{page}",
            refdoc=self.env.docname,
            refexplicit=True,
        )

    def _passed_over(self) -> list[nodes.Element]:
        lines = [
            nodes.paragraph(
                "", "", nodes.literal("", Path(f.source).name), nodes.Text(f": {f.message}")
            )
            for f in passed_over(self.env)
        ]
        lead = nodes.paragraph("", "These record files are faulty:")
        return [nodes.warning("", lead, *lines)] if lines else []


def _badness(row: _Row) -> int:
    return list(VERDICTS).index(row[1].state)


def _totals(rows: Sequence[_Row]) -> nodes.paragraph:
    counts = Counter(earned.state for _, earned in rows)
    partly = f"{counts['partial']} partly verified, " if counts["partial"] else ""
    return nodes.paragraph(
        "",
        f"{counts['verified']} of {len(rows)} verified, {partly}{counts['failed']} failed, "
        f"{counts['changed']} changed since their last run, "
        f"{counts['not-run']} not yet run on hardware.",
    )


def _finish_links(app: Sphinx, doctree: nodes.document, _docname: str) -> None:
    """A cross-reference cannot hold a query, so it is added once Sphinx has the page's address."""
    for node in doctree.findall(nodes.inline):
        ending, scenario_id = node.attributes.pop("execdocs_link", ("", ""))
        if scenario_id and is_website(app):
            for link in node.findall(nodes.reference):
                link["refuri"], link["reftitle"] = link.get("refuri", "") + ending, scenario_id


def setup(app: Sphinx) -> None:
    app.add_directive("scenario-status", StatusDirective)
    app.add_post_transform(StatusList)
    app.connect("doctree-resolved", _finish_links)
