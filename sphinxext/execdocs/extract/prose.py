"""The text that readers see, with the source's own line breaks."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform

from ..markup.cells import GENERATED
from ..markup.nodes import Place
from ..markup.page import current_page
from ..markup.sources import Sources
from ..plan import Prose
from .store import ExtractPage, extracts_in

_NOT_PROSE = (
    nodes.FixedTextElement,  # code, output, formulas, comments and raw markup
    nodes.literal,
    nodes.math,
    nodes.system_message,
    nodes.problematic,
    nodes.substitution_definition,
    nodes.footnote_reference,
    nodes.citation_reference,
    nodes.label,
    nodes.option_group,
    addnodes.desc_signature,
    addnodes.literal_strong,
    addnodes.literal_emphasis,
    addnodes.manpage,
    addnodes.productionlist,
)
_ADDRESS = re.compile(r"\b[a-z][a-z0-9+]*://\S+")


class ExtractProse(SphinxTransform):
    """Stores a page's text for the spelling check. An ordinary build does not run it."""

    default_priority = ExtractPage.default_priority + 1

    def apply(self, **kwargs: Any) -> None:
        page = current_page(self.env)
        generated = sorted(page.generated_prose)
        found = (*_passages(self.document, page.sources), *generated)
        extracts_in(self.env)[self.env.docname].prose = tuple(
            Prose(passage.source, passage.line, text)
            for passage in found
            if any(map(str.isalpha, text := _ADDRESS.sub(" ", passage.text)))
        )


def _passages(parent: nodes.Element, sources: Sources, in_text: bool = False) -> Iterator[Prose]:
    """Each paragraph, title and such below the node. `in_text` says that it is inside one."""
    for node in parent.children:
        if not isinstance(node, nodes.Element) or _is_not_prose(node):
            continue
        for text in _attribute_texts(node):
            yield Prose(*sources.find(text.split("\n")[0], sources.hint(node)), text)
        is_text = isinstance(node, nodes.TextElement)
        if is_text and not in_text:
            yield from _passage(node, sources)
        yield from _passages(node, sources, in_text or is_text)


def _passage(node: nodes.Element, sources: Sources) -> Iterator[Prose]:
    """The node's text. Markup can swallow a line break, so each piece is looked up in the file."""
    start: Place | None = None
    text, line, breaks = "", 0, 0
    for piece in _pieces(node):
        if piece == "\n":
            breaks += 1
        elif not piece.strip():
            text += piece
        elif start is None:
            start = sources.find(piece.strip(), sources.hint(node))
            text, line, breaks = piece, start.line, 0
        else:
            found = sources.find(piece.strip(), Place(start.source, line + breaks), forward=True)
            text += "\n" * (found.line - line) + piece
            line, breaks = found.line, 0
    if start:
        yield Prose(*start, text)


def _pieces(node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.Text):
        yield from re.split("(\n)", node.astext())
    elif isinstance(node, nodes.Element) and _is_not_prose(node):
        yield " "
    else:
        for child in node.children:
            yield from _pieces(child)


def _is_not_prose(node: nodes.Element) -> bool:
    if isinstance(node, addnodes.pending_xref):  # Without a title, its text is a label.
        return not node.get("refexplicit") and node.get("reftype") != "term"
    if isinstance(node, nodes.reference):
        return node.get("refuri", "").removeprefix("mailto:") == node.astext()
    if isinstance(node, nodes.field_list):  # At the top of a page, it is metadata.
        return isinstance(node.parent, nodes.document)
    classes = node["classes"]
    return isinstance(node, _NOT_PROSE) or GENERATED in classes or "execdocs-value" in classes


def _attribute_texts(node: nodes.Element) -> list[str]:
    if isinstance(node, addnodes.toctree):
        return list(filter(None, (node.get("caption"), *(title for title, _ in node["entries"]))))
    if isinstance(node, nodes.image) and node.get("alt"):
        return [node["alt"]]
    return []
