"""Load plain files, with no Sphinx and none of their tree's code."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..plain import read_pages
from ..plan import Step
from ..syntax.programs import guess_language
from .block import PythonCode
from .project import Pages, step_key


def load_tree(paths: Iterable[Path], *, strict: bool = False) -> Pages:
    """The pages under the paths: a scenario for each, or for each of its tabs."""
    pages = Pages()
    for page in read_pages(paths):
        pages.passed_over |= {(each.source, each.line): each.message for each in page.passed_over}
        pages.cells |= {step_key(step): cell for step, cell in page.cells.items()}
        pages.images += page.images
        pages.repositories += page.repositories
        pages.findings += page.findings
        if not strict:
            pages.lenient.update(
                map(step_key, page.guessed if page.is_written_to_run else page.steps)
            )
        for scenario in page.scenarios():
            steps = scenario.steps if page.is_written_to_run else map(_as_meant, scenario.steps)
            pages.scenarios.append(replace(scenario, steps=tuple(steps)))
    return pages


def _as_meant(step: Step) -> Step:
    """A `python` block may hold shell commands, or braces that only look like a template's."""
    if step.language != "python":
        return step
    if step.template and PythonCode(step.template).tree:
        return replace(step, code=step.template)
    is_shell = guess_language(step.code) == "shell" and PythonCode(step.code).error
    return replace(step, language="shell") if is_shell else step
