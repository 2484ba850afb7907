"""Which step wrote each report of a record, even after the page has changed.

A record keeps a figure under `REPORT: FIGURE`, where REPORT is the base name of the step's report.
Several steps may write reports of one name, so a record also keeps hashes of each one's code.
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
    """For `Record.reports`: each report's name, and a hash of each word of its step's code."""
    return {
        name: " ".join(f"{crc32(ascii(word).encode()):08x}" for word in step.code.split())
        for name, step, _ in reporting_steps(scenario)
    }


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

    An unchanged step is known by its code, wherever it stands. An edited one claims the old step
    that it is most like. Of several claims to a step that is gone, the nearest wins.
    """
    for code in set(old):
        then, now = ([n for n, each in enumerate(side) if each == code] for side in (old, new))
        if len(then) == len(now):
            yield from zip(then, now, strict=True)

    def nearest(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """The one pair that differs in the fewest words, if any. Being in place breaks a tie."""
        distances = [
            (len({*old[a].split()} ^ {*new[b].split()}), (a, len(old)) != (b, len(new)))
            for a, b in pairs
        ]
        best = [pair for pair, each in zip(pairs, distances, strict=True) if each == min(distances)]
        return best if len(best) == 1 else []

    edited = (b for b, code in enumerate(new) if code not in old)
    claims = [pair for b in edited for pair in nearest([(a, b) for a in range(len(old))])]
    for gone in (a for a, code in enumerate(old) if code not in new):
        yield from nearest([(a, b) for a, b in claims if a == gone])
