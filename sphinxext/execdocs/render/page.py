"""Turn the notes on a doctree into what its builder can show.

A web page gets the picker. Any other format keeps the first variant and the table of the rest.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.builders.singlehtml import SingleFileHTMLBuilder
from sphinx.util.fileutil import copy_asset

from ..markup.nodes import (
    Picker,
    Shown,
    Start,
    StepBlock,
    Target,
    Varying,
    note_of,
    outermost,
    take_note,
    with_caption,
)
from . import badges, picker
from .files import PageFiles
from .proof import TabPath, add_proofs
from .scriptless import PlainCopies
from .state import ScriptState

STATIC = Path(__file__).parent / "static"
_SCRIPTS = ("tabs", "arrival", "choice", "proof", "copy")  # each needs those before it
_SCRIPTED_NOTES = (Shown, Varying, Target, StepBlock, TabPath)


def is_website(app: Sphinx) -> bool:
    """Whether the pages are written one to a file, for a browser that may run scripts."""
    builder = app.builder
    return (
        isinstance(builder, StandaloneHTMLBuilder)
        and not isinstance(builder, SingleFileHTMLBuilder)
        and not builder.embedded
    )


def _render(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if not app.builder.format:
        return
    state = ScriptState("sphinx_copybutton" in app.extensions) if is_website(app) else None
    add_proofs(app, doctree, PageFiles(app, "_scripts", docname, ".sh") if state else None)
    _add_badges(doctree)
    with_pickers = list(_with_pickers(doctree))
    links = PlainCopies(app, docname, with_pickers).links(doctree) if state else {}
    for node, current in with_pickers:
        if take_note(node, Start):
            node["classes"].append("execdocs-scenario")
        elif own := take_note(node, Picker):
            if state:
                node.replace_self(picker.control(own, state.number_of(own), node, links[id(own)]))
        elif any(note_of(node, kind) for kind in _SCRIPTED_NOTES):
            _show_first_variant(node, current, state)
    if state and not state.is_empty:
        doctree["execdocs_scripted"] = True
        doctree += state.as_node()


def _with_pickers(doctree: nodes.document) -> Iterator[tuple[nodes.Element, Picker | None]]:
    """Every node, with the picker that is in force there."""
    current = None
    for node in list(doctree.findall(nodes.Element)):
        start = note_of(node, Start)
        current = start.picker if start else note_of(node, Picker) or current
        yield node, current


def _add_badges(doctree: nodes.document) -> None:
    scenario_badges: list[nodes.Element] = []
    for node in list(doctree.findall(nodes.Element)):
        if start := note_of(node, Start):
            scenario_badges = badges.for_scenario(start)
        elif block := note_of(node, StepBlock):
            # Above the first step, and outside any tab or list that it stands in.
            _put_above(outermost(node), scenario_badges)
            scenario_badges = []
            _put_above(with_caption(node), badges.for_block(block))


def _put_above(node: nodes.Element, new: list[nodes.Element]) -> None:
    if new:
        node.parent.insert(node.parent.index(node), new)


def _show_first_variant(
    node: nodes.Element, current: Picker | None, state: ScriptState | None
) -> None:
    shown = note_of(node, Shown)
    if shown and current and current.variants[0].id not in shown.variants:
        node = _hide(node, keep=state is not None)
    if state:
        state.add(node, current)
    for kind in _SCRIPTED_NOTES:
        take_note(node, kind)


def _hide(node: nodes.Element, keep: bool) -> nodes.Element:
    """Hide it in a web page. Elsewhere drop it, but keep its labels for the links to them."""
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
        app.add_css_file("execdocs/results.css")


def _add_scripts(app: Sphinx, page: str, _template: str, _context: Any, doctree: Any) -> None:
    if page == "search":
        app.add_js_file("execdocs/excerpts.js")
    elif doctree and doctree.get("execdocs_scripted"):
        app.add_js_file("execdocs/values.js")  # before the page is drawn
        for name in _SCRIPTS:
            app.add_js_file(f"execdocs/{name}.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    picker.setup(app)
    app.connect("builder-inited", _add_assets)
    app.connect("doctree-resolved", _render)
    app.connect("html-page-context", _add_scripts)
