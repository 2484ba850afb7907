"""Records of execdocs 0.1, which do not say which step wrote each report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..plan import Metrics, Scenario
from ..plan.figures import FigureName
from .record import Record
from .reports import (
    by_file_name,
    name_of,
    numbered,
    renamed,
    reporting_steps,
    under_present_names,
    writers,
)


def up_to_date(records: Sequence[Record], scenario: Scenario) -> list[Record]:
    """A scenario's records, of any release, with their figures under the present names."""
    old: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        if record.metrics and not record.reports:
            old[record.fingerprint].append(record)
    # Runs with one fingerprint name their reports alike, and together show more of them.
    names = {fingerprint: _old_names(runs, scenario) for fingerprint, runs in old.items()}
    present = writers(scenario)
    return [
        under_present_names(record, present)
        if record.reports
        else renamed(record, names.get(record.fingerprint, {}), present)
        for record in records
    ]


def _old_names(runs: Sequence[Record], scenario: Scenario) -> dict[str, str]:
    """For each report's present name, its name in these runs of one fingerprint."""
    added = len(scenario.steps) - max(len(run.steps) for run in runs)
    then = _as_it_was(scenario, runs[0].fingerprint, added)
    given = _names_given(then or scenario)
    names = {name_of(r): given[id(s)] for s, r in reporting_steps(scenario) if id(s) in given}
    if then:
        return names
    # The page has changed in other ways. Reports of one name go by order, if their count is equal.
    found = {key.partition(": ")[0] for run in runs for key in run.metrics}
    recorded = by_file_name(sorted(found, key=lambda n: (not n.endswith(")"), len(n), n)))
    sharers = Counter(given.values())
    by_order = {
        name: old
        for file, expected in by_file_name(given.values()).items()
        if len(expected) == len(recorded[file])
        for name, old in zip(expected, recorded[file], strict=True)
        if sharers[name] == 1 or not added  # else a step that has this name may be a new one
    }
    return {new: by_order[name] for new, name in names.items() if name in by_order}


def _as_it_was(scenario: Scenario, fingerprint: str, added: int) -> Scenario | None:
    """The scenario with that fingerprint, if all that has changed is one stretch of added steps."""
    if scenario.fingerprint == fingerprint:
        return scenario
    steps = scenario.steps
    starts = range(len(steps) - added + 1) if added > 0 else ()
    shorter = (replace(scenario, steps=steps[:n] + steps[n + added :]) for n in starts)
    return next((each for each in shorter if each.fingerprint == fingerprint), None)


def _names_given(scenario: Scenario) -> dict[int, str]:
    """By each step's `id`. 0.1 numbered a report only if a later one judged the same figure."""
    steps = [(step, step.metrics) for step in scenario.steps if step.metrics and not step.skip]
    names = {}
    for number, (step, report) in enumerate(steps, 1):
        collides = any(_collide(report, later) for _, later in steps[number:])
        names[id(step)] = name_of(numbered(report, number) if collides else report)
    return names


def _collide(one: Metrics, other: Metrics) -> bool:
    ours, theirs = ([FigureName.parse(t) for t in (*m.higher, *m.lower)] for m in (one, other))
    overlap = (a.covers(b) or b.covers(a) for a in ours for b in theirs)
    return name_of(one) == name_of(other) and any(overlap)
