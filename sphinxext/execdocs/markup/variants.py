"""`variants`, `when` and `scenario`: the directives that decide what each reader sees and runs."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.directives import unchanged, unchanged_required
from sphinx.util.typing import OptionSpec

from ..data import Code, DataError, as_text
from ..data.expressions import evaluate, field_of
from ..data.filters import quote
from ..plan.findings import did_you_mean
from .base import BaseDirective
from .blocks import read_option
from .cells import GENERATED, Cells, heading_for
from .nodes import Picker, Start, Variant, add_note, shown_for
from .page import NameScope

MAX_VARIANTS = 5000


class Variants(BaseDirective):
    """`variants`: a picker, which binds a name for the rest of the page or scenario."""

    required_arguments = 1
    binds_names = True
    option_spec: ClassVar[OptionSpec] = dict.fromkeys(
        ("id", "label", "group", "caption"), unchanged_required
    )
    option_help: ClassVar[dict[str, str]] = {
        ":id: KEY": "The key that names a variant in scenario ids and links. The default is `id`.",
        ":label: KEY": "The key that the picker shows. The default is `name`, or else the id.",
        ":group: KEY": "Put the choices under a heading for each value of this key.",
        ":caption: TEXT": "The picker's own label. The default is NAME.",
    }

    def build(self) -> list[nodes.Node]:
        page = self.page
        if earlier := page.scope.picker:
            message = f"the picker of `{earlier.name}` is in force, and a scenario has one at most"
            raise DataError("two-pickers", f"{message}; put each picker after its own `scenario`")
        if not (match := re.fullmatch(r"([A-Za-z_]\w*)\s+in\s+(.+)", self.argument)):
            raise DataError("bad-expression", "write `NAME in EXPR`, such as `model in models`")
        name, expression = match.groups()
        items, variants = {}, []
        for item in self._items(expression):
            variant = self._variant(item)
            if variant.id not in items:
                items[variant.id] = item
                variants.append(variant)
            elif not any(finding.rule == "duplicate-id" for finding in page.findings):
                raise DataError("duplicate-id", f"two variants have the id `{variant.id}`", item)
        caption = self.options.get("caption") or heading_for(name)
        page.note_prose(caption, self.typed.place_of("caption"))
        picker = Picker(name, caption, tuple(variants), ends_with_scenario=page.in_scenario)
        node = nodes.container(classes=[GENERATED], is_div=True, support_smartquotes=False)
        node.source, node.line = self.place
        add_note(node, picker)
        return [page.enter(NameScope(page, page.names, picker, items)), node]

    def _items(self, expression: str) -> list[Any]:
        items = evaluate(expression, self.page.names)
        if not isinstance(items, list | tuple) or not items:
            raise DataError("bad-value", f"`{expression}` is no list, or an empty one", items)
        if len(items) > MAX_VARIANTS:
            raise DataError("too-large", f"there are more than {MAX_VARIANTS:,} variants")
        return list(items)

    def _variant(self, item: Any) -> Variant:
        if not isinstance(item, Mapping):
            self.page.note_prose(item, self.place)
            return Variant(as_text(item, "a variant"), as_text(item, "a variant"), None)
        keys = {"id": "id", "label": "name" if "name" in item else None, "group": None}
        texts: dict[str, str] = {}
        for option, default in keys.items():
            if (key := self.options.get(option, default)) is None:
                continue
            if key.isidentifier() and key not in item:
                hint = did_you_mean(key, item) or f"; name the right one with :{option}:"
                raise DataError("unknown-key", f"a variant has no key `{key}`{hint}", item)
            value = field_of(item, key, self.page.names)
            texts[option] = " ".join(as_text(value, key).split())
            if not texts[option]:
                raise DataError("bad-value", f"a variant's `{key}` is empty", item)
            if option != "id":
                self.page.note_prose(value, self.place)
        return Variant(texts["id"], texts.get("label", texts["id"]), texts.get("group"))


def finish_picker(node: nodes.Element, scope: NameScope) -> None:
    """For a format with no picker, say which variant is shown, and list the values that differ."""
    assert scope.picker
    caption, labels = scope.picker.caption, [variant.label for variant in scope.picker.variants]
    shown = nodes.strong("", labels[0])
    notice = nodes.paragraph("", f"{caption} shown here: ", shown, nodes.Text("."))
    node += notice
    if len(labels) == 1:
        return
    notice += nodes.Text(" For another, use its values from this table.")
    items = [item if isinstance(item, Mapping) else {} for item in scope.variants.values()]
    columns: dict[str, list[Any]] = {caption: [nodes.Text(label) for label in labels]}
    for key in scope.keys_used:
        values = [_as_code(item.get(key)) for item in items]
        if len(set(values)) > 1 and values != labels:
            columns.setdefault(heading_for(key), values)
    cells = Cells(scope.page, scope.page.sources.hint(node))
    rows = [cells.row(row) for row in zip(*columns.values(), strict=True)]
    node += cells.table(list(columns), rows)


def _as_code(value: Any) -> Code | None:
    if value is None:
        return None
    try:
        return Code(quote(value) if isinstance(value, Mapping | list) else as_text(value, ""))
    except DataError:  # It is nested, or holds no shell variables.
        return Code(json.dumps(value, default=str))


class When(BaseDirective):
    """`when`: content for some variants only. If none meets the condition, it is not parsed."""

    required_arguments = 1
    has_content = True

    def build(self) -> list[nodes.Node]:
        self.assert_has_content()
        page, outer = self.page, self.page.scope
        if not (inner := outer.where(self.argument, self.place)):
            return []
        if inner is outer:
            return self.parse_content_to_nodes()
        start = page.enter(inner)
        content = shown_for(inner.variants, *self.parse_content_to_nodes())
        return [start, content, page.enter(replace(outer, names=page.names))]


class ScenarioDirective(BaseDirective):
    """`scenario`: ends the steps so far, and starts an independent scenario."""

    required_arguments = 1
    option_spec: ClassVar[OptionSpec] = dict.fromkeys(("requires", "timeout"), unchanged)
    option_help: ClassVar[dict[str, str]] = {
        ":requires: NEEDS": "Needs to add to each of its steps.",
        ":timeout: TIME": "The time limit for each step that sets none of its own.",
    }

    def build(self) -> list[nodes.Node]:
        page, name = self.page, self.argument
        if not re.fullmatch(r"[\w.+-]+", name):
            message = f"`{name}` cannot be part of an id; use letters, digits, `.`, `_` and `-`"
            raise DataError("bad-scenario", message)
        page.in_scenario = True
        node = nodes.container(is_div=True, execdocs_scenario=(name, self.typed))
        if page.scope.picker and page.scope.picker.ends_with_scenario:
            return [node, page.enter(NameScope(page, page.names))]
        return [node]


def finish_scenario(node: nodes.Element | None, scope: NameScope) -> None:
    """Read a `scenario`'s options in the scope at its end: they may use a picker below them."""
    if node is not None:
        name, options = node.attributes.pop("execdocs_scenario")
        read = {option: read_option(option, options, scope) for option in options.texts}
        needs, timeout = read.get("requires", {}), read.get("timeout", {})
        add_note(node, Start(name, options.place, scope.picker, needs, timeout))
