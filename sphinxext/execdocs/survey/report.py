"""A survey's result as text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..extract.store import NO_LANGUAGE
from .tally import Failure, Line, Reach, Tally

_HEADINGS = {
    "tool": "Unknown tools",
    "download": "Unknown downloads",
    "repository": "Unknown repositories",
    "image": "Images whose entry point is unknown",
    "host-file": "Unknown host files",
    "module": "Unknown Python modules",
    "draft": "Drafts that nobody has reviewed",
}
_NAME_A_LANGUAGE = "mark each `shell`, `console` or `python`, or `text` if it is not code"
_FEW = 3

Row = tuple[Reach, str]


def sections(tally: Tally) -> Iterator[str]:
    """One for each kind of obstacle. In each, what holds back most scenarios comes first."""
    for kind in dict.fromkeys([*_HEADINGS, *(item.kind for item in tally.unchecked)]):
        if items := [item for item in tally.unchecked if item.kind == kind]:
            rows = [
                (reach, f"{item.name if kind in _HEADINGS else item}  ({_where(reach)})")
                for item in items
                for reach in [tally.unchecked[item]]
            ]
            yield _section(_HEADINGS.get(kind, "Not checked"), items[0].remedy, rows)
    findings = tally.findings.items()
    if rows := [(r, str(Line(f.source, f.line))) for f, r in findings if f.rule == NO_LANGUAGE]:
        yield _section("Blocks with no language", _NAME_A_LANGUAGE, rows)
    if rows := [
        (reach, str(finding)) for finding, reach in findings if finding.rule != NO_LANGUAGE
    ]:
        yield _section("Faults in the markup", "mend the page", rows)
    failures = tally.failures.values()
    if rows := [
        (reach, _failed(failure, reach)) for failure, reach in failures if not failure.after
    ]:
        yield _section("Commands that fail", "mend the page, or mark the block to skip", rows)
    if rows := list(_consequences([each for each in failures if each[0].after])):
        heading = "Commands that fail after an earlier obstacle"
        yield _section(heading, "clear that one, and survey again", rows)


def _consequences(failures: list[tuple[Failure, Reach]]) -> Iterator[Row]:
    """One missing import fails every block below it, so a page shows only its first few."""
    failures.sort(key=lambda each: each[0].finding)
    for _, group in groupby(failures, lambda each: each[0].finding.source):
        rows = [(reach, _failed(failure, reach)) for failure, reach in group]
        yield from rows[: _FEW - 1]
        for reach, text in rows[_FEW - 1 : _FEW]:
            more = len(rows) - _FEW
            yield reach, f"{text}\nand {more} more on this page" if more else text


def summary(tally: Tally, verb: str = "rehearse") -> str:
    """How far the tree is from a pass."""
    clean, steps = sum(tally.steps.values()), len(tally.steps)
    failing = len({failure.block for failure, _ in tally.failures.values() if not failure.after})
    clear = tally.scenarios.difference(*(reach.scenarios for reach in tally.reaches))
    return (
        f"Steps that {verb}: {clean} of {steps} ({100 * clean // max(steps, 1)}%). "
        f"Steps with a command that fails: {failing}.\n"
        f"Scenarios with nothing in their way: {len(clear)} of {len(tally.scenarios)}."
    )


def _section(heading: str, next_step: str, rows: Sequence[Row]) -> str:
    lines = [f"{heading}. Next: {next_step}."]
    for reach, text in sorted(rows, key=_rank):
        count = len(reach.scenarios)
        lead = f"{count:5} scenario{'s' if count != 1 else ' '}  "
        lines.append(lead + text.replace("\n", "\n" + " " * (len(lead) + 2)))
    return "\n".join(lines)


def _rank(row: Row) -> tuple[int, list[Line], str]:
    return -len(row[0].scenarios), sorted(row[0].lines)[:1], row[1]


def _where(reach: Reach) -> str:
    others = len(reach.lines) - 1
    return f"{min(reach.lines)} and {others} more" if others else str(min(reach.lines))


def _failed(failure: Failure, reach: Reach) -> str:
    first, *remedies = str(failure.finding).split("\n")
    after, others = failure.after, len(reach.lines) - 1
    notes = []
    if after and after not in reach.lines:
        notes.append(f"after {after}")
    if others:
        notes.append(f"and {others} more in this block")
    if notes:
        first += f" ({', '.join(notes)})"
    return "\n".join([first, *remedies])
