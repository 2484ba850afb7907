"""Curly quotes do not quote: the program gets them. The rule also finds them around a key in
quoted JSON.
"""

import re

from ..characters import find_characters, wrong_character
from ..findings import Findings, Repair
from ..script import CODE, QUOTED, Script

EXAMPLE = "tool --out=”/srv/x”"
ORDER = 15

_STRAIGHT = dict.fromkeys("‘’‚‛′´", "'") | dict.fromkeys("“”„‟″«»", '"')
_AMBIGUOUS = "′´″«»"  # The writer may have meant a backtick, `<<` or nothing at all.


def check_text(script: Script) -> Findings:
    found = list(find_characters(script, _STRAIGHT.get))
    quotes = [position for position in found if not _is_apostrophe(script.code, position)]
    straight = script.repaired(Repair(n, n + 1, _STRAIGHT[script.code[n]]) for n in quotes)
    fix = not straight.root.has_error and all(script.code[n] not in _AMBIGUOUS for n in quotes)
    for position in found:
        finding = wrong_character(script, position, _STRAIGHT[script.code[position]], fix=fix)
        if position in quotes:
            yield finding._replace(repairs=()) if straight.root.has_error else finding
        elif straight.zones[position] == CODE and not script.prints_text(position):
            yield finding._replace(repairs=(), edits=())
    for key in re.finditer(r"[{,]\s*([“”])\w+[“”]:", script.code):
        if script.zones[key.start(1)] == QUOTED:
            yield wrong_character(script, key.start(1), '"', fix=False)._replace(repairs=())


def _is_apostrophe(code: str, position: int) -> bool:
    around = code[position - 1 : position + 2]
    return code[position] == "’" and len(around) == 3 and (around[0] + around[2]).isalpha()
