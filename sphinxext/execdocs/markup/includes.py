"""`include` and `literalinclude`, made to give a clipped file's blocks their true lines."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.directives.code import LiteralInclude, LiteralIncludeReader
from sphinx.directives.other import Include
from sphinx.util import parselinenos
from sphinx.util.typing import OptionSpec

from .base import flag
from .nodes import Place, TypedOptions, add_note
from .page import current_page

_SKIPPED = "execdocs_skipped_lines"


class CountedInclude(Include):
    """`include`, with the file's own line numbers after a clip."""

    def run(self) -> Sequence[nodes.Node]:
        _, path = self.env.relfn2path(self.arguments[0])
        lines = current_page(self.env).sources.lines(path)
        skipped = slice(self.options.get("start-line"), None).indices(max(len(lines) - 1, 0))[0]
        before, marker, _ = "\n".join(lines[skipped:]).partition(
            self.options.get("start-after", "\0")
        )
        skipped += (before + marker).count("\n") if marker else 0
        self.env.temp_data[_SKIPPED] = skipped
        try:
            result = super().run()
        finally:
            self.env.temp_data[_SKIPPED] = 0
        for node in result:
            if isinstance(node, nodes.literal_block):
                node.source, node.line = path, skipped + 1
        return result


class CountedLiteralInclude(LiteralInclude):
    """`literalinclude`, which notes where its block stands in the file."""

    option_spec: ClassVar[OptionSpec] = {**LiteralInclude.option_spec, "verbatim": flag}

    def run(self) -> list[nodes.Node]:
        result = super().run()
        if isinstance(result[0], nodes.system_message) or "diff" in self.options:
            return result
        _, path = self.env.relfn2path(self.arguments[0])
        clips = ("encoding", "pyobject", "start-after", "start-at")
        options = {name: self.options[name] for name in clips if name in self.options}
        reader = LiteralIncludeReader(path, {**options, "lineno-match": None}, self.config)
        _, count = reader.read()
        line = reader.lineno_start + parselinenos(self.options.get("lines", "1"), count)[0]
        place = Place(path, max(line - ("prepend" in self.options), 1))
        for block in result[0].findall(nodes.literal_block):
            add_note(block, place)
            if "verbatim" in self.options:
                add_note(block, TypedOptions({"verbatim": ""}, place, {}))
        return result


def _keep_line_numbers(app: Sphinx, _path: Path, _parent: str, content: list[str]) -> None:
    """Put a blank line for each one that a clip left out, so that the rest keep their numbers."""
    content[0] = "\n" * (app.env.temp_data.get(_SKIPPED) or 0) + content[0]


def setup(app: Sphinx) -> None:
    app.add_directive("include", CountedInclude, override=True)
    app.add_directive("literalinclude", CountedLiteralInclude, override=True)
    app.connect("include-read", _keep_line_numbers)
