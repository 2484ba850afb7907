"""Find the fenced blocks in Markdown: CommonMark, MyST, and the indented fences of MkDocs."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

from .directive import LINKING, LITERAL, Directive
from .rst import scan_rst

_PARSER = MarkdownIt("commonmark").use(colon_fence_plugin).disable(["code", "inline"])
_DEEPEST = 20


def scan_markdown(text: str, first_line: int = 1, depth: int = 0) -> Iterator[Directive]:
    for token in _PARSER.parse(text):
        if token.type not in {"fence", "colon_fence"} or not token.map:
            continue
        line, content = first_line + token.map[0] + 1, token.content.split("\n")
        match = re.match(r"\s*\{([\w:-]+)\}(.*)", token.info)
        name, argument = (match[1], match[2].strip()) if match else ("", "")
        if name in LITERAL or name in LINKING:
            yield Directive(name, argument, line, _with_short_options(content)).take_options()
        elif name == "eval-rst":
            yield from scan_rst(token.content, line)
        elif not name and token.type == "fence":
            yield Directive("code-block", token.info.lstrip("{. "), line, content)
        elif depth < _DEEPEST:
            yield from scan_markdown(token.content, line, depth + 1)


def _with_short_options(content: list[str]) -> list[str]:
    """Rewrite options that stand between two `---` lines as `:name: value` lines."""
    if content[0] != "---" or "---" not in content[1:]:
        return content
    end = content.index("---", 1)
    options = [f":{line}" if re.match(r"[\w-]+:", line) else f" {line}" for line in content[1:end]]
    return ["", *options, "", *content[end + 1 :]]
