"""Files that the build writes beside a page: its scripts, and its plain copies."""

import re
from collections import Counter
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri


class PageFiles:
    """One page's files of one kind, in `top/docname/`."""

    def __init__(self, app: Sphinx, top: str, docname: str, suffix: str) -> None:
        self._app, self._top, self._docname, self._suffix = app, top, docname, suffix
        self._names: Counter[str] = Counter()

    def write(self, name: str, text: str) -> str:
        """Write a file under a safe, unique form of the name. Gives its address from the page."""
        name = re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII)[:200]
        self._names[name.lower()] += 1
        twin = self._names[name.lower()]
        path = self._folder / ((name if twin == 1 else f"{name}~{twin}") + self._suffix)
        path.write_text(text, encoding="utf-8")
        address = quote(path.relative_to(self._app.outdir).as_posix())
        return relative_uri(self._app.builder.get_target_uri(self._docname), address)

    @cached_property
    def _folder(self) -> Path:
        """The page's folder, emptied so that a variant which is gone leaves no file behind."""
        folder = Path(self._app.outdir, self._top, self._docname)
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob(f"*{self._suffix}"):
            old.unlink()
        return folder
