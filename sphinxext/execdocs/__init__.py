"""Fill Sphinx pages from data files, and run their commands as tests.

Every entry point loads this module, so it imports nothing until asked.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

__version__ = "0.1.0"


def setup(app: Sphinx) -> ExtensionMetadata:
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}
