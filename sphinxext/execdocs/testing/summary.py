"""The closing lines of a run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import pytest


def summary_lines(reports: Iterable[object], title: str) -> Iterator[str]:
    outcomes: Counter[str] = Counter()
    notes: dict[str, list[str]] = defaultdict(list)
    for report in reports:
        if not isinstance(report, pytest.TestReport) or report.when != "call":
            continue
        properties = report.user_properties
        if not any(name == "fingerprint" for name, _ in properties):
            continue
        outcomes[report.outcome] += 1
        scenario = report.location[2]
        if isinstance(report.longrepr, tuple):
            notes[f"skipped: {report.longrepr[2].removeprefix('Skipped: ')}"].append(scenario)
        for name, value in properties:
            if name in {"flaky", "skipped step"}:
                notes[f"{name}: {value}"].append(scenario)
    for note, scenarios in notes.items():
        others = f" and {len(scenarios) - 1} more" if len(scenarios) > 1 else ""
        yield f"{note} ({scenarios[0]}{others})"
    totals = ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))
    yield f"{title}: {totals or 'no scenario ran'}"
