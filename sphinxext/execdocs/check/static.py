"""Apply the static rules to scenarios."""

from collections.abc import Collection, Iterator, Sequence

from ..plan import Finding, Scenario, Step
from .images import Pulls, typed_tags
from .project import Pages
from .python import python_faults
from .rules import Fault
from .shell import Block, Command, read_block
from .shell.arguments import launch_of
from .shellcheck import shellcheck_faults
from .silencing import Silencer, unknown_rules
from .variables import Variables


def check_scenarios(pages: Pages, ignore: Collection[str], shellcheck: bool) -> list[Finding]:
    scenarios = pages.scenarios
    steps = {step for scenario in scenarios for step in scenario.steps}
    findings: set[Finding] = set()
    silencer, silenced = Silencer(), {}
    for step in steps:
        silenced[step] = {*ignore}
        for line, names in silencer.silenced(step).items():
            silenced[step].update(names)
            findings.update(unknown_rules(names, step.source, line))
    reports = [_faults_of(scenario) for scenario in scenarios]
    if shellcheck:
        reports += _shellcheck_reports(scenarios)
    # Variants word the same fault differently, so the first to reach a line speaks for all.
    speaker: dict[tuple[str, int, str], int] = {}
    for number, report in enumerate(reports):
        for step, fault in report:
            if fault.rule in silenced[step] or pages.is_deliberate(step, fault):
                continue
            place = step.source, step.line + fault.offset, fault.rule
            if speaker.setdefault(place, number) == number:
                findings.add(Finding(*place, fault.message))
    return sorted(findings)


def block_of(step: Step) -> Block:
    if step.language in {"python", "pycon"}:
        return Block([], list(python_faults(step.code, session=step.language == "pycon")))
    return read_block(step.code, console=step.language == "console")


def _faults_of(scenario: Scenario) -> Iterator[tuple[Step, Fault]]:
    variables = Variables(name for step in scenario.steps for name in step.needs.env)
    pulls = Pulls()
    for step in sorted(scenario.steps, key=lambda step: step.cleanup):
        if step.cleanup:
            variables.leave_containers()
        block = block_of(step)
        faults = list(block.faults)
        for script in block.scripts:
            faults += typed_tags(step, script, scenario.catalog_images)
            # Pages often leave the `exit` out. One who types `docker` is back on the host.
            if any(launch_of(command)[0] for command in script.commands[:1]):
                variables.leave_containers()
            for event in variables.follow(script, enters=not step.skip and not step.background):
                if isinstance(event, Command):
                    faults += pulls.follow(script, event, variables.expand)
                else:
                    faults.append(event)
        for fault in faults:
            # A step that is never run may leave values to the reader.
            if not (step.skip and fault.rule in {"placeholder", "unset-variable"}):
                yield step, fault


def _shellcheck_reports(scenarios: Sequence[Scenario]) -> list[Iterator[tuple[Step, Fault]]]:
    scripts = {step: block_of(step).scripts for scenario in scenarios for step in scenario.steps}
    faults = shellcheck_faults(script for group in scripts.values() for script in group)
    return [
        iter([(step, fault) for script in group for fault in faults[script]])
        for step, group in scripts.items()
    ]
