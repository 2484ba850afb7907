"""Read the figures of stored records. Those of execdocs 0.1 do not say which step wrote each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..plan import Metrics, Scenario
from ..plan.figures import FigureName
from .record import Record
from .writers import Figures, by_file_name, reporting_steps, same_reports, writers


def recorded_figures(records: Sequence[Record], scenario: Scenario) -> Iterator[dict[str, Figures]]:
    """For each of a scenario's records, of any release: its figures, by the report's present name.

    The figures of a step that cannot be found again are left out.
    """
    old = defaultdict(list)
    for record in records:
        if record.metrics and not record.reports:
            old[record.fingerprint].append(record)
    # Runs with one fingerprint name their reports alike, and together show more of them.
    old_names = {fingerprint: _names_in_0_1(runs, scenario) for fingerprint, runs in old.items()}
    present = writers(scenario)
    for record in records:
        names = same_reports(record.reports, present) or old_names.get(record.fingerprint, {})
        yield {name: figures for name in names if (figures := _figures(record, f"{names[name]}: "))}


def _figures(record: Record, prefix: str) -> Figures:
    return {k.removeprefix(prefix): v for k, v in record.metrics.items() if k.startswith(prefix)}


def _names_in_0_1(runs: Sequence[Record], scenario: Scenario) -> dict[str, str]:
    """For each report's present name, its name in these runs of one fingerprint."""
    added = len(scenario.steps) - max(len(run.steps) for run in runs)
    then = _as_it_was(scenario, runs[0].fingerprint, added)
    given = _numbered_as_in_0_1(then or scenario)
    names = {name: given[id(s)] for name, s, _ in reporting_steps(scenario) if id(s) in given}
    if then:
        return names
    # The page has changed in other ways. Keep the reports of each name, if they are numbered alike.
    recorded = by_file_name(key.partition(": ")[0] for run in runs for key in run.metrics)
    groups = by_file_name(names.values()).items()
    kept = {name for file, group in groups if {*group} == {*recorded[file]} for name in group}
    return {new: old for new, old in names.items() if old in kept}


def _as_it_was(scenario: Scenario, fingerprint: str, added: int) -> Scenario | None:
    """The scenario with that fingerprint, if all that has changed is one stretch of added steps."""
    steps = scenario.steps
    starts = range(len(steps) - added + 1) if added > 0 else ()
    shorter = [replace(scenario, steps=steps[:n] + steps[n + added :]) for n in starts]
    return next((each for each in (scenario, *shorter) if each.fingerprint == fingerprint), None)


def _numbered_as_in_0_1(scenario: Scenario) -> dict[int, str]:
    """Each report's name by its step's `id`, numbered only if a later one judges its figure."""
    steps, names = reporting_steps(scenario), {}
    for group in by_file_name(each.name for each in steps).values():
        sharers = [each for each in steps if each.name in group]
        for number, (name, step, metrics) in enumerate(sharers, 1):
            collides = any(_overlap(metrics, later.metrics) for later in sharers[number:])
            names[id(step)] = name if collides else group[-1]
    return names


def _overlap(one: Metrics, other: Metrics) -> bool:
    """Whether the two steps may judge the same figure."""
    ours, theirs = ([FigureName.parse(t) for t in (*m.higher, *m.lower)] for m in (one, other))
    return any(a.covers(b) or b.covers(a) for a in ours for b in theirs)
