"""From a command's arguments to the scenarios, records and numbers that they name."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..extract import findings_under, held_back_under, load_plan, scenarios_under
from ..plan import Finding, Plan, Scenario
from ..plan.findings import refuse_unknown
from ..plan.wording import printable

if TYPE_CHECKING:
    from ..results.record import Record


class Excerpt(NamedTuple):
    """A project's plan, and what it has under the paths that were given."""

    plan: Plan
    scenarios: list[Scenario]
    held_back: list[Scenario]  # by one of the findings
    findings: list[Finding]
    passed_over: Sequence[str] = ()  # a line for each block of a plain page that is no step


def add_no_conf(parser: ArgumentParser) -> None:
    """Declare `--no-conf`."""
    parser.add_argument(
        "--no-conf", action="store_true", help="read the files alone, with no Sphinx or conf.py"
    )


def read_paths(
    paths: Sequence[Path], no_conf: bool, standins: Path | None = None, every_page: bool = False
) -> list[Excerpt]:
    """An excerpt of each project that the paths are in. `standins` overrides conf.py's folder."""
    excerpts: dict[str, Excerpt] = {}
    if no_conf:
        from ..plain import plan_of_files

        plan, blocks = plan_of_files(paths)
        findings, lines = sorted({each for _, each in plan.findings}), list(map(str, blocks))
        excerpts[plan.root] = Excerpt(plan, [*plan.scenarios], [*plan.held_back], findings, lines)
    for path in () if no_conf else paths:
        plan = load_plan(path, keep_going=True, every_page=every_page)
        excerpt = excerpts.setdefault(plan.root, Excerpt(plan, [], [], []))
        known = {scenario.id for scenario in excerpt.scenarios}
        excerpt.scenarios.extend(s for s in scenarios_under(plan, path) if s.id not in known)
        excerpt.held_back.extend(held_back_under(plan, path))
        excerpt.findings.extend(findings_under(plan, path))
    if not standins:
        return list(excerpts.values())
    folder = str(standins.absolute())
    return [each._replace(plan=replace(each.plan, standins=folder)) for each in excerpts.values()]


def nothing_found(no_conf: bool) -> str:
    """Why the paths hold no scenario."""
    if no_conf:
        return "there is no shell or Python block to run"
    return "there is no scenario; blocks run only on pages that `execdocs_pages` matches"


def scenario_named(source: Path, id: str) -> Scenario:
    """The scenario with this id. Raises InputError, with the nearest id, if there is none."""
    scenarios = {scenario.id: scenario for scenario in load_plan(source).scenarios}
    refuse_unknown([id], scenarios, str(source))
    return scenarios[id]


def records_in(folder: Path | None) -> list[Record]:
    """The folder's records. A file that cannot count is named on standard error."""
    from ..results.store import load_records

    records, findings = load_records(folder) if folder else ([], [])
    for finding in findings:
        print(printable(str(finding)), file=sys.stderr)
    return records


def amount(text: str, unit: str) -> float:
    """An option's number, which the unit's letter or sign may follow."""
    number = text.removesuffix(unit)
    if not number.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"`{text}` is not a number, such as 5{unit}")
    return min(float(number), 1e6)
