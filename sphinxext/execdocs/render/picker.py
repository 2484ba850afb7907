"""The picker's HTML: a native `select`, which keyboards, screen readers and phones all know."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from ..markup.nodes import Picker, Variant


class hidden(nodes.container):
    """Content that the first variant does not have."""


def control(
    picker: Picker, number: int, original: nodes.Element, links: nodes.Element
) -> nodes.Element:
    """The picker as a page shows it: a `select` where scripts run, and `links` elsewhere."""
    name = f"execdocs-picker-{number}"
    html = (
        f'<div class="execdocs-picker"><div class="execdocs-control">'
        f'<label for="{name}">{escape(picker.caption)}</label>'
        f'<select id="{name}" name="{escape(picker.name)}" autocomplete="off" '
        f'aria-describedby="{name}-note">{_options(picker)}</select>'
        f'<a class="execdocs-verdict" href="#{name}-box"></a>'
        f'<span id="{name}-note" role="status">The text and commands below follow your choice.'
        '</span><button type="button">OK</button></div></div>\n'
    )
    proofs = [node for node in original.children if _is_proof(node)]
    parts = [nodes.raw("", html, format="html"), links, *proofs]
    return nodes.container(
        "", *parts, ids=[f"{name}-box"], classes=["execdocs-choice"], is_div=True
    )


def _is_proof(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Element) and "execdocs-proof" in node["classes"]


def _options(picker: Picker) -> str:
    groups: dict[str | None, list[Variant]] = {}
    for variant in picker.variants:
        groups.setdefault(variant.group, []).append(variant)
    html = ""
    for group, variants in groups.items():
        options = "".join(
            f'<option value="{escape(v.id)}">{escape(v.label)}</option>\n' for v in variants
        )
        html += f'<optgroup label="{escape(group)}">{options}</optgroup>' if group else options
    return html


def _visit_hidden(translator: HTML5Translator, node: hidden) -> None:
    translator.body.append(translator.starttag(node, "div", hidden="hidden"))


def _depart_hidden(translator: HTML5Translator, node: hidden) -> None:
    translator.body.append("</div>\n")


def setup(app: Sphinx) -> None:
    app.add_node(hidden, html=(_visit_hidden, _depart_hidden))
