"""A no-break space, a zero-width space or the like makes two words one. The message names the
character.
"""

import unicodedata

from ..characters import find_characters, wrong_character
from ..findings import Findings
from ..script import Script

ORDER = 16

_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"


def check_text(script: Script) -> Findings:
    for at in find_characters(script, lambda c: c.isspace() or unicodedata.category(c) == "Cf"):
        before, char, after = script.code[at - 1], script.code[at], script.code[at + 1 : at + 2]
        is_in_emoji = char in _JOINERS and not (before.isascii() or after.isascii())
        is_in_message = before.isalpha() and after.isalpha() and script.prints_text(at)
        if not (is_in_emoji or is_in_message):
            yield wrong_character(script, at, " " if char.isspace() else "", fix=True)
