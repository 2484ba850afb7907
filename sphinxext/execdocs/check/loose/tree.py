"""Loose pages as scenarios, one to a page."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..project import Pages
from .intent import Intent, prompts_are_the_style
from .page import PAGE_SUFFIXES, Page

_NOT_PAGES = re.compile(r"\..*|_build|node_modules|site-packages")


def load_tree(paths: Iterable[Path]) -> Pages:
    files = sorted({file.resolve() for path in paths for file in _files(path)})
    read = {file: Page(file) for file in files}
    # An included file is judged as part of its page, which may set its variables.
    parts = {
        part
        for page in read.values()
        for part in page.files
        if part in read and page.path not in read[part].files
    }
    prompted = prompts_are_the_style([step for page in read.values() for step in page.steps])
    intents: dict[str, Intent] = {}
    pages = Pages(
        is_deliberate=lambda step, fault: (
            step.source in intents and intents[step.source].is_deliberate(step, fault)
        )
    )
    for page in (read[file] for file in files if file not in parts):
        pages.scenarios.append(page.scenario())
        pages.images += page.images
        pages.repositories += page.repositories
        pages.findings += page.findings
        if not page.is_written_to_run:
            intent = Intent(page.steps, page.prose, prompted=prompted)
            intents |= dict.fromkeys(map(str, page.files), intent)
    return pages


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        path.stat()  # A path that does not exist is the caller's slip, not a finding.
        yield path
    for parent, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not _NOT_PAGES.fullmatch(name)]
        files = (Path(parent, name) for name in names)
        yield from (f for f in files if f.suffix.lower() in PAGE_SUFFIXES and f.is_file())
