"""Turn the notes on a doctree into what its builder can show.

A web page gets the picker. Any other format keeps the first variant and the table of the rest.
"""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.builders.singlehtml import SingleFileHTMLBuilder
from sphinx.util.fileutil import copy_asset

from ..extract.scenarios import Offer
from ..markup.nodes import (
    Block,
    Picker,
    Shown,
    Start,
    Target,
    Varying,
    note_of,
    outermost,
    take_note,
    with_caption,
)
from . import badges, picker
from .downloads import Downloads
from .state import State

STATIC = Path(__file__).parent / "static"
_VARIATIONS: tuple[type, ...] = (Shown, Varying, Target, Block)


def _is_website(app: Sphinx) -> bool:
    builder = app.builder
    return (
        isinstance(builder, StandaloneHTMLBuilder)
        and not isinstance(builder, SingleFileHTMLBuilder)
        and not builder.embedded
    )


def _render(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if not app.builder.format:
        return
    state = State("sphinx_copybutton" in app.extensions) if _is_website(app) else None
    _add_companions(doctree, Downloads(app, docname, with_scripts=state is not None))
    current: Picker | None = None
    for node in list(doctree.findall(nodes.Element)):
        if start := take_note(node, Start):
            current = start.picker
        elif own := take_note(node, Picker):
            current = own
            if state:
                node.replace_self(picker.control(own, state.number_of(own), node))
        elif any(note_of(node, kind) for kind in _VARIATIONS):
            _show_first_variant(node, current, state)
    if state and not state.is_empty:
        doctree["execdocs_scripted"] = True
        doctree += state.as_node()


def _add_companions(doctree: nodes.document, downloads: Downloads) -> None:
    scenario_badges: list[nodes.Element] = []
    for node in list(doctree.findall(nodes.Element)):
        if start := note_of(node, Start):
            scenario_badges = badges.for_scenario(start)
        elif offer := take_note(node, Offer):
            node += downloads.for_offer(offer)
        elif block := note_of(node, Block):
            # Above the first step, and outside any tab or list that it stands in.
            _surround(outermost(node), scenario_badges, [])
            scenario_badges = []
            _surround(with_caption(node), *badges.for_block(block))


def _surround(node: nodes.Element, above: list[nodes.Element], below: list[nodes.Element]) -> None:
    if above or below:
        index = node.parent.index(node)
        node.parent[index : index + 1] = [*above, node, *below]


def _show_first_variant(node: nodes.Element, current: Picker | None, state: State | None) -> None:
    shown = note_of(node, Shown)
    if shown and current and current.variants[0].id not in shown.variants:
        node = _hide(node, keep=state is not None)
    if state:
        state.add(node, current)
    for kind in _VARIATIONS:
        take_note(node, kind)


def _hide(node: nodes.Element, keep: bool) -> nodes.Element:
    """Links to its labels still need somewhere to land."""
    if keep:
        stand_in: nodes.Element = picker.hidden("", *node.children, **node.attributes)
    else:
        labels = [id_ for inner in node.findall(nodes.Element) for id_ in inner["ids"]]
        stand_in = nodes.target(ids=labels)
    node.parent.replace(node, stand_in)
    return stand_in


def _add_assets(app: Sphinx) -> None:
    if app.builder.format == "html":
        copy_asset(STATIC, Path(app.outdir, "_static/execdocs"), force=True)
        app.add_css_file("execdocs/page.css")


def _add_script(app: Sphinx, _name: str, _template: str, _context: Any, doctree: Any) -> None:
    if doctree and doctree.get("execdocs_scripted"):
        app.add_js_file("execdocs/picker.js")
        app.add_js_file("execdocs/copy.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    picker.setup(app)
    app.connect("builder-inited", _add_assets)
    app.connect("doctree-resolved", _render)
    app.connect("html-page-context", _add_script)
