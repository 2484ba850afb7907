"""Read Markdown, reST and notebooks with no Sphinx, and so without running any of a tree's code."""

from .elements import UNKNOWN
from .tree import plan_of_files, read_pages

__all__ = ["UNKNOWN", "plan_of_files", "read_pages"]
