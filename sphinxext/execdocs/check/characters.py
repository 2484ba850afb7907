"""What the rules share about characters that a word processor or a web page puts in."""

import unicodedata
from collections.abc import Callable, Iterator

from .findings import BlockFinding, Repair
from .script import CODE, EXPRESSION, Script

DASHES = "‐‑‒–—―−﹘﹣－"
_REMEDIES = {"": "delete it", " ": "type a plain space"}


def find_characters(script: Script, is_wrong: Callable[[str], object]) -> Iterator[int]:
    """The positions of such characters in the code itself, outside quotes and comments."""
    for position, char in enumerate("" if script.code.isascii() else script.code):
        if not char.isascii() and script.zones[position] in {CODE, EXPRESSION} and is_wrong(char):
            yield position


def wrong_character(script: Script, position: int, meant: str, *, fix: bool) -> BlockFinding:
    """The finding for one character. With `fix`, `--fix` may type `meant` in its place."""
    char = script.code[position]
    name = f"U+{ord(char):04X} ({unicodedata.name(char, 'unnamed').lower()})"
    remedy = "type `-` or `--`" if meant == "-" and not fix else _REMEDIES.get(meant)
    message = f"the shell takes {name} as part of a word; {remedy or f'type `{meant}`'}"
    finding = script.finding(position, message, Repair(position, position + 1, meant))
    return finding._replace(edits=(script.edit(position, char, meant),) if fix else ())
