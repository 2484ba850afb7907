"""What there is to check: the pages of a Sphinx project, or plain files."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..plain import read_pages
from ..plan import Finding, Image, InputError, Repository, Scenario, Step
from ..syntax.programs import guess_language
from .block import PythonCode
from .silencing import unknown_rules

_SETUP_RULES = {"no-project", "conf", "sphinx"}
StepKey = tuple[str, int]


def step_key(step: Step) -> StepKey:
    """A step's file and line, which all variants of its block share."""
    return step.source, step.line


@dataclass
class Pages:
    """Scenarios, with what their data files name and how they were read."""

    scenarios: list[Scenario] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    repositories: list[Repository] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # met while reading
    blockers: list[Finding] = field(default_factory=list)  # findings that leave a page unchecked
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


def load_tree(paths: Iterable[Path], *, strict: bool = False) -> Pages:
    """The plain pages under the paths, read with no Sphinx and none of their tree's code."""
    pages = Pages()
    for page in read_pages(paths):
        pages.passed_over |= {(each.source, each.line): each.message for each in page.passed_over}
        pages.cells |= {step_key(step): cell for step, cell in page.cells.items()}
        pages.images += page.images
        pages.repositories += page.repositories
        pages.findings += page.findings
        if not strict:
            lenient = page.guessed if page.is_written_to_run else page.steps
            pages.lenient.update(map(step_key, lenient))
        for scenario in page.scenarios():
            steps = scenario.steps if page.is_written_to_run else map(_as_meant, scenario.steps)
            pages.scenarios.append(replace(scenario, steps=tuple(steps)))
    return pages


def _as_meant(step: Step) -> Step:
    """The step as its writer meant it. A `python` block may hold shell, or braces of its own."""
    if step.language != "python":
        return step
    if step.template and not PythonCode(step.template).error:
        return replace(step, code=step.template)
    is_shell = guess_language(step.code) == "shell" and PythonCode(step.code).error
    return replace(step, language="shell") if is_shell else step
