"""Apply the rules to pages."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..plain import UNKNOWN
from ..plan import Finding, Scenario
from ..syntax.checkouts import enclosing_checkout
from .findings import BlockFinding, Edit, Findings
from .pages import Pages, step_key
from .reading import read_block
from .report import without_controls
from .rules import apply_hook, rules_with
from .scenario.folders import Checkouts
from .scenario.journey import Journey
from .silencing import silenced_in, unknown_rules

_Place = tuple[str, int, str]  # a file, a line and a rule


@dataclass
class Inspection:
    """What the rules found."""

    findings: set[Finding] = field(default_factory=set)
    remedies: dict[Finding, list[Edit]] = field(default_factory=dict)  # offsets are from its line
    for_strict: set[_Place] = field(default_factory=set)  # what only `--strict` would report
    unknown_clones: set[str] = field(default_factory=set)  # repositories with no checkout


def check_scenarios(pages: Pages, ignore: Collection[str], shellcheck: bool) -> list[Finding]:
    """The findings in the pages' steps, in order."""
    return sorted(inspect_pages(pages, ignore, shellcheck).findings)


def inspect_pages(pages: Pages, ignore: Collection[str], shellcheck: bool) -> Inspection:
    """Apply every rule but those that are silenced."""
    inspection = Inspection()
    ignore = {*ignore} if shellcheck else {*ignore, "shellcheck"}
    silenced = {}
    for step in dict.fromkeys(step for scenario in pages.scenarios for step in scenario.steps):
        silenced[step] = {*ignore}
        if step.skip:  # A step that is never run may leave values to the reader.
            silenced[step] |= {"placeholder", "unset-variable"}
        for line, names in silenced_in(step).items():
            silenced[step].update(names)
            inspection.findings.update(unknown_rules(names, step.source, line))
    # Variants word one finding differently, so only the first to reach a line reports it.
    reporter: dict[_Place, int] = {}
    for number, report in enumerate(_reports(pages, ignore, inspection.unknown_clones)):
        for found in report:
            assert found.step
            source, line = block = step_key(found.step)
            place = source, line + found.offset, found.rule
            if found.rule in silenced[found.step]:
                continue
            if not found.sure and block in pages.lenient:
                inspection.for_strict.add(place)
            elif reporter.setdefault(place, number) == number:
                cell = f"cell {pages.cells[block]}: " if block in pages.cells else ""
                message = without_controls(found.message[:400].replace(UNKNOWN, "…"))
                finding = Finding(*place, cell + message)
                inspection.findings.add(finding)
                edits = [edit._replace(offset=edit.offset - found.offset) for edit in found.edits]
                inspection.remedies |= {finding: edits} if edits else {}
    return inspection


def _reports(
    pages: Pages, ignore: Collection[str], unknown_clones: set[str]
) -> Iterator[Iterable[BlockFinding]]:
    """The findings of each scenario, and then those of the rules that compare scenarios."""
    by_home: dict[Path | None, list[Scenario]] = {}
    for scenario in pages.scenarios:
        if scenario.steps:
            folder = pages.root or Path(scenario.steps[0].source).parent
            by_home.setdefault(enclosing_checkout(folder), []).append(scenario)
    for home, scenarios in by_home.items():
        checkouts = Checkouts(home, pages.checkouts)
        journeys = []
        for scenario in scenarios:
            blocks = {step: read_block(step.code, step.language) for step in scenario.steps}
            journeys.append(Journey(scenario, blocks, checkouts, is_run=pages.root is not None))
            yield _findings_in(journeys[-1])
        for rule in rules_with("check_all"):
            if rule.name not in ignore:
                yield rule.apply("check_all", journeys)
        unknown_clones |= checkouts.missing


def _findings_in(journey: Journey) -> Findings:
    for step, block in journey.blocks.items():
        yield from (finding._replace(step=step) for finding in block.findings)
    for call in journey.calls:
        if not call.script.is_garbled:
            yield from apply_hook("check_command", call)
    yield from apply_hook("check_scenario", journey)
