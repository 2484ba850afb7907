"""`scenario-status`: every scenario and its stamp, by page, with the failures first."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlunsplit

from docutils import nodes
from docutils.parsers.rst.directives import unchanged_required
from sphinx.application import Sphinx
from sphinx.errors import NoUri
from sphinx.util.typing import OptionSpec

from .overviews import Overview, overview, plain_cells
from .site import SITES, SiteScenario, is_website
from .stamps import VERDICTS


class ScenarioStatus(Overview):
    """Lists the scenarios of the pages that `:pages:` names, or of all."""

    option_spec: ClassVar[OptionSpec] = {"pages": unchanged_required}
    option_help: ClassVar[dict[str, str]] = {
        ":pages: GLOBS": "List only these pages, as in `how-to/**, install`.",
    }

    @staticmethod
    def draw(app: Sphinx, node: overview, scenarios: list[SiteScenario]) -> nodes.Element:
        result = nodes.container("", _totals(scenarios), classes=["execdocs-status"], is_div=True)
        if findings := SITES[app.env].passed_over:
            lines = ["These record files are faulty:"]
            lines += (f"{Path(each.source).name}: {each.message}" for each in findings)
            result += nodes.warning("", *(nodes.paragraph("", line) for line in lines))
        failed = [each for each in scenarios if each.stamp.state == "failed"]
        others = [each for each in scenarios if each.stamp.state != "failed"]
        for title, part in (("Failed", failed), ("The others", others)):
            if failed and part:
                result += nodes.rubric("", title)
            for _, group in groupby(part, key=lambda each: each.scenario.page):
                result += _page(app, node, list(group))
        return result


def _totals(scenarios: list[SiteScenario]) -> nodes.paragraph:
    counts = Counter(each.stamp.state for each in scenarios)
    partly = f"{counts['partial']} partly verified, " if counts["partial"] else ""
    text = (
        f"{counts['verified']} of {len(scenarios)} verified, {partly}{counts['failed']} failed, "
        f"{counts['changed']} changed since their last run, "
        f"{counts['not-run']} not yet run on hardware."
    )
    if contributed := sum(each.run.contributed for each in scenarios if each.run):
        text += f" Readers contributed {contributed} of these runs."
    return nodes.paragraph("", text)


def _page(app: Sphinx, node: overview, scenarios: list[SiteScenario]) -> Iterator[nodes.Element]:
    """One page's part of the list: a table of what has run, and the names of the rest."""

    def link(text: str, ending: str = "", **attributes: str) -> nodes.Element:
        with suppress(NoUri):  # a PDF need not have the page
            url = app.builder.get_relative_uri(node["docname"], scenarios[0].scenario.page)
            url += ending if is_website(app) else ""
            return nodes.reference("", text, internal=True, refuri=url, **attributes)
        return nodes.inline("", text)

    def name(each: SiteScenario) -> nodes.Element:
        """A link that opens the page on the scenario, at the step that failed if one did."""
        anchor = each.stamp.anchor or (each.post.part and each.scenario.steps[0].anchor)
        ending = urlunsplit(("", "", "", each.post.query, anchor))
        return link(each.post.label or "The whole page", ending, reftitle=each.scenario.id)

    title, cells = nodes.strong("", "", link(scenarios[0].title)), plain_cells()
    yield nodes.paragraph("", "", title, classes=["execdocs-status-page"])
    worst_first = sorted(scenarios, key=lambda each: list(VERDICTS).index(each.stamp.state))
    if run := [each for each in worst_first if each.run]:
        rows = [cells.row([name(each), each.stamp.as_node()]) for each in run]
        yield cells.table(("Scenario", "Status"), rows)
    if waiting := [each for each in scenarios if not each.run]:
        yield nodes.paragraph("", "", waiting[0].stamp.as_node())
        if len(scenarios) > 1:
            items = (nodes.list_item("", nodes.paragraph("", "", name(each))) for each in waiting)
            yield nodes.bullet_list("", *items, bullet="*")
