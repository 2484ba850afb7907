"""One pass over a parsed page that puts the values in. Coming after parsing, they stay text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform

from ..data import DataError
from . import inline, lost_markup
from .blocks import fill_block, read_option
from .conditions import dropped_from_html
from .images import docker_image
from .nodes import Cases, Start, add_note, pending, shown_for, take_note
from .options import TypedOptions
from .page import current_page
from .scope import NameScope
from .tables import data_table
from .variants import Choice

_UNSEEN = (nodes.substitution_definition, nodes.raw, nodes.math, nodes.math_block)


class FillPage(SphinxTransform):
    """Fills in values, carries out the pending directives, and notes each step."""

    # After substitutions; before labels move onto the next node, which may be about to go.
    default_priority = 230

    def apply(self, **kwargs: Any) -> None:
        self.page = current_page(self.env)
        self.scope = NameScope(self.page)
        self.highlight: str = self.config.highlight_language
        self.tested = self.page.runs
        self.branches = 0  # the tabs and `when` blocks around the current node
        self.choice: Choice | None = None
        self.scenario: tuple[nodes.Element, str, TypedOptions] | None = None
        self.choice_ends_with_scenario = False
        self._children(self.document)
        self._end_scenario()
        self._end_choice()

    def _children(self, parent: nodes.Element) -> None:
        children: list[nodes.Node] = []
        for child in parent.children:
            child.parent = parent  # `tab-set-code` leaves it unset.
            if isinstance(child, nodes.Element):
                children += self._element(child)
                continue
            if isinstance(child, nodes.Text) and "{{" in child:
                inline.check_prose(child, self.scope)
            children.append(child)
        parent.children = children
        for child in children:
            child.parent = parent

    def _element(self, node: nodes.Element) -> list[nodes.Node]:
        """What takes the node's place."""
        if isinstance(node, pending):
            return self._directive(node)
        if isinstance(node, nodes.literal_block | nodes.doctest_block):
            return self._block(node, node)
        if node.get("literal_block") and isinstance(node[-1], nodes.literal_block):
            return self._block(node[-1], node)
        if "execdocs_expression" in node.attributes:
            inline.fill_value(node, self.scope)
        elif isinstance(node, nodes.literal):
            inline.fill_literal(node, self.scope)
        elif isinstance(node, nodes.system_message):
            lost_markup.check_message(node, self.page, self.scope)
        elif isinstance(node, nodes.comment):
            lost_markup.check_comment(node, self.page)
        elif isinstance(node, addnodes.highlightlang):
            self.highlight = node["lang"]
        elif not isinstance(node, _UNSEEN):
            self._container(node)
        return [node]

    def _container(self, node: nodes.Element) -> None:
        if isinstance(node, nodes.reference):
            inline.fill_link(node, self.scope)
        tested, is_tab = self.tested, node.get("design_component") == "tab-item"
        is_cell = "nb_element" in node  # A notebook's cell and its output need no language.
        dropped, highlight = dropped_from_html(node, self.env), self.highlight
        self.tested = tested and not is_cell and not dropped
        self.branches += is_tab
        self._children(node)
        self.branches -= is_tab
        self.tested = tested
        if dropped and isinstance(node, addnodes.only):  # It goes before languages are given out.
            self.highlight = highlight

    def _block(self, block: nodes.Element, outer: nodes.Element) -> list[nodes.Node]:
        """`outer` is the block, or the wrapper that holds it and its caption."""
        options = take_note(block, TypedOptions)
        variants: list[str | None] = [None]
        if options and "when" in options.texts:
            variants = self.scope.where(options.texts["when"], options.place_of("when"))
        if not variants:
            return []
        with self._only(variants):
            if outer is not block:
                self._element(outer[0])  # type: ignore[arg-type]
            fill_block(block, self.scope, options, self.highlight, self.tested)
        return [outer if variants == [None] else shown_for(variants, outer)]

    def _directive(self, node: pending) -> list[nodes.Node]:
        kind, argument = node["kind"], node.get("argument")
        options = take_note(node, TypedOptions)
        if options is None:
            self.scope.names = node["bindings"]
            return []
        if kind == "when":
            return self._when(node, options)
        if kind == "docker-image":
            return self._distinct(
                node, docker_image(argument or "image", options.place, self.scope)
            )
        if kind.endswith("-table"):
            models = kind == "model-table"
            tables = data_table(argument or "models", options, self.scope, models=models)
            return self._distinct(node, tables)
        try:
            start = self._start_scenario if kind == "scenario" else self._start_choice
            return [start(argument, options)]
        except DataError as error:
            if not (self.page.data_is_missing and error.rule == "unknown-name"):
                self.page.report(options.place, error.rule, str(error))
            self.page.data_is_missing |= kind == "variants"
            return []

    def _when(self, node: pending, options: TypedOptions) -> list[nodes.Node]:
        variants = self.scope.where(node["argument"], options.place)
        if not variants:
            for message in node.findall(nodes.system_message):
                lost_markup.check_message(message, self.page, self.scope)
            return []
        with self._only(variants):
            self._children(node)
        return node.children if variants == [None] else [shown_for(variants, *node.children)]

    @contextmanager
    def _only(self, variants: list[str | None]) -> Iterator[None]:
        if variants == [None]:
            yield
            return
        before = self.scope.variants
        self.scope.variants = {id_: before[id_] for id_ in variants if id_ is not None}
        self.branches += 1
        yield
        self.branches -= 1
        self.scope.variants = before

    def _distinct(self, node: pending, cases: Cases[nodes.Element]) -> list[nodes.Node]:
        """One copy of each different result, shown for the variants that have it."""
        groups: dict[str, list[str | None]] = {}
        for variant, result in cases.items():
            groups.setdefault(result.pformat() if variant else "", []).append(variant)
        results = [cases[variants[0]] for variants in groups.values()]
        if len(results) > 1:
            wrapped = map(shown_for, groups.values(), results)
            results = [nodes.container("", *wrapped)]
        for result in results:  # `:name:` must lead to it.
            result.update_basic_atts(node)
            self.document.ids.update(dict.fromkeys(node["ids"], result))
        return list(results)

    def _start_choice(self, argument: str, options: TypedOptions) -> nodes.Element:
        if self.choice:
            line = self.choice.options.place.line
            message = f"the picker on line {line} is still in force, and a scenario has one at most"
            raise DataError("two-pickers", f"{message}; put each picker after its own `scenario`")
        self.choice = Choice(argument, options, self.scope)
        self.choice_ends_with_scenario = self.scenario is not None
        self.scope.variable, self.scope.variants = self.choice.picker.name, self.choice.items
        return self.choice.node

    def _end_choice(self) -> None:
        if self.choice:
            self.choice.close(self.scope.keys_used)
        self.choice, self.scope = None, NameScope(self.page, self.scope.names)

    def _start_scenario(self, name: str, options: TypedOptions) -> nodes.Element:
        if self.branches:
            raise DataError("bad-scenario", "a scenario cannot start inside a tab or a `when`")
        if not re.fullmatch(r"[\w.+-]+", name):
            message = f"`{name}` cannot be part of an id; use letters, digits, `.`, `_` and `-`"
            raise DataError("bad-scenario", message)
        self._end_scenario()
        if self.choice_ends_with_scenario:
            self._end_choice()
        self.scenario = (nodes.container(is_div=True), name, options)
        return self.scenario[0]

    def _end_scenario(self) -> None:
        """Its options are read last, because they may use the picker that follows them."""
        if self.scenario:
            node, name, options = self.scenario
            read = {option: read_option(option, options, self.scope) for option in options.texts}
            needs, timeout = read.get("requires", {}), read.get("timeout", {})
            picker = self.choice.picker if self.choice else None
            add_note(node, Start(name, options.place, picker, needs, timeout))
