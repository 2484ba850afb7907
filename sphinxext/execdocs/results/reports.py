"""Under which name a record keeps each step's figures, and whose they are after the page changes.

A figure's key is `REPORT: FIGURE`, where REPORT is the base name of the step's report. Several
steps may write reports of one name, so a record also keeps a digest of each one's code.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from zlib import crc32

from ..plan import Metrics, Scenario, Step
from .record import Record


def reporting_steps(scenario: Scenario) -> list[tuple[Step, Metrics]]:
    """Each step that writes a report. Of reports with one name, all but the last get a number."""
    steps = [(step, step.metrics) for step in scenario.steps if step.metrics and not step.skip]
    last = {name_of(report): number for number, (_, report) in enumerate(steps, 1)}
    return [
        (step, report if last[name_of(report)] == number else numbered(report, number))
        for number, (step, report) in enumerate(steps, 1)
    ]


def report_of(scenario: Scenario, step: Step) -> Metrics:
    """The step's report, numbered if need be. A block that is included twice is two steps."""
    return next(report for each, report in reporting_steps(scenario) if each is step)


def numbered(report: Metrics, number: int) -> Metrics:
    """Such as `r.csv (2)`."""
    return replace(report, file=f"{report.file} ({number})")


def name_of(report: Metrics) -> str:
    """What a record calls the report."""
    return PurePosixPath(report.file).name


def record_prefix(report: Metrics) -> str:
    """What stands before the names of the report's figures in a record."""
    return f"{name_of(report)}: "


def figures_of(name: str, record: Record) -> dict[str, float]:
    """The figures of one report in a record, by their own names."""
    prefix = f"{name}: "
    return {k.removeprefix(prefix): v for k, v in record.metrics.items() if k.startswith(prefix)}


def writers(scenario: Scenario) -> dict[str, str]:
    """For `Record.reports`: each report's name, and a digest of the step that writes it.

    A digest is a short hash of each word of the code, so two of them show how alike the steps are.
    """
    return {
        name_of(report): " ".join(f"{crc32(ascii(w).encode()):08x}" for w in step.code.split())
        for step, report in reporting_steps(scenario)
    }


def under_present_names(record: Record, present: Mapping[str, str]) -> Record:
    """The record with its figures under the names that their steps have now.

    `present` comes from `writers`. The figures of a step that cannot be found again are left out.
    """
    if list(record.reports.items()) == list(present.items()):
        return record
    earlier = by_file_name(record.reports)
    old_names = {
        names[new]: earlier[file][old]
        for file, names in by_file_name(present).items()
        for old, new in _same_steps(
            [record.reports[name] for name in earlier[file]], [present[name] for name in names]
        )
    }
    return renamed(record, old_names, present)


def renamed(record: Record, old_names: Mapping[str, str], present: Mapping[str, str]) -> Record:
    """`old_names` gives, for a report's present name, its name in the record."""
    metrics = {
        f"{new}: {figure}": value
        for new, old in old_names.items()
        for figure, value in figures_of(old, record).items()
    }
    return replace(record, metrics=metrics, reports=dict(present))


def by_file_name(names: Iterable[str]) -> defaultdict[str, list[str]]:
    """Groups `r.csv (1)` with `r.csv`."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(names):
        groups[re.sub(r" \(\d+\)$", "", name)].append(name)
    return groups


def _same_steps(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The old and the new index of each step that both lists of digests have.

    The only step to write a report of its name is known by that name. Among several, a step is the
    same if its code is, wherever it stands. It is also the same if it was edited in place: between
    the same unchanged steps, and with none added or removed there.
    """
    if len(old) == len(new) == 1:
        yield 0, 0
        return
    old_counts, new_counts = Counter(old), Counter(new)
    unchanged = {code for code in old if old_counts[code] == new_counts[code]}
    gone, added = {*old} - {*new}, {*new} - {*old}
    old_places, new_places = _places(old, unchanged), _places(new, unchanged)
    for place, old_indexes in old_places.items():
        if len(old_indexes) == len(new_places[place]):
            for then, now in zip(old_indexes, new_places[place], strict=True):
                if old[then] in unchanged or _is_an_edit(old[then], new[now], gone, added):
                    yield then, now


def _is_an_edit(before: str, after: str, gone: set[str], added: set[str]) -> bool:
    """Whether two steps share half their words, and neither is more like another that changed."""
    if before not in gone or after not in added:
        return False
    rivals = [_likeness(before, each) for each in added] + [_likeness(each, after) for each in gone]
    return _likeness(before, after) >= max(0.5, *rivals)


def _likeness(one: str, other: str) -> float:
    """The share of their words that two digests have in common, from 0 to 1."""
    ours, theirs = set(one.split()), set(other.split())
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _places(codes: Sequence[str], unchanged: set[str]) -> defaultdict[object, list[int]]:
    """Indexes by place: an unchanged step's is its code, and any other's is the one before it."""
    places: defaultdict[object, list[int]] = defaultdict(list)
    before = None
    for index, code in enumerate(codes):
        if code in unchanged:
            before = code
            places[code].append(index)
        else:
            places["after", before].append(index)
    return places
