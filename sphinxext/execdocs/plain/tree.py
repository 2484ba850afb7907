"""The plain pages in some files and folders, and the plan to run them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..plan import Finding, Plan, Scenario, Step
from ..syntax.programs import guess_language
from .elements import PASSED_OVER
from .page import NOTEBOOK, PAGE_SUFFIXES, PlainPage

_NOT_PAGES = {"_build", "node_modules", "vendor", "site-packages"}


def read_pages(paths: Iterable[Path]) -> list[PlainPage]:
    """The pages there. A file that another includes is part of that page, and none itself."""
    files = sorted({file.resolve() for path in paths for file in _files(path)})
    read = {file: PlainPage(file) for file in files}
    parts = {
        part
        for page in read.values()
        for part in page.files
        if part in read and page.path not in read[part].files
    }
    return [read[file] for file in files if file not in parts]


def plan_of_files(paths: Sequence[Path]) -> tuple[Plan, list[Finding]]:
    """The plan, and each block that is not in it. A page's name is its path from `Plan.root`."""
    pages = read_pages(paths)
    root = _root([*(path.resolve() for path in paths), *(page.path for page in pages)])
    sources = tuple((page.path.relative_to(root).as_posix(), str(page.path)) for page in pages)
    sound: list[Scenario] = []
    held: list[Scenario] = []
    findings: list[tuple[str, Finding]] = []
    passed_over: list[Finding] = []
    for page, (name, source) in zip(pages, sources, strict=True):
        if page.path.suffix.lower() == NOTEBOOK:
            passed_over.append(Finding(source, 1, PASSED_OVER, "a notebook, which is for Jupyter"))
            continue
        passed_over += page.passed_over
        found = sorted({*page.findings, *(page.obstacles if page.steps else ())})
        findings += [(name, finding) for finding in found]
        for tabs, steps in page.paths():
            (held if found else sound).append(Scenario(name, (*map(_as_run, steps),), tabs=tabs))
    plan = Plan(str(root), tuple(sound), sources, findings=tuple(findings), held_back=tuple(held))
    return plan, passed_over


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        path.stat()  # A path that does not exist is the caller's slip, not a finding.
        yield path
        return
    refusals: list[OSError] = []
    for parent, folders, names in os.walk(path, onerror=refusals.append):
        folders[:] = [name for name in folders if name[0] != "." and name not in _NOT_PAGES]
        files = (Path(parent, name) for name in names)
        yield from (f for f in files if f.suffix.lower() in PAGE_SUFFIXES and f.is_file())
    yield from (Path(error.filename) for error in refusals)  # To read one gives a finding.


def _root(paths: list[Path]) -> Path:
    """The working folder where it holds them all, so that a page keeps its id from run to run."""
    if all(path.is_relative_to(Path.cwd()) for path in paths):
        return Path.cwd()
    return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))


def _as_run(step: Step) -> Step:
    """The step with its braces as typed. A `shell` block with `$` prompts is a `console` one."""
    code = step.template or step.code
    if step.language == "shell" and guess_language(code) == "console":
        step = replace(step, language="console")
    return replace(step, code=code, template=None)
