"""Fill Sphinx pages from data files, and run their commands as tests.

Every entry point loads this module, so it imports nothing until asked.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

    from .run.sybil_evaluator import ShellEvaluator

__all__ = ["ShellEvaluator", "setup"]
__version__ = "0.1.0"


def setup(app: Sphinx) -> ExtensionMetadata:
    from pathlib import PosixPath
    from types import NoneType

    from . import markup, render
    from .extract import store
    from .integrations import datatemplates

    app.setup_extension("sphinx_design")
    sequence, folder = (list, tuple), (str, PosixPath, NoneType)
    add = app.add_config_value
    add(
        "execdocs_pages",
        [],
        "env",
        sequence,
        'Globs of the pages whose blocks run, with no suffix, as in `["how-to/**"]`. '
        "By default none run.",
    )
    add("execdocs_standins", None, "", folder, "The folder of the project's own stand-ins.")
    add("execdocs_results", None, "html", folder, "The folder of records, for stamps and charts.")
    add("execdocs_stamp_pages", ["**"], "html", sequence, "Globs of the pages that show stamps.")
    add(
        "execdocs_repositories",
        {},
        "",
        dict,
        "Maps the URL of a repository that pages clone to a local checkout. "
        "The static check looks for paths in it, and a rehearsal clones from it.",
    )
    add("execdocs_ignore", [], "", sequence, "A list of static rules to silence everywhere.")
    for part in (markup, datatemplates, store, render):
        part.setup(app)
    return {
        "version": __version__,
        "env_version": 3,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def __getattr__(name: str) -> type[ShellEvaluator]:
    if name != "ShellEvaluator":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .run.sybil_evaluator import ShellEvaluator

    return ShellEvaluator
