"""Read a part of a doctree as any variant shows it. The doctree itself holds the first."""

from docutils import nodes

from ..markup.nodes import Shown, Varying, note_of


def text_for(node: nodes.Node, variant: str | None) -> str:
    """The text that a reader of the variant sees."""
    if not isinstance(node, nodes.Element):
        return node.astext()
    if is_absent(node, variant):
        return ""
    if varying := note_of(node, Varying):
        return varying.text(node.astext(), variant)
    return "".join(text_for(child, variant) for child in node.children)


def is_absent(node: nodes.Element, variant: str | None) -> bool:
    """Whether the node is only for other variants."""
    shown = note_of(node, Shown)
    return bool(shown and variant not in shown.variants)
