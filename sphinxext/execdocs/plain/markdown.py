"""Find the blocks and tabs in Markdown."""

import re
from collections.abc import Iterator

from markdown_it.token import Token

from ..plan.languages import LANGUAGES
from .elements import (
    KNOWN,
    OTHER,
    PASSED_OVER,
    Comment,
    Directive,
    Element,
    Remark,
    TabPane,
    Title,
    elements_of,
)
from .markdown_rules import INDENTING, PARSER, SLASHES, TAB_TAG
from .options import with_hidden_steps
from .rst import scan_rst

_LABELS = ("value", "id", "title", "label")  # the attributes that may name a tab
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_INCLUDE = re.compile(r"\s*(?:-+8<-+ +\S|\{%-? *include|\{\{ *#include|\{!.*!\})")


def scan_markdown(text: str, first_line: int = 1) -> list[Element]:
    """The elements of a text whose first line has this number in its file."""
    stack: list[list[Element]] = [[]]  # the page's elements, then those of each open tab
    tokens = PARSER.parse(text)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            stack[-1].append(Title(int(token.tag[1]), tokens[index + 1].content))
        elif token.type == "marker":
            _follow_marker(token.info, stack)
        elif token.map and token.type == "inline":
            _follow_text(token.content, first_line + token.map[0], stack)
        elif token.map:
            stack[-1] += _elements(token, first_line + token.map[0])
    return [*stack[0], *_unclosed(tokens, first_line)]


def _elements(token: Token, line: int) -> Iterator[Element]:
    if token.type in {"fence", "colon_fence"}:
        yield from _fence(token, line + 1)
    elif token.type == "highlight":
        yield Directive("code-block", token.info, line + 1, token.content.split("\n"))
    elif token.type == "code_block":
        yield Directive("code-block", "", line, token.content.split("\n"))
    elif token.type == "html_block":
        yield from _html(token.content, line)
    elif token.type == "indenting" and (head := INDENTING.fullmatch(token.info)):
        inside, label = scan_markdown(token.content, line + 1), head["label"]
        if label is None or "!" in head["flags"]:
            yield OTHER
        yield from inside if label is None else [TabPane(label, label, inside)]
    else:
        yield OTHER


def _fence(token: Token, line: int) -> Iterator[Element]:
    """What a fence stands for: a block of code, or a directive with its content."""
    content = token.content.split("\n")
    match = re.match(r"\s*\{([\w:-]+)\}(.*)", token.info)
    name, argument = (match[1], match[2].strip()) if match else ("", "")
    if name == "eval-rst":
        yield from scan_rst(token.content, line)
    elif name in LANGUAGES:  # Quarto and R Markdown
        yield Directive("code-block", name, line, content)
    elif not name and token.type == "fence":
        yield Directive("code-block", token.info.lstrip("{. "), line, content)
    else:
        name = "tabs" if "code-group" in token.info and not name else name  # VitePress
        directive = Directive(name, argument, line, content, in_markdown=True)
        if name in KNOWN:  # In an admonition, `:bulb: Run this` is text.
            directive.content = _with_short_options(content)
            directive.take_options()
        yield from elements_of(directive, scan_markdown)


def _unclosed(tokens: list[Token], first_line: int) -> Iterator[Remark]:
    """Name each fence with no end of its own: it takes the next block's, and all between."""
    previous = 0  # the line of the fence before
    for token in tokens:
        if token.type == "fence" and token.map:
            line = first_line + token.map[0]
            if taken := _swallowed_by(token, line, token.map[1] - token.map[0]):
                message = f"this fence is never closed, so it takes in {taken}"
                if previous and not token.info:
                    message += f"; it is one too many, or the fence at line {previous} has no end"
                yield Remark(line, "unclosed-fence", message)
            previous = line


def _swallowed_by(fence: Token, line: int, height: int) -> str | None:
    """What a fence of `height` lines has taken in for want of its own end, if anything."""
    rows = fence.content.splitlines()
    for number, row in enumerate(rows, line + 1):
        language = row.lstrip(fence.markup[0])
        if row.startswith(fence.markup) and language.strip() and "`" not in language:
            return f"the block at line {number}"
    runs_to_the_end = height <= len(rows) + 1 and not fence.level
    return "the rest of the page" if runs_to_the_end and ("" in rows or not fence.info) else None


def _html(text: str, line: int) -> Iterator[Element]:
    for comment in _COMMENT.finditer(text):
        first = line + text.count("\n", 0, comment.start())
        yield from with_hidden_steps(Comment(first, comment[1]), scan_markdown)
    if rest := _COMMENT.sub("", text).strip():
        yield Remark(line, PASSED_OVER, "inside HTML") if "<pre" in rest else OTHER


def _follow_text(text: str, line: int, stack: list[list[Element]]) -> None:
    """Note where a paragraph holds code, stands for another file, or ends a tab."""
    for number, row in enumerate(text.split("\n"), line):
        row = re.sub("`+[^`]*`+", "", row)
        if "<pre" in row:
            stack[-1].append(Remark(number, PASSED_OVER, "inside HTML"))
        elif _INCLUDE.match(row):
            stack[-1].append(Remark(number, PASSED_OVER, "in another file"))
        for tag in TAB_TAG.finditer(row):
            if tag["end"]:
                _follow_tag(tag, stack)


def _follow_marker(text: str, stack: list[list[Element]]) -> None:
    """Open or close tabs, for a `///` line or a line of tags."""
    if not (marker := SLASHES.fullmatch(text)):
        for tag in TAB_TAG.finditer(text):
            _follow_tag(tag, stack)
    elif marker["kind"] == "":
        _close(stack)
    elif marker["kind"] == "tab":
        _open_tab(marker["title"] or "", stack)
    else:
        stack.append(stack[-1])  # Its content is the page's, but its end must not close a tab.


def _follow_tag(tag: re.Match[str], stack: list[list[Element]]) -> None:
    if tag["tag"] in {"Tabs", "hfoptions"}:
        stack[-1].append(OTHER)
    elif tag["end"]:
        _close(stack)
    else:
        named = dict(re.findall(r"""(\w+)=["']([^"']*)""", tag["attributes"]))
        _open_tab(next(filter(None, map(named.get, _LABELS)), ""), stack)
        if tag["attributes"].endswith("/"):
            _close(stack)


def _open_tab(label: str, stack: list[list[Element]]) -> None:
    tab = TabPane(label, label, [])
    stack[-1].append(tab)
    stack.append(tab.elements)


def _close(stack: list[list[Element]]) -> None:
    """Close the innermost tab. A stray end leaves the page's own list open."""
    del stack[max(len(stack) - 1, 1) :]


def _with_short_options(content: list[str]) -> list[str]:
    """Rewrite options that stand between two `---` lines as `:name: value` lines."""
    if content[0] != "---" or "---" not in content[1:]:
        return content
    end = content.index("---", 1)
    options = [f":{line}" if re.match(r"[\w-]+:", line) else f" {line}" for line in content[1:end]]
    return ["", *options, "", *content[end + 1 :]]
