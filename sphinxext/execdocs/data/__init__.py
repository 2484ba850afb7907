"""Load, validate and query data files. Knows nothing of Sphinx.

`expressions` is not imported here, so that reading a file does not load Jinja.
"""

from .catalog import Catalog, load_catalog, matching_files
from .reader import read_data
from .values import Code, DataError, Link, Located, Names, PageLink, as_text

__all__ = [
    "Catalog",
    "Code",
    "DataError",
    "Link",
    "Located",
    "Names",
    "PageLink",
    "as_text",
    "load_catalog",
    "matching_files",
    "read_data",
]
