"""What there is to check, and how a Sphinx project gives it."""

from dataclasses import dataclass, field
from pathlib import Path

from ..plan import Finding, Image, InputError, Repository, Scenario, Step
from .silencing import unknown_rules

_SETUP_RULES = {"no-project", "conf", "sphinx"}
StepKey = tuple[str, int]


def step_key(step: Step) -> StepKey:
    """The file and line, which all variants of a block share."""
    return step.source, step.line


@dataclass
class Pages:
    """Scenarios, with what their data files name and how they were read."""

    scenarios: list[Scenario] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    repositories: list[Repository] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # met while reading
    blockers: list[Finding] = field(default_factory=list)  # of those, what keeps a page unchecked
    ignore: tuple[str, ...] = ()
    lenient: set[StepKey] = field(default_factory=set)  # steps that get only sure findings
    cells: dict[StepKey, int] = field(default_factory=dict)  # the steps' cells, in a notebook
    root: Path | None = None  # of the Sphinx project. Pages with none were not written to be run.
    checkouts: list[tuple[str, str]] = field(default_factory=list)  # URL and folder
    passed_over: dict[StepKey, str] = field(default_factory=dict)  # why blocks were not read


def load_project(path: Path) -> Pages:
    """A Sphinx project's pages. Raises InputError if its set-up cannot be read."""
    from ..extract import findings_under, held_back_under, load_plan, scenarios_under

    try:
        plan = load_plan(path, keep_going=True)
    except InputError as error:
        if any(finding.rule in _SETUP_RULES for finding in error.findings):
            raise
        return Pages(findings=error.findings, blockers=error.findings)
    if unknown := list(unknown_rules(plan.ignore, str(Path(plan.root, "conf.py")), 0)):
        raise InputError(*unknown)
    # A block with no language keeps its page from running, but leaves the page's commands sound.
    spoilers = [(page, finding) for page, finding in plan.findings if finding.rule != "no-language"]
    spoiled = {page for page, _ in spoilers}
    held_back = [each for each in held_back_under(plan, path) if each.page not in spoiled]
    return Pages(
        [*scenarios_under(plan, path), *held_back],
        list(plan.images),
        list(plan.repositories),
        findings_under(plan, path),
        blockers=[finding for _, finding in spoilers],
        ignore=plan.ignore,
        root=Path(plan.root),
        checkouts=list(plan.checkouts),
    )
