"""Characters that a word processor or a web page puts in, and that look like the right ones."""

import re
import unicodedata

from ..rules import Fault
from .script import CODE, EXPRESSION, QUOTED, Script

_DASHES = "‐‑‒–—―−﹘﹣－"
_SINGLE, _DOUBLE = "‘’‚‛′´", "“”„‟″«»"
# Wrong even inside quotes: an option in a nested command, and a key in JSON.
_WRONG_IN_QUOTES = re.compile(rf"(?<=\s)(?:[{_DASHES}]-|-[{_DASHES}])(?=[a-z])|[“”]\w+[“”](?=:)")


def mend_characters(script: Script) -> tuple[Script, list[Fault]]:
    """The script as it was meant, so that one wrong character makes one finding."""
    if script.code.isascii():
        return script, []
    in_quotes = {
        position
        for match in _WRONG_IN_QUOTES.finditer(script.code)
        if match[0][0] not in _DOUBLE or script.code[: match.start()].rstrip()[-1:] in "{,"
        for position in range(*match.span())
    }
    faults: dict[tuple[int, str], Fault] = {}

    def mend(match: re.Match[str]) -> str:
        char, position = match[0], match.start()
        zone, meant = script.zones[position], _meant(char)
        wrong = zone in {CODE, EXPRESSION} or (zone == QUOTED and position in in_quotes)
        if not meant or not wrong or (zone == CODE and _is_text(script, position, meant[0])):
            return char
        rule, plain = meant
        remedy = {"": "delete it", " ": "type a plain space"}.get(plain, f"type `{plain}`")
        name = f"U+{ord(char):04X} ({unicodedata.name(char, 'unnamed').lower()})"
        fault = script.fault(position, rule, f"the shell takes {name} as part of a word; {remedy}")
        faults.setdefault((fault.offset, rule), fault)
        return char if zone == QUOTED else plain

    mended = re.sub(r"[^\0-\x7f]", mend, script.code)
    return script.with_code(mended), list(faults.values())


def _meant(char: str) -> tuple[str, str] | None:
    """The rule that the character breaks, and what should stand in its place."""
    if char in _DASHES:
        return "unicode-dash", "-"
    if char in _SINGLE + _DOUBLE:
        return "curly-quote", "'" if char in _SINGLE else '"'
    if char.isspace() or unicodedata.category(char) == "Cf":
        return "invisible-character", " " if char.isspace() else ""
    plain = unicodedata.normalize("NFKC", char)
    if plain.isascii() and not plain.isalnum():
        return "unicode-punctuation", plain
    return None


def _is_text(script: Script, position: int, rule: str) -> bool:
    """Whether the character is punctuation in a message that is printed without quotes."""
    if not script.prints_text(position):
        return False
    before, after = script.code[position - 1], script.code[position + 1 : position + 2]
    if rule == "unicode-dash":
        return not (before.isspace() and after.strip())
    return rule == "unicode-punctuation" or (before.isalpha() and after.isalpha())
