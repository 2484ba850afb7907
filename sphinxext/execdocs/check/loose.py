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
        pages.passed_over |= {(each.source, each.line): each.reason for each in page.passed_over}
        pages.cells |= {step_key(step): cell for step, cell in page.cells.items()}
        pages.images += page.images
        pages.repositories += page.repositories
        pages.findings += page.findings
        if not strict:
            pages.lenient.update(
                map(step_key, page.guessed if page.is_written_to_run else page.steps)
            )
        for scenario in page.scenarios():
            steps = scenario.steps if page.is_written_to_run else map(_relabelled, scenario.steps)
            pages.scenarios.append(replace(scenario, steps=tuple(steps)))
    return pages


def _relabelled(step: Step) -> Step:
    """Many pages put shell commands in a `python` block."""
    is_shell = step.language == "python" and guess_language(step.code) == "shell"
    return replace(step, language="shell") if is_shell and PythonCode(step.code).error else step
