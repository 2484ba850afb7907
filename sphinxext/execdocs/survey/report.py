"""A survey's result as text: each obstacle once, with how many scenarios it holds back."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..plan import Finding
from ..plan.findings import NO_LANGUAGE
from .visit import Line, Obstacle, Visit

_UNKNOWN = {
    "tool": "Unknown tools",
    "download": "Unknown downloads",
    "repository": "Unknown repositories",
    "image": "Images whose entry point is unknown",
    "host-file": "Unknown host files",
    "module": "Unknown Python modules",
    "draft": "Drafts that nobody has reviewed",
}
_NO_LANGUAGE = (
    "Blocks with no language. "
    "Next: mark each `shell`, `console` or `python`, or `text` if it is not code."
)
_MARKUP = "Faults in the markup. Next: mend the page."
_FAILS = "Commands that fail. Next: mend the page, or mark the block to skip."
_FOLLOWS = (
    "Commands that fail after an earlier obstacle. Next: clear that one, and survey again. "
    "A page shows only its first three."
)
_ORDER = (*_UNKNOWN.values(), "Not checked", _NO_LANGUAGE, _MARKUP, _FAILS, _FOLLOWS)
_MOST_THAT_FOLLOW = 3  # on one page: a missing import fails every block below it


class _Row(NamedTuple):
    line: Line
    heading: str
    scenarios: int
    text: str


def sections(obstacles: Sequence[Obstacle]) -> Iterator[str]:
    """A section for each kind of obstacle. In each, what holds back most scenarios is first."""
    alike: dict[object, list[Obstacle]] = defaultdict(list)
    for each in obstacles:
        what, block = each.what, each.block  # a block's failures of one rule count once
        alike[(block, what.rule) if block and isinstance(what, Finding) else what].append(each)
    by_heading, on_page = defaultdict(list), Counter[str]()
    for row in sorted(map(_row, alike.values())):
        if row.heading == _FOLLOWS:
            on_page[row.line.source] += 1
        if row.heading != _FOLLOWS or on_page[row.line.source] <= _MOST_THAT_FOLLOW:
            by_heading[row.heading].append(row)
    for heading in (each for start in _ORDER for each in by_heading if each.startswith(start)):
        lines = [heading]
        for _, _, count, text in sorted(by_heading[heading], key=lambda row: -row.scenarios):
            lead = f"{count:5} scenario{'s' if count != 1 else ' '}  "
            lines.append(lead + text.replace("\n", "\n" + " " * (len(lead) + 2)))
        yield "\n".join(lines)


def _row(alike: list[Obstacle]) -> _Row:
    """One row for obstacles that are alike. It shows the first that follows from no other."""
    what, line, _, block, after = min(alike, key=lambda each: (bool(each.after), each.line))
    lines, count = {each.line for each in alike}, len({each.scenario for each in alike} - {""})
    more = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
    if not isinstance(what, Finding):
        heading = f"{_UNKNOWN.get(what.kind, 'Not checked')}. Next: {what.remedy}."
        name = what.name if what.kind in _UNKNOWN else what
        return _Row(line, heading, count, f"{name}  ({line}{more})")
    if what.rule == NO_LANGUAGE:
        return _Row(line, _NO_LANGUAGE, count, str(line))
    if not block:
        return _Row(line, _MARKUP, count, str(what))
    first, *remedies = str(what).split("\n")
    if after and after not in lines:
        first += f" (after {after})"
    if more:
        first += f" ({more.strip()} in this block)"
    return _Row(line, _FOLLOWS if after else _FAILS, count, "\n".join([first, *remedies]))


def summary(visits: Sequence[Visit], obstacles: Sequence[Obstacle], verb: str) -> str:
    """The closing lines: how many steps and scenarios have nothing in their way."""
    steps = {block for visit in visits for block in visit.blocks}
    clean = len(steps - {each.block for each in obstacles})
    failing = {o.block for o in obstacles if isinstance(o.what, Finding) and not o.after} - {None}
    clear = {visit.scenario.id for visit in visits} - {each.scenario for each in obstacles}
    return (
        f"Steps that {verb}: {clean} of {len(steps)} ({100 * clean // max(len(steps), 1)}%). "
        f"Steps with a command that fails: {len(failing)}.\n"
        f"Scenarios with nothing in their way: {len(clear)} of {len(visits)}."
    )
