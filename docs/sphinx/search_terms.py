"""Give the search what Sphinx's index lacks: whole versions, error messages and explained names.

The last two go to a script of their own, by which static/ranking.js orders the results.
"""

import json
import re
from pathlib import Path

from docutils import nodes
from sphinx.search.en import SearchEnglish

# A dotted number, or a run of letters that stops short of one.
TERM = r"\d+(?:\.\d+)+|(?:(?!\d+\.\d)\w)+"
JAVASCRIPT_TERM = TERM.replace(r"\w", r"[\p{L}\p{N}_]")
SCRIPT = "search-entries.js"
ASSIGNMENT = "const SEARCH_ENTRIES = "


class EnglishWithVersions(SearchEnglish):
    """Keeps a version such as 0.11.1 whole, where Sphinx would cut it into numbers and drop them.

    The index and the search page must split text in the same way.
    """

    js_splitter_code = f"var splitQuery = (query) => query.match(/{JAVASCRIPT_TERM}/gu) ?? [];"

    def split(self, input):
        return re.findall(TERM, input)


def explained_names(doctree):
    """Yields each name in the first cell of a table's row, which the rest of the row explains."""
    for row in doctree.findall(nodes.row):
        for code in row[0].findall(nodes.literal):
            if any(map(str.isalpha, code.astext())):
                yield code


def error_messages(doctree):
    blocks = doctree.findall(nodes.literal_block)
    return (block for block in blocks if "log-message" in block["classes"])


def anchor_of(node):
    """The id of the section that holds a node."""
    while node.parent and not isinstance(node, nodes.section):
        node = node.parent
    return node["ids"][0] if node["ids"] else ""


class Entries:
    """The names and the messages of each page, as pairs of text and anchor."""

    def __init__(self):
        self.pages = {}

    def collect(self, app, doctree, docname):
        self.pages[docname] = {
            "names": [(node.astext(), anchor_of(node)) for node in explained_names(doctree)],
            "messages": [(node.astext(), anchor_of(node)) for node in error_messages(doctree)],
        }

    def write(self, app, exception):
        """A build may write only some pages, so the others keep the entries that they had."""
        if exception or not getattr(app.builder, "search", False):
            return
        path = Path(app.outdir, "_static", SCRIPT)
        earlier = json.loads(path.read_text().removeprefix(ASSIGNMENT)) if path.exists() else {}
        pages = earlier | self.pages
        present = {name: pages[name] for name in sorted(app.env.found_docs & pages.keys())}
        path.write_text(ASSIGNMENT + json.dumps(present))


def add_scripts(app, pagename, templatename, context, doctree):
    if pagename == "search":
        for script in (SCRIPT, "ranking.js", "excerpts.js"):
            app.add_js_file(script)


def setup(app):
    app.add_search_language(EnglishWithVersions)
    entries = Entries()
    app.connect("doctree-resolved", entries.collect, priority=900)  # after execdocs fills tables
    app.connect("build-finished", entries.write)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
