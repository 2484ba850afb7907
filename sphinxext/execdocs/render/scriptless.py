"""For a reader with no JavaScript: a plain copy of the page for each of a picker's variants."""

from collections.abc import Iterable
from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from ..markup.nodes import Picker, Shown, Target, Variant, Varying, note_of
from .files import PageFiles
from .variants import is_absent, text_for

# By the names of docutils' and sphinx-design's nodes. Of any other, only the content is kept.
_TAGS = {
    "title": "h2",
    "rubric": "h3",
    "sd_tab_label": "h3",
    "dropdown_title": "h3",
    "paragraph": "p",
    "term": "h4",
    "caption": "h4",
    "literal_block": "pre",
    "literal": "code",
    "strong": "strong",
    "bullet_list": "ul",
    "enumerated_list": "ol",
    "list_item": "li",
    "table": "table",
    "row": "tr",
    "entry": "td",
}
_LEFT_OUT = (nodes.raw, nodes.comment, nodes.substitution_definition, nodes.system_message)
# A longer table may have a row for each variant, so its copies would grow with their square.
_MOST_ROWS = 50
_PAGE = """<!DOCTYPE html>
<html lang="{language}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><meta name="robots" content="noindex">
<title>{label}</title>
<style>:root {{ color-scheme: light dark }}
body {{ max-width: 50em; margin: auto; padding: 1em; font: 1em/1.5 sans-serif }}
p, pre {{ overflow-wrap: break-word }}
pre {{ padding: 0.75em; white-space: pre-wrap; background: #8882 }}
table {{ display: block; overflow-x: auto; border-collapse: collapse }}
td {{ padding: 0 0.5em; border: 1px solid #888 }}
blockquote {{ margin: 0; padding-left: 1em; border-left: 2px solid #888 }}</style>
<main><h1>{label}</h1>
<p>This is a plain copy for your choice. <a href="{back}">The full page</a> has the links to other
pages, the charts and any long tables.</p>
{body}</main><footer>{footer}</footer></html>
"""


def fallback(*children: nodes.Node) -> nodes.container:
    """A container that the style sheet shows only where scripts do not run."""
    return nodes.container("", *children, classes=["execdocs-fallback"], is_div=True)


def folded(summary: str, *children: nodes.Node) -> list[nodes.Node]:
    """A `details` element. Formats other than HTML show just the content."""
    return [
        nodes.raw("", f"<details><summary>{escape(summary)}</summary>", format="html"),
        *children,
        nodes.raw("", "</details>", format="html"),
    ]


class PlainCopies:
    """Writes the copies of one page under `_variants/`. `pickers` gives each node's picker."""

    def __init__(
        self, app: Sphinx, docname: str, pickers: Iterable[tuple[nodes.Element, Picker | None]]
    ) -> None:
        self._app, self._docname = app, docname
        self._files = PageFiles(app, "_variants", docname, ".html")
        self._pickers = {id(node): (node, picker) for node, picker in pickers}
        self._varying: set[int] = set()  # nodes that differ between variants, or hold one that does
        for node, _ in self._pickers.values():
            if any(note_of(node, kind) for kind in (Shown, Target, Varying)):
                while node and id(node) not in self._varying:
                    self._varying.add(id(node))
                    node = node.parent
        self._fixed: dict[int, str] = {}  # the HTML of the other nodes

    def links(self, doctree: nodes.document) -> dict[int, nodes.Element]:
        """Write a copy for each variant but the first. Gives a list of links by picker's `id`."""
        pickers = (note_of(node, Picker) for node, _ in self._pickers.values())
        return {id(picker): self._list(doctree, picker) for picker in pickers if picker}

    def _list(self, doctree: nodes.document, picker: Picker) -> nodes.Element:
        first, *others = picker.variants
        html = f"<p>{escape(picker.caption)} shown here: <strong>{escape(first.label)}</strong>."
        if others:
            items = (
                f'<li><a href="{self._write(doctree, picker, each)}">{escape(each.label)}</a>'
                for each in others
            )
            html += f" Each other one has a page of its own:<ul>{''.join(items)}</ul>"
        return fallback(nodes.raw("", html, format="html"))

    def _write(self, doctree: nodes.document, picker: Picker, variant: Variant) -> str:
        page = self._app.builder.get_target_uri(self._docname)
        notice: str | list[str] = self._app.config.copyright
        notices = [notice] if isinstance(notice, str) else notice
        text = _PAGE.format(
            language=escape(self._app.config.language),
            label=escape(f"{picker.caption}: {variant.label}"),
            back=escape(relative_uri(f"_variants/{self._docname}/copy.html", page)),
            body=self._html(doctree, picker, variant.id),
            footer="".join(f"<p>© {escape(each)}</p>" for each in notices if each),
        )
        return escape(self._files.write(variant.id, text))

    def _html(self, node: nodes.Node, picker: Picker, variant: str) -> str:
        if not isinstance(node, nodes.Element):
            return escape(node.astext())
        if id(node) in self._varying:
            return self._element(node, picker, variant)
        if id(node) not in self._fixed:
            is_long = isinstance(node, nodes.tbody) and len(node) > _MOST_ROWS
            self._fixed[id(node)] = "" if is_long else self._element(node, picker, variant)
        return self._fixed[id(node)]

    def _element(self, node: nodes.Element, picker: Picker, variant: str) -> str:
        own, chosen = self._pickers[id(node)][1], variant
        if own and own is not picker:  # this part follows another picker
            chosen = own.variants[0].id
        if own and note_of(node, Picker):
            label = next(each.label for each in own.variants if each.id == chosen)
            return f"<p>{escape(own.caption)} shown here: <strong>{escape(label)}</strong>.</p>"
        is_stamp = "execdocs-proof" in node["classes"]
        if isinstance(node, _LEFT_OUT) or is_stamp or is_absent(node, chosen):
            return ""
        if note_of(node, Varying):
            content = escape(text_for(node, chosen))
        else:
            content = "".join(self._html(child, picker, variant) for child in node.children)
        target = note_of(node, Target)
        url = (target and target.urls.get(chosen)) or node.get("refuri", "")
        if isinstance(node, nodes.reference) and url.startswith(("https://", "http://")):
            return f'<a href="{escape(url)}">{content}</a>'
        tag = "blockquote" if "sd-tab-content" in node["classes"] else _TAGS.get(node.tagname)
        return f"<{tag}>{content}</{tag}>" if tag else content
