"""The picker's HTML: a native `select`, which keyboards, screen readers and phones all know."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from ..markup.nodes import Picker, Variant


class hidden(nodes.container):
    """Content that the first variant does not have."""


def control(picker: Picker, number: int, fallback: nodes.Element) -> nodes.Element:
    """The style sheet shows the control or the fallback, by whether scripts run."""
    name = f"execdocs-picker-{number}"
    html = (
        f'<div class="execdocs-picker"><label for="{name}">{escape(picker.caption)}</label>'
        f'<select id="{name}" name="{escape(picker.name)}" autocomplete="off" '
        f'aria-describedby="{name}-note">{_options(picker)}</select>'
        f'<span id="{name}-note" role="status">The text and commands below follow your choice.'
        "</span></div>\n"
    )
    table = nodes.container("", *fallback.children, classes=["execdocs-fallback"], is_div=True)
    return nodes.container("", nodes.raw("", html, format="html"), table, is_div=True)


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
