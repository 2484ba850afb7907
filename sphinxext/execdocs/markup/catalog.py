"""`catalog`: loads data files, and binds their keys as names."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.directives import unchanged_required
from sphinx.util.typing import OptionSpec

from ..data import DataError, load_catalog, matching_files
from ..plan import InputError, display_path
from ..plan.findings import did_you_mean
from .base import BaseDirective, flag


class CatalogDirective(BaseDirective):
    """Binds the keys of a data file, or the files that a glob matches, for the rest of the page."""

    required_arguments = 1
    binds_names = True
    option_spec: ClassVar[OptionSpec] = {
        "as": unchanged_required,
        "newest": flag,
        "schema": unchanged_required,
    }
    option_help: ClassVar[dict[str, str]] = {
        ":as: NAME": "Give the whole file this one name. "
        "If PATH is a glob, NAME is the list of the files, in version order.",
        ":newest:": "If PATH is a glob, load only the last file in version order.",
        ":schema: PATH": "Also check the file against this JSON Schema.",
    }

    def build(self) -> list[nodes.Node]:
        page = self.page
        page.has_data = True
        try:
            return [page.enter(replace(page.scope, names={**page.names, **self._bindings()}))]
        except InputError as error:
            page.findings += error.findings
            page.data_is_missing = True
            return []

    def _bindings(self) -> dict[str, Any]:
        name, written = self.options.get("as"), self.arguments[0]
        if name and not name.isidentifier():
            raise DataError("bad-option", f":as: takes a name such as `release`, not `{name}`")
        glob = re.search(r"[^/]*[*?\[].*", written)
        if not glob or Path(self.env.relfn2path(written)[1]).is_file():
            if "newest" in self.options:
                raise DataError("bad-option", ":newest: chooses among files; give it a glob")
            content = self._load(self._existing(written))
        elif "newest" in self.options:
            content = self._load(self._matches(written[: glob.start()], glob[0])[-1])
        elif name:
            content = [*map(self._load, self._matches(written[: glob.start()], glob[0]))]
        else:
            remedy = "name it with :as:, or take the last with :newest:"
            raise DataError("bad-option", f"a glob gives a list of files; {remedy}")
        if not name and not isinstance(content, dict):
            raise DataError("bad-data", "the file has no keys to bind; name it with :as:", content)
        return {name: content} if name else content

    def _matches(self, written_folder: str, pattern: str) -> list[Path]:
        folder = Path(self.env.relfn2path(written_folder or ".")[1])
        try:
            paths = matching_files(folder, pattern)
        except ValueError as error:
            raise DataError("bad-option", str(error)) from None
        self.page.globs[folder, pattern] = paths
        if not paths:
            raise DataError("missing-file", f"nothing matches {display_path(folder / pattern)}")
        return paths

    def _load(self, path: Path) -> Any:
        schema = self._existing(self.options["schema"]) if "schema" in self.options else None
        for dependency in filter(None, (path, schema)):
            self.env.note_dependency(dependency)
        catalog = load_catalog(path, schema)
        self.page.findings += catalog.findings
        self.page.images += catalog.images
        self.page.repositories += catalog.repositories
        return catalog.data

    def _existing(self, written: str) -> Path:
        path = Path(self.env.relfn2path(written)[1])
        if not path.is_file():
            hint = did_you_mean(path.name, (other.name for other in path.parent.glob("*")))
            raise DataError("missing-file", f"there is no file {display_path(path)}{hint}")
        return path
