"""Read reST and Markdown with no Sphinx, and so without running any of a tree's code."""

from .tree import load_tree

__all__ = ["load_tree"]
