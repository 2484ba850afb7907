"""The scripts that a page offers."""

import re
from collections import Counter
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from ..plan import Scenario


class Downloads:
    """Writes one page's scripts under `_scripts/`."""

    def __init__(self, app: Sphinx, docname: str) -> None:
        self._app, self._docname = app, docname
        self._names: Counter[str] = Counter()

    def write(self, scenario: Scenario) -> str:
        """Returns the script's address from the page."""
        from ..run.script import script_for  # Reading the pages has no use for it.

        parts = (scenario.page.rpartition("/")[2], scenario.name, scenario.variant, *scenario.tabs)
        name = re.sub(r"[^\w.-]+", "-", "-".join(filter(None, parts)), flags=re.ASCII)[:200]
        self._names[name.lower()] += 1
        twin = self._names[name.lower()]
        path = self._folder / (f"{name}.sh" if twin == 1 else f"{name}~{twin}.sh")
        path.write_text(script_for(scenario, Path(self._app.srcdir)), encoding="utf-8")
        address = quote(path.relative_to(self._app.outdir).as_posix())
        return relative_uri(self._app.builder.get_target_uri(self._docname), address)

    @cached_property
    def _folder(self) -> Path:
        """Emptied, so that a model taken out of the data leaves no script behind."""
        folder = Path(self._app.outdir, "_scripts", self._docname)
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob("*.sh"):
            old.unlink()
        return folder
