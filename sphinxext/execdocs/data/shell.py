"""Refuse a value that the shell would take for more than text."""

import re
from functools import lru_cache

from ..syntax.console import parse_console
from .placeholders import Placeholder, find_placeholders
from .values import DataError, Quoted, Raw

_BARE = "word"
# What the shell acts on, by the kind of node that the value stands in.
_SPECIAL = {
    _BARE: re.compile(r"[^\w@%+=:,./-]"),
    "string": re.compile(r'[$`\\"!\n]'),
    "raw_string": re.compile(r"['\n]"),
    "ansi_c_string": re.compile(r"['\\\n]"),
    "heredoc_body": re.compile(r"[$`\\\n]"),
    "comment": re.compile(r"\n"),
}
_NESTED_CODE = {"command_substitution", "expansion", "arithmetic_expansion"}


def check_value(value: object, text: str, place: Placeholder, template: str, console: bool) -> None:
    """Raise DataError unless the value, shown as `text`, is safe at that place in the block."""
    if isinstance(value, Raw) or not _SPECIAL[_BARE].search(text):
        return
    context = _contexts(template, console).get(place.start)
    if context is None:
        return
    if isinstance(value, Quoted):
        if context not in {_BARE, "comment"} or (context == "comment" and "\n" in text):
            message = f"`{place.expression}` brings its own quotes; take it out of those around it"
            raise DataError("unsafe-value", message)
    elif special := _SPECIAL[context].search(text):
        where = "" if context == _BARE else " outside any quotes"
        raise DataError(
            "unsafe-value",
            f"`{place.expression}` is {text!r}, and the shell would interpret {special[0]!r}; "
            f"write `| quote`{where} to pass it as one word, or `| raw` if it is shell code",
            value,
        )


@lru_cache(maxsize=64)
def _contexts(template: str, console: bool) -> dict[int, str]:
    """The kind of node around each placeholder, by its offset. Expected output has none."""
    from ..syntax.bash import parse  # Most values are plain words, and need no parser.

    places = find_placeholders(template)
    # One byte for each character, so that the parser's offsets are the template's.
    masked = bytearray(template.encode("ascii", "replace"))
    for start, end, _ in places:
        masked[start:end] = b"x" * (end - start)
    code = _commands_only(masked.decode()) if console else masked.decode()
    root, contexts = parse(code), {}
    for start, end, _ in places:
        if code[start] == " ":
            continue
        node = root.descendant_for_byte_range(start, end)
        while node and node.type not in _SPECIAL and node.type not in _NESTED_CODE:
            node = node.parent
        contexts[start] = node.type if node and node.type in _SPECIAL else _BARE
    return contexts


def _commands_only(text: str) -> str:
    """Blank out prompts and output, and keep every offset."""
    lines = [" " * len(line) for line in text.split("\n")]
    for exchange in parse_console(text):
        for number, code in enumerate(exchange.code.split("\n"), exchange.offset):
            lines[number] = code.rjust(len(lines[number]))
    return "\n".join(lines)
