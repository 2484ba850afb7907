"""The least change to a page's expected output that makes it match the real output."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher, get_close_matches, unified_diff

from .failure import LineEdit
from .matching import WILDCARD, matches

_CONTEXT, _DIFF_LINES, _MOST_EDITS_TO_PRUNE = 2, 60, 50
_WORD = re.compile(r"\.\.\.|\w+(?:\.\d+)*|.")

Lines = list[str]


def revised(expected: Lines, actual: Lines, hide: Callable[[str], str]) -> Lines:
    """`expected`, changed to match `actual`. Each `...` that still matches is kept.

    Each new line goes through `hide`. One that this alters is taken whole, so no part leaks.
    """
    same, patterns = set(expected), [e for e in expected if WILDCARD in e and e.strip() != WILDCARD]
    hidden = set()

    def as_the_page_has_it(line: str) -> str:
        if line in same:
            return line
        if pattern := next((each for each in patterns if matches(each, line)), None):
            return pattern
        if (shown := hide(line)) != line:
            hidden.add(shown)
        return shown

    def keeping_wildcards(old: Lines, line: str) -> str:
        if line in same or line in hidden:
            return line
        for pattern in get_close_matches(line, [each for each in old if each in patterns], 1, 0.4):
            words = _merged(_WORD.findall(pattern), _WORD.findall(line), lambda _, word: word)
            if matches("".join(words), line):
                return "".join(words)
        return line

    merged = _merged(expected, [*map(as_the_page_has_it, actual)], keeping_wildcards)
    return _without_needless_edits(expected, merged, "\n".join(actual)) if patterns else merged


def edits_between(old: Lines, new: Lines, offset: int = 0) -> list[LineEdit]:
    """What turns `old`, which starts at the offset, into `new`."""
    return [
        LineEdit(offset + start, offset + end, tuple(new[first:last]))
        for tag, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes()
        if tag != "equal"
    ]


def edited(lines: Lines, edits: list[LineEdit]) -> Lines:
    """A copy with the edits, which are in order."""
    lines = [*lines]
    for edit in reversed(edits):
        lines[edit.start : edit.end] = edit.lines
    return lines


def diff(old: Lines, new: Lines) -> Lines:
    """The lines that differ, with a few around them."""
    lines = list(unified_diff(old, new, n=_CONTEXT, lineterm=""))[3:]
    lines = ["  [...]" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in lines]
    if len(lines) > _DIFF_LINES:
        lines[_DIFF_LINES:] = [f"  [{len(lines) - _DIFF_LINES} more lines]"]
    return lines


def _without_needless_edits(old: Lines, new: Lines, output: str) -> Lines:
    """Undo edits that the match does not need, as where a `...` covers several lines."""
    edits = edits_between(old, new)
    for index, (start, end, lines) in enumerate(edits[:_MOST_EDITS_TO_PRUNE]):
        size = end - start
        for fewer in (old[start:end], lines[max(len(lines) - size, 0) :], lines[:size]):
            trial = [*edits[:index], LineEdit(start, end, tuple(fewer)), *edits[index + 1 :]]
            if matches("\n".join(edited(old, trial)), output):
                edits = trial
                break
    return edited(old, edits)


def _merged(old: Lines, new: Lines, adapt: Callable[[Lines, str], str]) -> Lines:
    """`new`, less what the wildcards of `old` cover. The items are lines, or words of a line."""
    edits = []
    for start, end, items in edits_between(old, new):
        kept = (adapt(old[start:end], item) for item in _around_wildcards(old[start:end], [*items]))
        edits.append(LineEdit(start, end, tuple(kept)))
    return edited(old, edits)


def _around_wildcards(old: Lines, new: Lines) -> Iterator[str]:
    """Merge a stretch in which `old` and `new` have nothing in common.

    Each wildcard of `old` stays, with as many items of `new` beside it as `old` had there.
    """
    while marks := [n for n, item in enumerate(old) if item.strip() == WILDCARD]:
        yield from [*new[: marks[0]], old[marks[0]]]
        old, new = old[marks[0] + 1 :], new[marks[0] :]
        if len(marks) == 1:
            new = new[max(len(new) - len(old), 0) :]
        elif new and old[0].strip() != WILDCARD:
            new = new[new.index(get_close_matches(old[0], new, 1, 0)[0]) :]
    yield from new
