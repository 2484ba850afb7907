"""`scenario-commands`: how a reader runs one scenario. A stamp that lacks a run links to it."""

import json
import shlex

from docutils import nodes
from sphinx.application import Sphinx

from ..plan.wording import phrases
from .overviews import Overview, overview
from .site import COMMANDS, SiteScenario


class ScenarioCommands(Overview):
    """Shows its content as shell code, with the flags that choose a scenario for `SCENARIO`."""

    has_content = True

    def prepare(self, node: overview) -> None:
        self.assert_has_content()
        self.env.metadata[self.env.docname][COMMANDS] = ""
        node["code"] = "\n".join(self.content)

    @staticmethod
    def draw(app: Sphinx, node: overview, scenarios: list[SiteScenario]) -> nodes.Element:
        """A block for each scenario. The style sheet shows the one that the address names."""
        advice = "To get the commands, open a guide, make your choice, and follow its stamp's link."
        box = nodes.container(classes=["execdocs-commands", "no-search"], is_div=True)
        box += [_block(node["code"], each) for each in scenarios if each.commands_anchor]
        box += nodes.paragraph("", advice)
        return box


def _block(template: str, shown: SiteScenario) -> nodes.Element:
    scenario, title, choice = shown.scenario, shown.title, shown.post.label
    flags = ["--scenarios", json.dumps([scenario.id], ensure_ascii=False)]
    if scenario.needs.root:
        flags += ["--allow", "root"]
    code = template.replace("SCENARIO", shlex.join(flags))
    lead = nodes.paragraph("", "", nodes.strong("", f"{title} ({choice})" if choice else title))
    if needs := phrases(scenario.needs):
        lead += nodes.Text(f". Needs: {', '.join(needs)}.")
    block = nodes.literal_block(code, code, language="text")
    return nodes.container("", lead, block, ids=[shown.commands_anchor], is_div=True)
