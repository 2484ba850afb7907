"""The one test for whether a word is a typo of another.

Stand-ins import this at every start, so it imports nothing heavy.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_SHORTEST = 4  # Shorter words are all one keystroke from some other word.


def typo_of(word: str, known: Iterable[str]) -> str | None:
    """The known word from which this one differs only in case and dashes, or by one keystroke."""
    plain = _plain(word)
    if len(plain) < 2:
        return None
    names = {name: _plain(name) for name in known if name != word}
    if same := [name for name, other in names.items() if other == plain]:
        return same[0]
    long_enough = (name for name, other in names.items() if len(other) >= _SHORTEST)
    return next((name for name in long_enough if _one_keystroke_apart(plain, names[name])), None)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word to suggest in a message. It may be further off than a typo."""
    from difflib import get_close_matches

    names = list(known)
    return typo_of(word, names) or next(iter(get_close_matches(word, names, n=1)), None)


def _plain(word: str) -> str:
    return word.lower().replace("-", "").replace("_", "")


def _one_keystroke_apart(one: str, other: str) -> bool:
    """A letter is added, dropped, changed or swapped. Another digit makes another version."""
    if abs(len(one) - len(other)) > 1 or without_versions(one) == without_versions(other):
        return False
    pairs = enumerate(zip(one, other, strict=False))
    start = next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)))
    a, b = one[start:], other[start:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def without_versions(word: str) -> str:
    """The word less its digits and dots. Two words that are then the same are two versions."""
    return "".join(char for char in word if char not in "0123456789.")
