"""A parser of blocks that takes CommonMark, MyST, MkDocs and MDX at once."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.colon_fence import colon_fence_plugin

# MkDocs: an admonition or a tab, whose content is indented below it.
INDENTING = re.compile(r"""(?:!!!|\?\?\?\+?) *\w.*|===(?P<flags>[!+]*) +["'](?P<label>.*)["']\s*""")
# What opens or closes tabs: the blocks of PyMdown, and the tags of Docusaurus and Hugging Face.
SLASHES = re.compile(r"/{3,} *(?P<kind>[\w-]*) *(?:\| *(?P<title>.*))?")
TAB_TAG = re.compile(
    r"<(?P<end>/?)(?P<tag>Tabs|TabItem|Tab|hfoptions|hfoption)\b"
    r"""(?P<attributes>(?:[^<>"{]|"[^"]*"|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*)>"""
)
_HIGHLIGHT = re.compile(r"""\{(?:\{[<%]|%-?) *highlight +["']?(?P<language>[\w+-]+)[^{}]*\}\}?""")
_END_HIGHLIGHT = re.compile(r"\{(?:\{[<%]|%-?) *(?:/ *|end)highlight")
_TAG = re.compile(r"</?(?!(?:pre|script|style|textarea)\b)[A-Za-z][\w-]*(?:[\s/>]|$)")
_SPACED_TAB_TAG = re.compile(rf"{TAB_TAG.pattern}[ \t]*")
_NOT_CODE = re.compile(r"```|~~~|:::|!!!|=== |</?[A-Za-z]+[ >]|<(?:Tabs|TabItem)$|<!--")


def _row_text(state: StateBlock, row: int) -> str:
    return state.src[state.bMarks[row] + state.tShift[row] : state.eMarks[row]]


def _end_of_indent(state: StateBlock, row: int, end: int, indent: int) -> int:
    """The row after the last one that has at least this indent, passing over blank rows."""
    last = row
    while row < end and (state.isEmpty(row) or state.sCount[row] >= indent):
        row += 1
        last = last if state.isEmpty(row - 1) else row
    return last


def _push(state: StateBlock, kind: str, rows: tuple[int, int], info: str, content: str) -> None:
    token = state.push(kind, "", 0)
    token.map, token.info, token.content = list(rows), info, content
    state.line = rows[1]


def _indenting(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The rule for MkDocs' admonitions and tabs."""
    head = _row_text(state, start)
    found = bool(INDENTING.fullmatch(head))
    if found and not silent:
        stop = _end_of_indent(state, start + 1, end, state.sCount[start] + 1)
        rows = (row for row in range(start + 1, stop) if not state.isEmpty(row))
        margin = min([state.sCount[start] + 4, *(state.sCount[row] for row in rows)])
        content = state.getLines(start + 1, stop, margin, True)
        _push(state, "indenting", (start, stop), head, content)
    return found


def _marker(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The rule for what opens or closes tabs. Tags may share a line, or take several."""
    text, stop = _row_text(state, start), start + 1
    if not SLASHES.fullmatch(text):
        first = position = state.bMarks[start] + state.tShift[start]
        while tag := _SPACED_TAB_TAG.match(state.src, position, state.eMarks[end - 1]):
            if tag[0].rstrip() == "<Tab>" and text.rstrip() != "<Tab>":  # the key
                return False
            position = tag.end()
        if position == first:
            return False
        while state.eMarks[stop - 1] < position:
            stop += 1
    if not silent:
        text = "\n".join(_row_text(state, row) for row in range(start, stop))
        _push(state, "marker", (start, stop), text, "")
    return True


def _mdx_comment(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    """The rule for `{/* ... */}`, whose blocks are no steps."""
    if not _row_text(state, start).startswith("{/*"):
        return False
    last = next((row for row in range(start, end) if "*/}" in _row_text(state, row)), None)
    if last is not None:
        _push(state, "mdx_comment", (start, last + 1), "", "")
    return last is not None


def _highlight(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The rule for Hugo's and Jekyll's blocks of code."""
    opening = _HIGHLIGHT.fullmatch(_row_text(state, start).rstrip())
    if not opening:
        return False
    rows = (row for row in range(start + 1, end) if _END_HIGHLIGHT.match(_row_text(state, row)))
    last = next(rows, end)
    if not silent:
        code = state.getLines(start + 1, last, state.sCount[start], True)
        _push(state, "highlight", (start, min(last + 1, end)), opening["language"], code)
    return True


def _tag(state: StateBlock, start: int, _end: int, _silent: bool) -> bool:
    """The rule for HTML. It takes one line only, as MkDocs and MDX find fences below a tag."""
    if found := bool(_TAG.match(_row_text(state, start))):
        _push(state, "html_block", (start, start + 1), "", _row_text(state, start))
    return found


def _indented_code(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    """The rule for indented code. Other dialects indent fences and tags, so those are no code."""
    margin = state.blkIndent + 4
    if state.sCount[start] < margin:
        return False
    stop = _end_of_indent(state, start, end, margin)
    if any(_NOT_CODE.match(_row_text(state, row)) for row in range(start, stop)):
        return False
    _push(state, "code_block", (start, stop), "", state.getLines(start, stop, margin, True))
    return True


# The parser silently drops what lies deeper than `maxNesting`. Each list counts twice.
PARSER = MarkdownIt("commonmark", {"maxNesting": 100})
PARSER.use(colon_fence_plugin).disable(["code", "inline"])
PARSER.block.ruler.before("fence", "indented_code", _indented_code)
PARSER.block.ruler.before("html_block", "tag", _tag)
PARSER.block.ruler.before("html_block", "mdx_comment", _mdx_comment)
for _rule in (_indenting, _marker, _highlight):
    PARSER.block.ruler.before("fence", _rule.__name__, _rule, {"alt": ["paragraph", "blockquote"]})
