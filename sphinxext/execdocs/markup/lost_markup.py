"""Markup that the parsers drop with a mere warning, or none. A step lost so would go untested."""

import re
from collections.abc import Iterator
from itertools import takewhile

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from .page import NameScope, PageState

ALREADY_LOGGED = "markup"  # the rule of findings that Sphinx has reported in its own words

_OUR_MARKUP = re.compile(
    r"""["'](catalog|docker-image|model-table|data-table|data-chart|variants|when|scenario|exec-block)["']"""
)
_LOST_CONTENT = re.compile(
    "directive|include file|included file|pattern not found|line spec|line number spec|cannot use"
    "|invalid caption|literal block expected",
    re.IGNORECASE,
)
_QUOTING = "MyST reads options as YAML, so put a value that holds quotes or ` #` in single quotes"


def prose_braces(name: str) -> str:
    """The message for a name that stands between braces in prose."""
    return (
        f"braces are not filled in prose; use the value role: :value:`{name}` or {{value}}`{name}`"
    )


def check_message(node: nodes.system_message, scope: NameScope) -> None:
    """Report a parser's message as a finding if it means that a step or a value is lost."""
    page = scope.page
    text = " ".join(node[0].astext().split()) if node.children else ""
    place = page.sources.place(node.get("source"), node.get("line"))
    if unknown := re.match(r"Substitution error:.* '(\w+)' is undefined", text):
        if unknown[1] in scope:
            page.report(page.sources.find("{{", place), "prose-braces", prose_braces(unknown[1]))
    elif node["level"] < 2 or node["backrefs"]:
        return
    elif _OUR_MARKUP.search(text):
        page.data_is_missing |= "catalog" in text or "variants" in text
        if "[myst.directive_" not in text:  # `dropped_options` has those
            page.report(place, ALREADY_LOGGED, text)
    elif page.runs and _LOST_CONTENT.search(text):
        page.report(place, ALREADY_LOGGED, text)


def check_comment(node: nodes.comment, page: PageState) -> None:
    """Report a block that a missing colon has turned into a comment."""
    if page.runs and (slip := re.match(r"(exec-block|code-block): +\S+\n", node.astext())):
        place = page.sources.find(slip[0].strip(), page.sources.hint(node))
        page.report(place, "lost-block", f"one colon makes this a comment; write `{slip[1]}::`")


def in_myst(directive: SphinxDirective) -> bool:
    """Whether MyST parses the directive, and not docutils."""
    return type(directive.state).__module__.startswith("myst_parser")


def dropped_options(
    directive: SphinxDirective, source: list[str], first_line: int
) -> Iterator[tuple[int, str]]:
    """A message for each option that MyST lost, and how far below `first_line` that stands.

    They are parsed again here, because a project may have silenced MyST's own warnings.
    """
    if not in_myst(directive):
        return
    from myst_parser.parsers.directives import parse_directive_text

    lines = _fenced(directive, source[first_line - 1 :])
    argument, content = " ".join(directive.arguments), "\n".join(lines)
    for warning in parse_directive_text(type(directive), argument, content, line=0).warnings:
        hint = f". {_QUOTING}" if "format" in warning.msg or "comments" in warning.msg else ""
        # An older MyST gives no line, but names the option.
        keys = enumerate((line.strip(": ").partition(":")[0] for line in lines), 1)
        named = (offset for offset, key in keys if f"'{key}'" in warning.msg)
        yield warning.lineno or next(named, 1), warning.msg.rstrip(".") + hint
    seen = set()
    for offset, line in enumerate(lines, 1):
        if not (option := re.match(r"\s*:(?!::)([\w-]*)", line)):
            return
        if not option[1]:
            yield offset, "MyST takes this line for part of an option; put a blank line above it"
        elif option[1] in seen:
            yield offset, f":{option[1]}: is given twice"
        seen.add(option[1])


def _fenced(directive: SphinxDirective, source: list[str]) -> list[str]:
    """The lines between the fences. An older MyST leaves the options out of `block_text`."""
    opening = re.compile(rf"(`{{3,}}|~{{3,}}|:{{3,}}) *\{{{re.escape(directive.name)}\}}")
    if opening.match(directive.block_text):
        return directive.block_text.splitlines()[1:-1]
    if not (fence := opening.search("".join(source[:1]))):
        return []
    lines = (line[fence.start() :] for line in source[1:])
    return list(takewhile(lambda line: not line.startswith(fence[1]), lines))
