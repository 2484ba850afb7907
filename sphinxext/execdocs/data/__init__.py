"""Load, validate and query data files. Knows nothing of Sphinx."""

from .catalog import Catalog, load_catalog, matching_files
from .expressions import evaluate, field_of, names_in
from .filters import Code, Link
from .reader import read_data
from .values import DataError, Located, Names, as_text

__all__ = [
    "Catalog",
    "Code",
    "DataError",
    "Link",
    "Located",
    "Names",
    "as_text",
    "evaluate",
    "field_of",
    "load_catalog",
    "matching_files",
    "names_in",
    "read_data",
]
