"""`variants`: the list that a picker offers, and the table that stands in for it."""

import json
import re
from collections.abc import Mapping
from typing import Any

from docutils import nodes

from ..data import Code, DataError, Names, as_text
from ..data.expressions import evaluate, field_of
from ..data.filters import quote
from ..data.values import is_scalar
from ..plan.findings import did_you_mean
from .cells import GENERATED, Cells, heading_for
from .nodes import Picker, Variant, add_note
from .options import TypedOptions
from .scope import NameScope

MAX_VARIANTS = 5000


class Choice:
    """A `variants` directive in force. Raises DataError if it cannot be."""

    def __init__(self, argument: str, options: TypedOptions, scope: NameScope) -> None:
        match = re.fullmatch(r"([A-Za-z_]\w*)\s+in\s+(.+)", argument)
        if not match:
            raise DataError("bad-expression", "write `NAME in EXPR`, such as `model in models`")
        name, expression = match.groups()
        self.options, self.page = options, scope.page
        self.items: dict[str, Any] = {}
        variants = []
        for item in _items(expression, scope.names):
            variant = self._variant(item, scope.names)
            if variant.id not in self.items:
                self.items[variant.id] = item
                variants.append(variant)
            elif not any(finding.rule == "duplicate-id" for finding in self.page.findings):
                raise DataError("duplicate-id", f"two variants have the id `{variant.id}`", item)
        caption = options.texts.get("caption") or heading_for(name)
        self.page.note_prose(caption, options.place_of("caption"))
        self.picker = Picker(name, caption, tuple(variants))
        self.node = nodes.container(classes=[GENERATED], is_div=True, support_smartquotes=False)
        add_note(self.node, self.picker)

    def close(self, keys_used: Mapping[str, None]) -> None:
        """For a reader with no picker: say which variant is shown, and list what differs."""
        caption, variants = self.picker.caption, self.picker.variants
        shown = nodes.strong("", variants[0].label)
        notice = nodes.paragraph("", f"{caption} shown here: ", shown, nodes.Text("."))
        self.node += notice
        if len(variants) == 1:
            return
        notice += nodes.Text(" For another, use its values from this table.")
        labels = [variant.label for variant in variants]
        columns: dict[str, list[Any]] = {caption: [nodes.Text(label) for label in labels]}
        for key in keys_used:
            values = [_plain_value(item, key) for item in self.items.values()]
            if len(set(values)) > 1 and values != labels:
                columns.setdefault(heading_for(key), values)
        cells = Cells(self.page, self.options.place)
        rows = [cells.row(row) for row in zip(*columns.values(), strict=True)]
        self.node += cells.table(list(columns), rows)

    def _variant(self, item: Any, names: Names) -> Variant:
        if not isinstance(item, Mapping):
            self.page.note_prose(item, self.options.place)
            return Variant(as_text(item, "a variant"), as_text(item, "a variant"), None)
        keys = {"id": "id", "label": "name" if "name" in item else None, "group": None}
        texts: dict[str, str] = {}
        for option, default in keys.items():
            if (key := self.options.texts.get(option, default)) is None:
                continue
            if key.isidentifier() and key not in item:
                hint = did_you_mean(key, item) or f"; name the right one with :{option}:"
                raise DataError("unknown-key", f"a variant has no key `{key}`{hint}", item)
            value = field_of(item, key, names)
            texts[option] = " ".join(as_text(value, key).split())
            if not texts[option]:
                raise DataError("bad-value", f"a variant's `{key}` is empty", item)
            if option != "id":
                self.page.note_prose(value, self.options.place)
        return Variant(texts["id"], texts.get("label", texts["id"]), texts.get("group"))


def _items(expression: str, names: Names) -> list[Any]:
    items = evaluate(expression, names)
    if not isinstance(items, list | tuple) or not items:
        raise DataError("bad-value", f"`{expression}` is not a list with something in it", items)
    if len(items) > MAX_VARIANTS:
        raise DataError("too-large", f"{len(items):,} variants pass the limit of {MAX_VARIANTS:,}")
    return list(items)


def _plain_value(item: Any, key: str) -> str | None:
    value = item.get(key) if isinstance(item, Mapping) else None
    if isinstance(value, Mapping | list):
        try:
            return Code(quote(value))
        except DataError:  # it is nested, or holds no shell variables
            return Code(json.dumps(value, default=str))
    return Code(as_text(value, key)) if is_scalar(value) else None
