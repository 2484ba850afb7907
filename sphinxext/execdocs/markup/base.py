"""What the directives share: their place in the file, their options' lines, and their errors."""

import re
from typing import Any

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from ..data import DataError
from ..plan.options import read_flag
from .lost_markup import dropped_options, in_myst
from .nodes import Cases, Place, TypedOptions, shown_for
from .page import NameScope, current_page


class BaseDirective(SphinxDirective):
    """A directive whose `build` may raise DataError, which becomes a finding at its line."""

    final_argument_whitespace = True
    binds_names = False  # if so, its failure explains any unknown name on the page

    def run(self) -> list[nodes.Node]:
        self.page, self.place = current_page(self.env), place_of(self)
        self.argument = " ".join("".join(self.arguments).splitlines())
        self.typed = self._typed_options()
        try:
            return self.build()
        except DataError as error:
            self.page.report(self.place, error.rule, str(error))
            self.page.data_is_missing |= self.binds_names
            return []

    def build(self) -> list[nodes.Node]:
        """What the directive puts in the page."""
        raise NotImplementedError

    def distinct(self, cases: Cases[nodes.Element]) -> list[nodes.Node]:
        """One copy of each different result, shown for the variants that have it."""
        groups: dict[str, list[str | None]] = {}
        for variant, result in cases.items():
            groups.setdefault(result.pformat() if variant else "", []).append(variant)
        results = [cases[variants[0]] for variants in groups.values()]
        if len(results) > 1:
            results = [nodes.container("", *map(shown_for, groups.values(), results))]
        for result in results:
            self.add_name(result)
        return list(results)

    def _typed_options(self) -> TypedOptions:
        """The options with their lines. Any that MyST has dropped is reported."""
        source, line = self.place
        lines = self.page.sources.lines(source)
        for offset, message in dropped_options(self, lines, line):
            self.page.report(Place(source, line + offset), "bad-option", message)
        places: dict[str, Place] = {}
        for number, text in enumerate(lines[line : line + 50], line + 1):
            if (match := re.match(r"[\s>|]*:?([\w-]+):", text)) and match[1] in self.options:
                places.setdefault(match[1], Place(source, number))
        return TypedOptions(dict(self.options), self.place, places)


def place_of(directive: SphinxDirective) -> Place:
    """The line that opens the directive."""
    sources = current_page(directive.env).sources
    opening = f"{{{directive.name}}}" if in_myst(directive) else f"{directive.name}::"
    return sources.find(opening, sources.place(*directive.get_source_info()))


def evaluate(directive: SphinxDirective, expression: str) -> Any:
    """A value from the catalogs above another directive. None after an error, which is reported."""
    page = current_page(directive.env)
    return NameScope(page, page.names).values(expression, place_of(directive)).get(None)


def flag(text: str | None) -> str:
    """Read an option with no value. Docutils' own would let MyST take `:hidden: false` for yes."""
    read_flag((text or "").strip())
    return ""
