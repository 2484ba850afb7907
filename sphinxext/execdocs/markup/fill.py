"""One pass over a parsed page that puts the values in. Coming after parsing, they stay text."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform

from . import inline, lost_markup
from .blocks import fill_block
from .cells import GENERATED
from .conditions import dropped_from_html
from .nodes import Picker, TypedOptions, note_of, shown_for, take_note
from .page import NameScope, ScopeChange, current_page
from .variants import finish_picker, finish_scenario

_UNSEEN = (nodes.substitution_definition, nodes.raw, nodes.math, nodes.math_block)


class FillPage(SphinxTransform):
    """Fills in values, and notes each step."""

    # After substitutions; before labels move onto the next node, which may be about to go.
    default_priority = 230

    def apply(self, **kwargs: Any) -> None:
        page = current_page(self.env)
        self.scope = NameScope(page, {})
        self.highlight: str = self.config.highlight_language
        self.scenario: nodes.Element | None = None
        self.pickers: list[tuple[nodes.Element, NameScope]] = []
        self._children(self.document, page.runs)
        finish_scenario(self.scenario, self.scope)
        for node, scope in self.pickers:
            finish_picker(node, scope)
        if page.data_is_missing:
            page.findings = [each for each in page.findings if each.rule != "unknown-name"]

    def _children(self, parent: nodes.Element, tested: bool) -> None:
        """Fill the node's children. Where the page is `tested`, each block needs a language."""
        children: list[nodes.Node] = []
        for child in parent.children:
            child.parent = parent  # `tab-set-code` leaves it unset.
            if isinstance(child, nodes.Text) and "{{" in child:
                inline.check_prose(child, self.scope)
            children += self._fill(child, tested) if isinstance(child, nodes.Element) else [child]
        parent[:] = children

    def _fill(self, node: nodes.Element, tested: bool) -> list[nodes.Element]:
        """Fill a node, and give what takes its place."""
        if isinstance(node, ScopeChange):
            self.scope = node["scope"]
            return []
        if isinstance(node, nodes.literal_block | nodes.doctest_block):
            return self._block(node, node, tested)
        if node.get("literal_block") and isinstance(node[-1], nodes.literal_block):
            return self._block(node[-1], node, tested)
        self._fill_in_place(node, tested)
        return [node]

    def _fill_in_place(self, node: nodes.Element, tested: bool) -> None:
        if "execdocs_scenario" in node.attributes:
            finish_scenario(self.scenario, self.scope)
            self.scenario = node
        elif note_of(node, Picker):
            self.pickers.append((node, self.scope))
        elif "execdocs_expression" in node.attributes:
            inline.fill_value(node, self.scope)
        elif isinstance(node, nodes.literal):
            inline.fill_literal(node, self.scope)
        elif isinstance(node, nodes.system_message):
            lost_markup.check_message(node, self.scope)
        elif isinstance(node, nodes.comment):
            lost_markup.check_comment(node, self.scope.page)
        elif isinstance(node, addnodes.highlightlang):
            self.highlight = node["lang"]
        elif not isinstance(node, _UNSEEN) and GENERATED not in node["classes"]:
            self._container(node, tested)

    def _container(self, node: nodes.Element, tested: bool) -> None:
        if isinstance(node, nodes.reference):
            inline.fill_link(node, self.scope)
        is_cell = "nb_element" in node  # A notebook's cell and its output need no language.
        dropped, highlight = dropped_from_html(node, self.env), self.highlight
        self._children(node, tested and not is_cell and not dropped)
        if dropped and isinstance(node, addnodes.only):  # It goes before languages are given out.
            self.highlight = highlight

    def _block(
        self, block: nodes.Element, outer: nodes.Element, tested: bool
    ) -> list[nodes.Element]:
        """Fill a block. `outer` is the block, or the wrapper that holds it and its caption."""
        options = take_note(block, TypedOptions)
        scope = around = self.scope
        if options and "when" in options.texts:
            if not (met := around.where(options.texts["when"], options.place_of("when"))):
                return []
            scope = met
        if outer is not block:
            self.scope = scope
            self._fill(outer[0], tested)  # type: ignore[arg-type]
            self.scope = around
        fill_block(block, scope, options, self.highlight, tested)
        return [outer if scope is around else shown_for(scope.variants, outer)]
