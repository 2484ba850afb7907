"""Loose pages as scenarios: one to a page, with every block in order."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from ...plan import InputError, Needs, Scenario, Step
from ...plan.model import Language
from ...plan.text import read_text
from ..project import Pages
from ..shell.script import UNKNOWN
from .catalogs import read_catalogs
from .directive import CODE, Directive
from .intent import Intent
from .markdown import scan_markdown
from .rst import scan_rst

_SCANNERS = {".md": scan_markdown, ".markdown": scan_markdown, ".mdx": scan_markdown}
_SUFFIXES = {".rst", ".rest", *_SCANNERS}
_NOT_PAGES = re.compile(r"\..*|_build|node_modules|site-packages")
_LANGUAGES: dict[str, Language] = {
    **dict.fromkeys(["shell", "bash", "sh"], "shell"),
    **dict.fromkeys(["console", "shell-session"], "console"),
    **dict.fromkeys(["python", "python3", "py", "py3"], "python"),
    "pycon": "pycon",
}
_TEMPLATE_VALUE = re.compile(r"\$?\{\{.{0,200}?\}\}")
_TEMPLATE_STATEMENT = re.compile(
    r"\{%.{0,200}?%\}|(?<!\$)\{#.{0,200}?#\}|^\s*--8<--.*", re.MULTILINE
)


def load_tree(paths: Iterable[Path]) -> Pages:
    intents: dict[str, Intent] = {}  # of the pages that are not written to be run
    pages = Pages(
        is_deliberate=lambda step, fault: (
            step.source in intents and intents[step.source].is_deliberate(step, fault)
        )
    )
    for page in sorted({page.resolve() for path in paths for page in _pages(path)}):
        try:
            text = read_text(page)
        except InputError as error:
            pages.findings += [replace(why, rule="not-checked") for why in error.findings]
            continue
        directives = list(_SCANNERS.get(page.suffix.lower(), scan_rst)(text))
        images = read_catalogs(directives, page, pages)
        if not (steps := [step for found in directives if (step := _step(found, page))]):
            continue
        around = _without_code(text, steps)
        steps[0] = replace(steps[0], needs=Needs(env=tuple(re.findall(r"\benv *= *(\w+)", around))))
        pages.scenarios.append(Scenario(str(page), tuple(steps), catalog_images=tuple(images)))
        if all(found.name != "exec-block" for found in directives):
            intents[str(page)] = Intent(steps, around)
    return pages


def _without_code(text: str, steps: list[Step]) -> str:
    """Comments stay: they explain as prose does."""
    lines = text.split("\n")
    for step in steps:
        for row in range(step.line - 1, step.line + step.code.count("\n")):
            lines[row] = lines[row].partition("# ")[2]
    return "\n".join(lines)


def _pages(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        path.stat()  # A path that does not exist is the caller's slip, not a finding.
        yield path
    for parent, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not _NOT_PAGES.fullmatch(name)]
        files = (Path(parent, name) for name in names)
        yield from (file for file in files if file.suffix.lower() in _SUFFIXES and file.is_file())


def _step(found: Directive, page: Path) -> Step | None:
    language = _LANGUAGES.get(re.split(r"[^\w-]", found.argument.lower())[0])
    typed = dedent("\n".join(found.content)).rstrip("\n")
    if found.name not in CODE or not language or not typed.strip():
        return None
    unknown = UNKNOWN if language in {"shell", "console"} else "_"
    code = _TEMPLATE_VALUE.sub(unknown, typed)
    if "substitutions" in found.options:
        code = re.sub(r"\|[\w-]+\|", unknown, code)
    if _TEMPLATE_STATEMENT.search(code):
        return None  # Which of its lines the reader gets is up to the template.
    ignore = tuple(re.findall(r"[\w-]+", found.options.get("ignore", "")))
    return Step(
        str(page), found.line, language, code, skip=found.options.get("skip"), ignore=ignore
    )
