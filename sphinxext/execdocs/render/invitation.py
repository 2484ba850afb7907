"""`scenario-commands`: how a reader runs one scenario. A stamp that lacks a run links to it."""

import json
import shlex
from hashlib import sha256

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

from ..markup.cells import Cells
from ..plan import Scenario
from ..plan.wording import phrases
from .history import INVITATION, invitation_page, is_stamped
from .overviews import Overview, placeholder
from .signposts import signpost


class scenario_commands(nodes.General, nodes.Element):
    """Stands for the blocks until every page is read."""


class CommandsDirective(SphinxDirective):
    """Its content is shell code, in which `SCENARIO` stands for the flags that choose one."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        self.env.metadata[self.env.docname][INVITATION] = ""
        return [placeholder(self, scenario_commands(code="\n".join(self.content)), "**")]


class Commands(Overview):
    """Writes a block for each scenario. The style sheet shows the one that the address names."""

    node_type = scenario_commands

    def fill(self, node: nodes.Element, scenarios: list[Scenario], cells: Cells) -> nodes.Element:
        advice = "To get the commands, open a guide, make your choice, and follow its stamp's link."
        box = nodes.container(classes=["execdocs-commands", "no-search"], is_div=True)
        box += [self._block(node["code"], s) for s in scenarios if _can_be_run(self.env, s)]
        box += nodes.paragraph("", advice)
        return box

    def _block(self, template: str, scenario: Scenario) -> nodes.Element:
        flags = ["--scenarios", json.dumps([scenario.id], ensure_ascii=False)]
        if scenario.needs.root:
            flags += ["--allow", "root"]
        code = template.replace("SCENARIO", shlex.join(flags))
        title, choice = self.env.titles[scenario.page].astext(), signpost(self.env, scenario).label
        lead = nodes.paragraph("", "", nodes.strong("", f"{title} ({choice})" if choice else title))
        if needs := phrases(scenario.needs):
            lead += nodes.Text(f". Needs: {', '.join(needs)}.")
        block = nodes.literal_block(code, code, language="text")
        return nodes.container("", lead, block, ids=[_anchor(scenario)], is_div=True)


def address(app: Sphinx, scenario: Scenario) -> str | None:
    """Of the scenario's commands, from its own page, if the site has them."""
    page = invitation_page(app.env)
    if not (page and _can_be_run(app.env, scenario)):
        return None
    return f"{app.builder.get_relative_uri(scenario.page, page)}#{_anchor(scenario)}"


def _can_be_run(env: BuildEnvironment, scenario: Scenario) -> bool:
    return is_stamped(env, scenario) and not (scenario.needs.reboot or scenario.runs_nothing)


def _anchor(scenario: Scenario) -> str:
    return f"run-{sha256(ascii(scenario.id).encode()).hexdigest()[:8]}"


def setup(app: Sphinx) -> None:
    app.add_directive("scenario-commands", CommandsDirective)
    app.add_post_transform(Commands)
