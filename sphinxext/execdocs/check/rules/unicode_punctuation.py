"""A full-width character stands where the ASCII one is meant."""

import unicodedata

from ..characters import find_characters, wrong_character
from ..findings import Findings, Repair
from ..script import Script

EXAMPLE = "lspci ｜ grep AMD"
ORDER = 18

_AMBIGUOUS = "，；（）…"  # These may belong to a remark, or stand for words that are left out.


def check_text(script: Script) -> Findings:
    found = [at for at in find_characters(script, _plain) if not script.prints_text(at)]
    plain = script.repaired(Repair(at, at + 1, _plain(script.code[at])) for at in found)
    for at in found:
        char = script.code[at]
        fix = char not in _AMBIGUOUS and script.code[at - 1].isascii() and not plain.root.has_error
        finding = wrong_character(script, at, _plain(char), fix=fix)
        yield finding._replace(sure=char not in "（）…", repairs=finding.repairs if fix else ())


def _plain(char: str) -> str:
    """The ASCII punctuation that the character is a form of, or nothing."""
    plain = unicodedata.normalize("NFKC", char)
    return plain.strip() if plain.isascii() and not plain.isalnum() else ""
