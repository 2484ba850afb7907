"""Add to the search index what Sphinx leaves out, for static/ranking.js to order results by."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.search.en import SearchEnglish

# A dotted number, or a run of letters that stops short of one.
TERM = r"\d+(?:\.\d+)+|(?:(?!\d+\.\d)\w)+"
JAVASCRIPT_TERM = TERM.replace(r"\w", r"[\p{L}\p{N}_]")
# Starts the index entry of an error message. ranking.js looks for it.
MESSAGE = "message: "


class EnglishWithVersions(SearchEnglish):
    """Keeps a version such as 0.11.1 whole, where Sphinx would cut it into numbers and drop them.

    The index and the search page must split text in the same way.
    """

    js_splitter_code = f"var splitQuery = (query) => query.match(/{JAVASCRIPT_TERM}/gu) ?? [];"

    def split(self, input):
        return re.findall(TERM, input)


def explained_names(doctree):
    """Yields the code in the first cell of each table row, which the rest of the row explains."""
    for row in doctree.findall(nodes.row):
        yield from row[0].findall(nodes.literal)


def error_messages(doctree):
    return doctree.findall(
        lambda node: isinstance(node, nodes.literal_block) and "log-message" in node["classes"]
    )


def anchor_of(node):
    """The id of the section that holds a node."""
    while node.parent and not isinstance(node, nodes.section):
        node = node.parent
    return node["ids"][0] if node["ids"] else ""


def add_entries(app, doctree, docname):
    """Index entries that are added this late reach the search, but not the general index."""
    found = [(name.astext(), name) for name in explained_names(doctree)]
    found += [(MESSAGE + block.astext(), block) for block in error_messages(doctree)]
    # A semicolon would divide an entry in two.
    entries = [
        ("single", text.replace(";", ","), anchor_of(node), "", None) for text, node in found
    ]
    doctree.append(addnodes.index(entries=entries))


def setup(app):
    app.add_search_language(EnglishWithVersions)
    app.connect("doctree-resolved", add_entries, priority=900)  # after execdocs has filled tables
    return {"parallel_read_safe": True, "parallel_write_safe": True}
