"""Text with `{{ }}` in it, filled for each variant."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from docutils import nodes

from ..data import as_text
from ..data.placeholders import Placeholder, find_placeholders, unclosed
from ..data.shell import check_value
from ..plan.languages import Language, has_prompts, is_shell
from .nodes import Cases, Place, Slot, Varying, add_note, pick, variants_of
from .page import NameScope


@dataclass(frozen=True)
class Template:
    """A text, with each placeholder's value for each variant."""

    text: str
    values: tuple[tuple[Placeholder, Cases[str]], ...] = ()

    @classmethod
    def fill(
        cls, text: str, scope: NameScope, place: Place, language: Language | None = None
    ) -> "Template":
        """Evaluate the placeholders. In a shell language, an unsafe value is reported."""
        if "{{" not in text or not scope.fills_braces:
            return cls(text)

        def place_at(offset: int) -> Place:
            return Place(place.source, place.line + text.count("\n", 0, offset))

        def convert(placeholder: Placeholder, value: Any) -> str:
            shown = as_text(value, placeholder.expression)
            if is_shell(language):
                check_value(value, shown, placeholder, text, console=has_prompts(language))
            return shown

        for match in unclosed(text, scope):
            message = f"`{match[0]}` has no `}}}}` on its line, or a quote in it is not closed"
            scope.page.report(place_at(match.start()), "bad-expression", message)
        values = (
            (each, scope.values(each.expression, place_at(each.start), partial(convert, each)))
            for each in find_placeholders(text)
        )
        return cls(text, tuple(values))

    @property
    def failed(self) -> bool:
        """Whether a placeholder has no value, which has been reported."""
        return not all(cases for _, cases in self.values)

    def texts(self) -> Cases[str]:
        """The filled text, for each variant."""
        variants = variants_of(cases for _, cases in self.values)
        return {variant: self._slice(0, len(self.text), variant) for variant in variants}

    def show_in(self, node: nodes.Element) -> None:
        """Put the first variant in the node that the text came from, and note the others."""
        first = variants_of(cases for _, cases in self.values)[0]
        highlighted, start = node.rawsource == node.astext(), 0
        for leaf in list(leaves(node)):
            end = start + len(leaf.astext())
            leaf.parent.replace(leaf, nodes.Text(self._slice(start, end, first)))
            start = end
        if highlighted:  # Sphinx tells a code block from a parsed literal by this likeness.
            node.rawsource = node.astext()
        slots, shift = [], 0
        for (start, end, _), cases in self.values:
            length = len(self._slice(start, end, first))
            if len(set(cases.values())) > 1:
                slots.append(Slot(start + shift, start + shift + length, cases))
            shift += length - (end - start)
        if slots:
            add_note(node, Varying(tuple(slots)))

    def _slice(self, start: int, end: int, variant: str | None) -> str:
        """A stretch of the text as typed, filled in for a variant."""
        parts, position = [], start
        for placeholder, cases in self.values:
            if cases and placeholder.start < end and placeholder.end > start:
                # Markup may cut a placeholder in two: its value goes with the first part.
                value = pick(cases, variant) if placeholder.start >= start else ""
                parts += [self.text[position : placeholder.start], value or ""]
                position = placeholder.end
        return "".join(parts) + self.text[position:end]


def leaves(node: nodes.Element) -> Iterator[nodes.Text]:
    """A block's text, less the line numbers that docutils mixes in."""
    return (leaf for leaf in node.findall(nodes.Text) if "ln" not in leaf.parent["classes"])
