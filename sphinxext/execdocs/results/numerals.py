"""Numbers as spreadsheets in different countries write them."""

import re
from typing import Dict, Iterable, Set

_GROUPS = " '’"
_FORMS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{other}{_GROUPS}]\d{{3}})+|[1-9]\d?({re.escape(other)}\d\d)+"
        rf"[{other}]\d{{3}})([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


def readings(text: str) -> Dict[str, float]:
    """The value under each decimal mark that could have been meant."""
    text = text.replace("\N{MINUS SIGN}", "-")
    return {
        mark: float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(mark, "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(text)
    }


def decimal_marks(cells: Iterable[str]) -> Set[str]:
    """The marks that some cell proves: `0,5` does, `1,500` does not."""
    return {mark for found in map(readings, cells) if len(found) == 1 for mark in found}
