"""What the directives share: they record what was typed, and where, for the fill pass."""

import re

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from .lost_markup import dropped_options
from .nodes import Place, add_note, pending
from .options import TypedOptions
from .page import current_page


class BaseDirective(SphinxDirective):
    """Leaves a `pending` node with its argument and options."""

    final_argument_whitespace = True

    def typed_options(self) -> TypedOptions:
        """The options, each with its line. Those that MyST dropped are reported."""
        page = current_page(self.env)
        place = place_of(self)
        source = page.sources.lines(place.source)[place.line - 1 :]
        for offset, message in dropped_options(self, source):
            page.report(Place(place.source, place.line + offset), "bad-option", message)
        below = source[1:51]
        places = {
            match[1]: Place(place.source, number)
            for number, line in reversed(list(enumerate(below, place.line + 1)))
            if (match := re.match(r"[\s>|]*:?([\w-]+):", line)) and match[1] in self.options
        }
        return TypedOptions(dict(self.options), place, places)

    def run(self) -> list[nodes.Node]:
        kind = self.name.lower()
        node = pending(kind=kind, argument=" ".join("".join(self.arguments).splitlines()))
        self.set_source_info(node)
        add_note(node, self.typed_options())
        self.add_name(node)
        if self.has_content:
            self.assert_has_content()
            self.state.nested_parse(self.content, self.content_offset, node)
        return [node]


def place_of(directive: SphinxDirective) -> Place:
    """The line that opens the directive."""
    sources = current_page(directive.env).sources
    hint = sources.place(*directive.get_source_info())
    in_rst = type(directive.state).__module__.startswith("docutils")
    opening = f"{directive.name}::" if in_rst else f"{{{directive.name}}}"
    return sources.find(opening, hint)
