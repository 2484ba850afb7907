"""Turn the notes on a doctree into what its builder can show.

A web page gets the picker. Any other format keeps the first variant and the table of the rest.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.fileutil import copy_asset

from ..markup.nodes import Picker, Shown, Start, StepBlock, Target, Varying, note_of, take_note
from . import picker
from .badges import add_badges
from .files import PageFiles
from .overviews import draw_overviews
from .proof import TabPath, add_proofs
from .scriptless import PlainCopies
from .site import is_website
from .state import ScriptState
from .variants import is_absent

STATIC = Path(__file__).parent / "static"
_SCRIPTS = ("tabs", "arrival", "choice", "proof", "copy")  # each needs those before it
_SCRIPTED_NOTES = (Shown, Varying, Target, StepBlock, TabPath)


def _render(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if not app.builder.format:
        return
    state = ScriptState("sphinx_copybutton" in app.extensions) if is_website(app) else None
    draw_overviews(app, doctree, docname)
    add_proofs(app, doctree, PageFiles(app, "_scripts", docname, ".sh") if state else None)
    add_badges(doctree)
    with_pickers = list(_with_pickers(doctree))
    links = PlainCopies(app, docname, with_pickers).links(doctree) if state else {}
    for node, current in with_pickers:
        if take_note(node, Start):
            node["classes"].append("execdocs-scenario")
        elif (own := take_note(node, Picker)) and state:
            node.replace_self(picker.control(own, state.number_of(own), node, links[id(own)]))
        elif any(note_of(node, kind) for kind in _SCRIPTED_NOTES):
            if current and is_absent(node, current.variants[0].id):
                node = _hide(node, keep=state is not None)
            if state:
                state.add(node, current)
            for kind in _SCRIPTED_NOTES:
                take_note(node, kind)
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


def _hide(node: nodes.Element, keep: bool) -> nodes.Element:
    """Hide another variant's node, or without `keep` drop all of it but its link targets."""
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
    app.connect("builder-inited", _add_assets)
    app.connect("doctree-resolved", _render)
    app.connect("html-page-context", _add_scripts)
