"""Sphinx, set up only to read: offline, running no notebook, and going on past a broken page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from ..plan import Finding, InputError
from ..plan.text import read_text
from .crashes import finding_for
from .prose import ExtractProse
from .store import Extract, extracts_in

_EXTENSION = __name__.rsplit(".", 2)[0]


class ReadingSphinx(Sphinx):
    """Reads a project. With `every_page`, conf.py need not name the extension or the pages."""

    def __init__(self, root: Path, folder: Path, *, fresh: bool, every_page: bool) -> None:
        self._every_page = every_page
        out, doctrees = folder / "out", folder / "doctrees"
        super().__init__(root, root, out, doctrees, "dummy", None, None, None, freshenv=fresh)
        if _EXTENSION not in self.extensions:
            message = f'add "{_EXTENSION}" to `extensions`'
            raise InputError(Finding(str(root / "conf.py"), 0, "conf", message))
        self.add_transform(ExtractProse)
        self._offer_templates()
        self.builder.read_doc = partial(self._read_page, self.builder.read_doc)  # type: ignore[method-assign,misc]

    def preload_builder(self, name: str) -> None:
        """Add our settings, once the project's extensions have loaded and before they act."""
        super().preload_builder(name)
        if self._every_page:
            self.setup_extension(_EXTENSION)
        self.connect("config-inited", self._configure, priority=0)
        if "rocm_docs" in self.extensions:
            self.setup_extension(f"{_EXTENSION}.integrations.offline")

    def _configure(self, _app: Sphinx, config: Config) -> None:
        if self._every_page:
            config.execdocs_pages = ["**"]
        if "intersphinx_mapping" in config:
            config.intersphinx_mapping = {}
        if "sphinx_tabs_valid_builders" in config:  # It makes tabs for no other builder.
            config.sphinx_tabs_valid_builders = ["dummy"]
        if "nb_execution_mode" in config:
            config.nb_execution_mode = "off"

    def _offer_templates(self) -> None:
        """Pass for the HTML builder while a page's text is read.

        Many projects fill their pages with its Jinja, and only for HTML. At any other time, an
        extension would ask for the rest of that builder.
        """
        self.builder.create_template_bridge()
        self.builder.templates.init(self.builder)
        for event in ("source-read", "include-read"):
            self.connect(event, lambda *_: self._pose_as_html(True), priority=0)
            self.connect(event, lambda *_: self._pose_as_html(False), priority=1000)

    def _pose_as_html(self, posing: bool) -> None:
        name, format_ = ("html", "html") if posing else ("dummy", "")
        vars(self.builder).update(name=name, format=format_)

    def _read_page(self, read_doc: Callable[..., None], docname: str, **options: Any) -> None:
        """Read one page, and turn an exception into its finding."""
        page = Path(self.env.doc2path(docname))
        try:
            page.read_bytes().decode(self.config.source_encoding)  # Sphinx 8 would only warn.
            read_doc(docname, **options)
        except Exception as error:
            self._pose_as_html(False)
            finding = _finding_of(page, error, Path(self.srcdir))
            extracts_in(self.env)[docname] = Extract([finding])
            self.env.all_docs[docname] = 0  # read, and long ago
            self.env.temp_data.clear()
            self.env.ref_context.clear()


def _finding_of(page: Path, error: Exception, root: Path) -> Finding:
    if not isinstance(error, UnicodeError):
        return replace(finding_for(error, root, page), rule="unreadable")
    try:
        read_text(page)
    except InputError as why:
        return why.findings[0]
    return Finding(str(page), 1, "encoding", "Sphinx cannot read UTF-16; save it as UTF-8")
