"""What a page's scripts need, as JSON in the page.

The HTML holds the first variant, highlighted as usual. Of the others only the values that differ
are sent, each list of them once, with the places where they go.
"""

import json
from collections.abc import Mapping
from typing import Any

from docutils import nodes

from ..markup.nodes import Picker, Shown, StepBlock, Target, Varying, note_of
from ..plan import Step
from ..plan.languages import has_prompts, is_shell
from ..syntax.console import parse_console
from .proof import TabPath
from .stamps import VERDICTS


class ScriptState:
    """Gathers the nodes that the scripts act on, and gives each a class with its number."""

    def __init__(self, has_copy_buttons: bool) -> None:
        self._entries: list[dict[str, Any]] = []
        self._has_copy_buttons = has_copy_buttons
        self._pickers: dict[int, tuple[int, Picker]] = {}  # with its number, by its `id`
        self._columns: dict[str, int] = {}  # the number of each, by its JSON

    @property
    def is_empty(self) -> bool:
        return not (self._entries or self._pickers)

    def number_of(self, picker: Picker) -> int:
        """The picker's index in the state. A new picker is added."""
        return self._pickers.setdefault(id(picker), (len(self._pickers), picker))[0]

    def add(self, node: nodes.Element, picker: Picker | None) -> None:
        entry = self._variations(node, picker) if picker else {}
        if block := note_of(node, StepBlock):
            lines = {variant: _command_lines(step) for variant, step in block.steps.items()}
            entry["commands"] = first = next(iter(lines.values()))
            if picker and any(each != first for each in lines.values()):
                entry["commandsColumn"] = self._column(lines, picker)
        if picker and entry.keys() - {"commands"}:
            entry["picker"] = self.number_of(picker)
        if path := note_of(node, TabPath):
            entry["tabs"] = path.names
        if entry:
            node["classes"] = [*node["classes"], f"execdocs-{len(self._entries)}"]
            self._entries.append(entry)

    def as_node(self) -> nodes.raw:
        state = {
            "pickers": [[v.id for v in picker.variants] for _, picker in self._pickers.values()],
            "columns": [json.loads(column) for column in self._columns],
            "entries": self._entries,
            "hasCopyButtons": self._has_copy_buttons,
            "verdicts": VERDICTS,
        }
        text = json.dumps(state, separators=(",", ":")).replace("<", "\\u003c")
        html = f'<script type="application/json" id="execdocs-state">{text}</script>\n'
        return nodes.raw("", html, format="html")

    def _variations(self, node: nodes.Element, picker: Picker) -> dict[str, Any]:
        entry: dict[str, Any] = {}
        if shown := note_of(node, Shown):
            entry["shown"] = self._column(dict.fromkeys(shown.variants, 1), picker)
        if target := note_of(node, Target):
            entry["href"] = self._column(target.urls, picker)
        if varying := note_of(node, Varying):
            text = node.astext()
            entry["slots"] = [
                (
                    text.count("\n", 0, start),
                    _length(text[text.rfind("\n", 0, start) + 1 : start]),
                    _length(text[start:end]),
                    self._column(texts, picker),
                )
                for start, end, texts in varying.slots
            ]
        return entry

    def _column(self, cases: Mapping[Any, Any], picker: Picker) -> int:
        """The index of a column: a list with a value for each variant, or 0 where it has none."""
        column = json.dumps([cases.get(variant.id, 0) for variant in picker.variants])
        return self._columns.setdefault(column, len(self._columns))


def _length(text: str) -> int:
    """The text's length as JavaScript counts it."""
    return len(text.encode("utf-16-le")) // 2


def _command_lines(step: Step) -> list[tuple[int, int]] | None:
    """Each line to copy, with the width of its prompt. None stands for the whole block."""
    if not has_prompts(step.language):
        return None
    lines = step.code.split("\n")
    if is_shell(step.language):
        return [
            (number, len(lines[number]) - len(code))
            for exchange in parse_console(step.code)
            for number, code in enumerate(exchange.code.split("\n"), exchange.offset)
        ] or None
    found: list[tuple[int, int]] = []
    for number, line in enumerate(lines):
        continues = line.startswith("...") and found and found[-1][0] == number - 1
        if line.startswith(">>>") or continues:
            found.append((number, 4))
    return found or None
