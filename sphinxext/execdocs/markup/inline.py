"""Values in running text: the role, inline literals and link addresses."""

import re
from typing import Any
from urllib.parse import unquote

from docutils import nodes
from sphinx.util.docutils import SphinxRole

from ..data import Code, DataError, PageLink, as_text
from ..data.placeholders import openings
from .links import page_link
from .lost_markup import prose_braces
from .nodes import Slot, Target, Varying, add_note
from .page import NameScope
from .templates import Template


class ValueRole(SphinxRole):
    """`value`: leaves an empty node for `fill_value`."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        # Smart quotes would turn a value's `--` into a dash.
        node = nodes.inline(self.rawtext, classes=["execdocs-value"], support_smartquotes=False)
        node["execdocs_expression"] = self.text
        return [node], []


def fill_value(node: nodes.Element, scope: NameScope) -> None:
    """Put the result of a `value` role into its node, and note each variant's."""
    typed = node.attributes.pop("execdocs_expression")
    expression = " ".join(typed.splitlines()).strip()
    place = scope.page.sources.find_inline("`" + typed.split("\n")[0], node)
    kinds = set()
    link: PageLink | None = None

    def convert(value: Any) -> str:
        nonlocal link
        if isinstance(value, PageLink):
            link, value = value, value.value
            if scope.varies(expression):
                message = "a `page` link in text cannot follow the picker; put it in a table"
                raise DataError("bad-value", message)
        kinds.add(type(value))
        if not isinstance(value, Code):
            scope.page.note_prose(value, place)
        return " ".join(as_text(value, expression).splitlines())

    texts = scope.values(expression, place, convert)
    first = next(iter(texts.values()), expression)
    shown = nodes.literal("", first) if kinds == {Code} else nodes.Text(first)
    node += page_link(link, [shown], place) if link else shown
    if len(set(texts.values())) > 1:
        add_note(node, Varying((Slot(0, len(first), texts),)))


def fill_literal(node: nodes.Element, scope: NameScope) -> None:
    """Fill the braces in an inline literal."""
    text = node.astext()
    if scope.fills_braces and "{{" in text:
        place = scope.page.sources.find_inline(text.split("\n")[0], node)
        Template.fill(text.replace("\n", " "), scope, place).show_in(node)


def fill_link(node: nodes.Element, scope: NameScope) -> None:
    """Fill the braces in a link's address, which must then be a web address."""
    # MyST has escaped the braces by now.
    address = re.sub("%7B%7B.*?%7D%7D", lambda match: unquote(match[0]), node.get("refuri", ""))
    if not scope.fills_braces or "{{" not in address:
        return
    place = scope.page.sources.find_inline("{{", node)
    template = Template.fill(address, scope, place)
    urls = template.texts()
    wrong = [url for url in urls.values() if not url.startswith(("http://", "https://"))]
    if wrong and not template.failed:
        scope.page.report(place, "bad-value", f"`{wrong[0]}` is not an http or https address")
    node["refuri"] = "" if wrong else next(iter(urls.values()))
    if not wrong and len(set(urls.values())) > 1:
        add_note(node, Target(urls))


def check_prose(node: nodes.Text, scope: NameScope) -> None:
    """Report braces around a bound name in prose, where they would be shown as typed."""
    text = node.astext()
    for match in openings(text, scope):
        typed = text[match.start() :].split("\n")[0].partition("}}")[0]
        place = scope.page.sources.find_inline(typed, node.parent)
        scope.page.report(place, "prose-braces", prose_braces(typed[2:].strip()))
