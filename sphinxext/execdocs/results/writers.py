"""Which step wrote each report of a record, even after the page has changed.

A record keeps a figure under `REPORT: FIGURE`, where REPORT is the base name of the step's report.
Several steps may write reports of one name, so a record also keeps a hash of each one's code.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple
from zlib import crc32

from ..plan import Metrics, Scenario, Step

Figures = dict[str, float]


class ReportingStep(NamedTuple):
    """A step with `:metrics:`."""

    name: str  # of its report in a record, such as `r.csv` or `r.csv (2)`
    step: Step
    metrics: Metrics


def reporting_steps(scenario: Scenario) -> list[ReportingStep]:
    """The steps that write reports. Of reports with one name, all but the last get a number."""
    found = [
        ReportingStep(PurePosixPath(step.metrics.file).name, step, step.metrics)
        for step in scenario.steps
        if step.metrics and not step.skip
    ]
    last = {each.name: number for number, each in enumerate(found, 1)}
    return [
        each if last[each.name] == number else each._replace(name=f"{each.name} ({number})")
        for number, each in enumerate(found, 1)
    ]


def writers(scenario: Scenario) -> dict[str, str]:
    """For `Record.reports`: each report's name, and a hash of the step that writes it."""
    steps = reporting_steps(scenario)
    return {name: f"{crc32(ascii(step.code).encode()):08x}" for name, step, _ in steps}


def flattened(reports: Mapping[str, Figures]) -> Figures:
    """All reports' figures in one mapping, as `Record.metrics` holds them."""
    return {f"{name}: {key}": value for name in reports for key, value in reports[name].items()}


def same_reports(earlier: Mapping[str, str], present: Mapping[str, str]) -> dict[str, str]:
    """For each report's present name, its earlier one. Both arguments come from `writers`."""
    before = by_file_name(earlier)
    return {
        names[new]: before[file][old]
        for file, names in by_file_name(present).items()
        for old, new in _same_steps([earlier[n] for n in before[file]], [present[n] for n in names])
    }


def by_file_name(names: Iterable[str]) -> defaultdict[str, list[str]]:
    """Groups `r.csv (1)` with `r.csv`."""
    groups = defaultdict(list)
    for name in dict.fromkeys(names):
        groups[re.sub(r" \(\d+\)$", "", name)].append(name)
    return groups


def _same_steps(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """The old and the new index of each step that both lists of hashes have.

    An unchanged step is known by its code, wherever it stands. Edited steps go by order, if as
    many as before stand between the same unchanged ones.
    """
    for code in set(old):
        then, now = ([n for n, each in enumerate(side) if each == code] for side in (old, new))
        if len(then) == len(now):
            yield from zip(then, now, strict=True)
    if old == new:
        return
    from difflib import SequenceMatcher  # every run imports this module, and few get here

    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if end - start == new_end - new_start:
            places = zip(range(start, end), range(new_start, new_end), strict=True)
            yield from ((a, b) for a, b in places if old[a] not in new and new[b] not in old)
