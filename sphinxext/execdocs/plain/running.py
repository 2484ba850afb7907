"""Plain pages as a plan to run."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..plan import Finding, Plan, Scenario, Step
from ..syntax.programs import guess_language
from .page import NOTEBOOK, PassedOver
from .tree import read_pages


def plan_of_files(paths: Sequence[Path]) -> tuple[Plan, list[PassedOver]]:
    """The plan, and each block that is not in it. A page's name is its path from `Plan.root`."""
    pages = read_pages(paths)
    root = _root([*(path.resolve() for path in paths), *(page.path for page in pages)])
    names = {page: page.path.relative_to(root).as_posix() for page in pages}
    scenarios: list[Scenario] = []
    held_back: list[Scenario] = []
    findings: list[tuple[str, Finding]] = []
    passed_over: list[PassedOver] = []
    for page, name in names.items():
        if page.path.suffix.lower() == NOTEBOOK:
            passed_over.append(PassedOver(str(page.path), 1, "a notebook, which is for Jupyter"))
            continue
        passed_over += page.passed_over
        found = sorted({*page.findings, *(page.obstacles if page.steps else ())})
        findings += [(name, finding) for finding in found]
        (held_back if found else scenarios).extend(
            Scenario(name, tuple(map(_as_read, steps)), tabs=tabs) for tabs, steps in page.paths()
        )
    plan = Plan(
        str(root),
        tuple(scenarios),
        tuple((name, str(page.path)) for page, name in names.items()),
        findings=tuple(findings),
        held_back=tuple(held_back),
    )
    return plan, passed_over


def _root(paths: list[Path]) -> Path:
    """The working folder where it holds them all, so that a page keeps its id from run to run."""
    if all(path.is_relative_to(Path.cwd()) for path in paths):
        return Path.cwd()
    return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))


def _as_read(step: Step) -> Step:
    """The step with its braces as typed. A `shell` block with `$` prompts is a `console` one."""
    code = step.template or step.code
    prompted = step.language == "shell" and guess_language(code) == "console"
    return replace(
        step, code=code, template=None, language="console" if prompted else step.language
    )
