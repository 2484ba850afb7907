"""sphinxcontrib-datatemplates: give what a template makes the template's own lines.

The extension puts every line that it renders down to the first line of the data file. Here the
template is rendered once more, with a mark on each line, to learn where each line came from.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from typing import Any, ClassVar

from docutils import nodes
from docutils.statemachine import StringList
from jinja2.ext import Extension
from jinja2.lexer import TOKEN_DATA, TOKEN_VARIABLE_BEGIN, Token, TokenStream
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import SphinxDirective

from ..markup.lost_markup import ALREADY_LOGGED, in_myst
from ..markup.nodes import Place, add_note, note_of
from ..markup.page import current_page

_EXTENSION = "sphinxcontrib.datatemplates"
_MARK = re.compile("\0([^\0]*):([0-9]+)\0")


class _MarkLines(Extension):
    """Makes a template write its file and line before each piece of text and each value."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        def mark(line: int) -> str:
            return f"\0{stream.filename or ''}:{line}\0"

        for token in stream:
            if token.type == TOKEN_VARIABLE_BEGIN:
                yield Token(token.lineno, TOKEN_DATA, mark(token.lineno))
            elif token.type == TOKEN_DATA:
                lines = enumerate(token.value.split("\n"), token.lineno)
                marked = (mark(line) + text if text.strip() else text for line, text in lines)
                token = Token(token.lineno, TOKEN_DATA, "\n".join(marked))
            yield token


class _Placing(SphinxDirective):
    """Makes one of the extension's directives note the true line of what it renders."""

    sphinx: ClassVar[Sphinx]
    _parsed = False

    def _make_context(self, *arguments: Any) -> Any:
        self._context = super()._make_context(*arguments)  # type: ignore[misc]
        return self._context

    def run(self) -> list[nodes.Node]:
        # The parser's state is this directive's alone until it returns.
        vars(self.state)["nested_parse"] = partial(self._parse, self.state.nested_parse)
        try:
            result: list[nodes.Node] = super().run()  # type: ignore[assignment]
        finally:
            vars(self.state).pop("nested_parse", None)
        page = current_page(self.env)
        if page.runs and result and not self._parsed:  # All its blocks are lost.
            place = page.sources.place(*self.get_source_info())
            page.report(place, ALREADY_LOGGED, result[0].children[0].astext())
        return result

    def _parse(self, real: Any, lines: StringList, offset: int, node: Any, **more: Any) -> Any:
        """Parse the rendered text, with each line put down to where it was typed."""
        self._parsed, places = True, self._places_of(lines)
        lines.items = [(source, line - 1) for source, line in places]
        result = real(lines, offset, node, **more)
        _place_blocks(node.findall(nodes.literal_block), list(lines), places)
        return result

    def _places_of(self, rendered: StringList) -> list[Place]:
        """Where each rendered line was typed."""
        sources = current_page(self.env).sources
        places = [sources.place(*self.get_source_info())]
        lines = self._marked().splitlines()
        if len(lines) != len(rendered):  # A filter was misled by the marks.
            return places * len(rendered)
        typed = self._typed_places()
        for line in lines:
            if not (mark := _MARK.search(line)):
                places.append(places[-1])
            elif mark[1]:
                places.append(sources.place(mark[1], int(mark[2])))
            else:
                places.append(typed[int(mark[2]) - 1])
        return places[1:]

    def _marked(self) -> str:
        """The template rendered again, with its lines marked."""
        templates = import_module(f"{_EXTENSION}.directive")._templates(self.sphinx.builder)
        try:
            jinja = templates.environment.overlay(extensions=[_MarkLines])
            if name := self.options.get("template"):
                return str(jinja.get_template(name).render(self._context))
            return str(jinja.from_string("\n".join(self.content)).render(self._context))
        except Exception:  # The real rendering worked, and a page must not fail for its lines.
            return ""

    def _typed_places(self) -> list[Place]:
        """Where each line of the directive's own content stands."""
        sources = current_page(self.env).sources
        if not in_myst(self):
            return [sources.place(source, offset + 1) for source, offset in self.content.items]
        # MyST counts from the start of the directive.
        hint = sources.place(*self.get_source_info())
        start = sources.find("".join(self.content[:1]).strip(), hint._replace(line=hint.line + 1))
        return [start._replace(line=start.line + row) for row in range(len(self.content))]


def _place_blocks(blocks: Iterable[nodes.Element], lines: list[str], places: list[Place]) -> None:
    """Note each block's place, found in the rendered text: no file holds its code as shown."""
    lines, start = [line.strip() for line in lines], 0
    for block in blocks:
        code = [line.strip() for line in block.astext().strip("\n").split("\n")]
        rows = (row for row in range(start, len(lines)) if lines[row] == code[0])
        row = next((row for row in rows if lines[row : row + len(code)] == code), None)
        if row is not None and not note_of(block, Place):
            add_note(block, places[row])
            start = row + len(code)


def _replace_directives(app: Sphinx, _config: Config) -> None:
    if _EXTENSION in app.extensions:
        for name, directive in app.registry.domains["datatemplate"].directives.items():
            placing = type(directive.__name__, (_Placing, directive), {"sphinx": app})
            app.add_directive_to_domain("datatemplate", name, placing, override=True)


def setup(app: Sphinx) -> None:
    """Replace the directives once all extensions have loaded, since they come in any order."""
    app.connect("config-inited", _replace_directives)
