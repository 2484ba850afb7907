"""A block's options: those of its directive, and those in comments directly above it."""

import re
from collections.abc import Callable, Iterator
from textwrap import dedent
from typing import Any, NamedTuple

from ..plan.findings import did_you_mean
from ..plan.options import OPTIONS, conflicts, step_fields
from .elements import Comment, Directive, Element

PLAIN_OPTIONS = [name for name in OPTIONS if name not in {"reference", "verbatim", "when"}]
_BLOCK_START = re.compile(r"^ *(?:```|~~~|\.\. )", re.MULTILINE)
_NAMES = "|".join(PLAIN_OPTIONS)
_OURS = re.compile(rf"\s*(?:execdocs(?::|\s+(?=:?(?:{_NAMES})\b))|(?=:?skip\s*(?:[:=]|$)))")
_OPTION = re.compile(r"""\s*:?([^\s:=]*)\s*[:=]?\s*(?:"([^"]*)"|'([^']*)'|(.*?))\s*""")


class OptionLine(NamedTuple):
    """One option as it was typed."""

    line: int
    name: str
    text: str


def options_in(comment: Comment) -> Iterator[OptionLine]:
    """The options of `execdocs: NAME VALUE`, one to a line. A lone `skip` needs no `execdocs:`."""
    if start := _OURS.match(comment.text):
        first = comment.line + start[0].count("\n")
        for line, text in enumerate(comment.text[start.end() :].split("\n"), first):
            if text.strip() and (option := _OPTION.fullmatch(text)):
                yield OptionLine(line, option[1], option[2] or option[3] or option[4] or "")


def read_options(options: list[OptionLine]) -> tuple[dict[str, Any], dict[OptionLine, str]]:
    """The arguments for Step, and a message for each option that is wrong."""
    values: dict[str, Any] = {}
    clashes = conflicts({option.name for option in options})
    errors = {option: clashes[option.name] for option in options if option.name in clashes}
    for option in options:
        try:
            if option.name in values:
                raise ValueError("it is given twice")
            values[option.name] = _value(option.name, option.text)
        except ValueError as error:
            errors[option] = f"`{option.name}`: {error}"
    return step_fields(values), errors


def _value(name: str, text: str) -> Any:
    if name not in PLAIN_OPTIONS:
        hint = did_you_mean(name, PLAIN_OPTIONS) or f"; the options are {', '.join(PLAIN_OPTIONS)}"
        raise ValueError(f"there is no such option{hint}")
    return OPTIONS[name].read(text or ("The page says to skip it." if name == "skip" else ""))


def with_hidden_steps(comment: Comment, scan: Callable[[str, int], list[Element]]) -> list[Element]:
    """The comment. If it says `hidden`, also the blocks in it, which `scan` finds."""
    start = _BLOCK_START.search(comment.text, 1)
    options = Comment(comment.line, comment.text[: start.start()]) if start else comment
    if not start or not any(option.name == "hidden" for option in options_in(options)):
        return [comment]
    line = comment.line + options.text.count("\n")
    elements: list[Element] = []
    for element in scan(dedent(comment.text[start.start() :]), line):
        elements += [options, element] if isinstance(element, Directive) else [element]
    return elements
