"""An en dash, an em dash or a minus sign stands for a hyphen."""

import re

from ...plain import UNKNOWN
from ..characters import DASHES, find_characters, wrong_character
from ..findings import Findings, Repair
from ..script import QUOTED, Script, node_of, reading_of

EXAMPLE = "apt install –-reinstall acme"
ORDER = 17

# Wrong even inside quotes, where it is an option of a nested command.
_IN_QUOTES = re.compile(rf"(?<=\s)[{DASHES}](?=-[a-z])|(?<=\s-)[{DASHES}](?=[a-z])")
_ONE_HYPHEN = ("find ", "java ", "go ", "ffmpeg ", "cc ", "clang ", "++ ")  # in their long options


def check_text(script: Script) -> Findings:
    code = script.code
    quoted = (m.start() for m in _IN_QUOTES.finditer(code) if script.zones[m.start()] == QUOTED)
    for at in sorted([*find_characters(script, lambda char: char in DASHES), *quoted]):
        starts_word = code[at - 1].isspace() and code[at + 1 : at + 2].strip()
        if starts_word or not script.prints_text(at):
            is_in_address = "://" in code[max(at - 200, 0) : at + 1].split()[-1]
            meant = None if is_in_address else _dashes_meant(script, at)
            finding = wrong_character(script, at, meant or "-", fix=bool(meant))
            # If it could be either, later rules must take it for neither.
            yield finding if meant else finding._replace(repairs=(Repair(at, at + 1, UNKNOWN),))


def _dashes_meant(script: Script, position: int) -> str | None:
    """`-` or `--`, or None if the dash could stand for either, as before `name`."""
    before, dash = script.code[max(position - 1, 0) : position], script.code[position]
    word = script.code[position : position + 80].split()[0][1:].partition("=")[0]
    if before.strip() or len(word) == 1 or word.isdigit() or word.startswith(("-", *DASHES)):
        return "-"
    if dash in "‐‑":
        return "-"  # A hyphen of another kind is never typed for two.
    if not word:
        return None
    around = (c for c in script.commands if c.starts[0] < position < node_of(c).end_byte)
    reading = next(filter(None, map(reading_of, around)), None)
    options = reading.level.options if reading else {}
    if f"--{word}" in options:
        return "--"
    if all(f"-{letter}" in options for letter in word):
        return "-"
    line = script.lines[script.row(position)]
    # Word processors make an em dash of two hyphens, but `xzf` and `la` are bundles of letters.
    is_long = "-" in word or (dash == "—" and len(word) > 3 and {*word} & {*"aeiou"})
    return "--" if is_long and not any(each in line for each in _ONE_HYPHEN) else None
