"""What there is to check, and how a Sphinx project gives it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..plan import Finding, Image, InputError, Repository, Scenario, Step
from .rules import Fault
from .silencing import unknown_rules

_SETUP_FAULTS = {"no-project", "conf", "sphinx"}


@dataclass
class Pages:
    scenarios: list[Scenario] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    repositories: list[Repository] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # met while reading
    ignore: tuple[str, ...] = ()
    is_deliberate: Callable[[Step, Fault], bool] = lambda step, fault: False


def load_project(path: Path) -> Pages:
    """A fault in a page or a data file is a finding. One in the set-up raises InputError."""
    from ..extract import load_plan, scenarios_under

    try:
        plan = load_plan(path)
    except InputError as error:
        if any(finding.rule in _SETUP_FAULTS for finding in error.findings):
            raise
        return Pages(findings=error.findings)
    if unknown := list(unknown_rules(plan.ignore, str(Path(plan.root, "conf.py")), 0)):
        raise InputError(*unknown)
    scenarios = scenarios_under(plan, path)
    return Pages(scenarios, list(plan.images), list(plan.repositories), ignore=plan.ignore)
