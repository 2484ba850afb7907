"""One plain page, with the files that it includes and the catalogs that it names."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from ..plan import Finding, Image, InputError, Needs, Repository, Scenario, Step, display_path
from ..plan.languages import is_python, language_of
from ..plan.options import OPTIONS
from ..plan.tabs import Item, Tab, TabSet, paths_through, tab_name
from ..plan.text import read_text
from ..syntax.programs import guess_language, programs_run_by
from .elements import (
    CODE,
    FOREIGN_CODE,
    UNKNOWN,
    Comment,
    Directive,
    Element,
    SphinxOnly,
    TabPane,
    Title,
    UnclosedFence,
    Unread,
    blocks_in,
)
from .markdown import scan_markdown
from .notebook import scan_notebook
from .options import PLAIN_OPTIONS, OptionLine, options_in, read_options
from .rst import scan_rst

NOTEBOOK = ".ipynb"
_MARKDOWN = {".md", ".markdown", ".mdx"}
PAGE_SUFFIXES = {".rst", ".rest", NOTEBOOK, *_MARKDOWN}
# Braces inside are paired if they can be, as in a Python f-string.
_TEMPLATE_VALUE = re.compile(r"\$?\{\{(?:(?:[^{}\n]|\{[^{}\n]*\}){0,200}|.{0,200}?)\}\}")
_TEMPLATE_STATEMENT = re.compile(r"\{%.{0,200}?%\}|(?<!\$)\{#.{0,200}?#\}|^ *--8<--", re.MULTILINE)
_REQUIRES = re.compile(r"^\W*(?:execdocs\W+)?requires\b(.*)", re.MULTILINE)  # the option
_MOST_INCLUDES = 200
_FILLED_BY_SPHINX = {"substitutions", *(name for name in OPTIONS if OPTIONS[name].is_expression)}


class PassedOver(NamedTuple):
    """A block that did not become a step."""

    source: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{display_path(self.source)}:{self.line}: passed over: {self.reason}"


class PlainPage:
    """A file's steps, read from its text alone.

    Where a template or Python may fill a value in, a step's `code` has UNKNOWN, and its `template`
    has the block as it was typed.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: set[Path] = set()  # itself, and those that it includes
        self.steps: list[Step] = []  # those of all its tabs, in order
        self.guessed: set[Step] = set()  # whose block names no language
        self.cells: dict[Step, int] = {}  # in a notebook, counted from 1
        self.passed_over: list[PassedOver] = []
        self.is_written_to_run = False
        self.images: list[Image] = []
        self.repositories: list[Repository] = []
        self.findings: list[Finding] = []
        self.obstacles: list[Finding] = []  # what a check can bear, and a run cannot
        self._programs: set[str] = set()  # those that its blocks plainly run
        self._required_variables: list[str] = []
        self._headings: list[Title] = []  # of the sections around the element being read
        self._items = self._read(path, path.suffix.lower() != ".txt")

    def paths(self) -> Iterator[tuple[tuple[str, ...], tuple[Step, ...]]]:
        """The names of the tabs on each reader's path, which no other has, and its steps."""
        taken: Counter[tuple[str, ...]] = Counter()
        for path in paths_through(self._items):
            names = tuple(dict.fromkeys(tab.name for tab in path.tabs))
            if path.steps:
                taken[names] += 1
                yield (*names, str(taken[names])) if taken[names] > 1 else names, tuple(path.steps)

    def scenarios(self) -> list[Scenario]:
        """Those for the static check. A variable that the page requires anywhere counts as set."""
        needs = Needs(env=tuple(self._required_variables))
        images, scenarios = tuple(self.images), []
        for tabs, (first, *rest) in self.paths():
            step = replace(first, needs=first.needs | needs) if needs.env else first
            if first in self.guessed:
                self.guessed.add(step)
            if first in self.cells:
                self.cells[step] = self.cells[first]
            scenarios.append(Scenario(str(self.path), (step, *rest), None, None, tabs, images))
        return scenarios

    def _read(self, file: Path, markdown: bool) -> list[Item]:
        """`markdown` tells the markup of a file whose suffix does not."""
        self.files.add(file)
        suffix = file.suffix.lower()
        try:
            text = read_text(file)
            if suffix == NOTEBOOK:
                elements = scan_notebook(text)
            elif suffix in _MARKDOWN or (markdown and suffix not in {".rst", ".rest"}):
                elements = scan_markdown(text)
            else:
                elements = scan_rst(text)
        except InputError as error:
            self.findings += [replace(why, rule="not-checked") for why in error.findings]
            return []
        except ValueError as error:
            line, why = getattr(error, "lineno", 0), getattr(error, "msg", error)
            self.findings.append(Finding(str(file), line, "not-checked", f"not a notebook: {why}"))
            return []
        for block in blocks_in(elements):
            self._programs |= programs_run_by("\n".join(block.content), _language_name(block))
        items = self._items_of(elements, file)
        for needs in _REQUIRES.findall(text):
            self._required_variables += re.findall(r"\benv *= *(\w+)", needs)
        return items

    def _items_of(self, elements: list[Element], file: Path) -> list[Item]:
        items: list[Item] = []
        options: list[OptionLine] = []
        tabs: list[Tab] = []
        for element in [*elements, None]:
            if isinstance(element, Comment):
                options += options_in(element)
                continue
            if isinstance(element, TabPane):
                sync = ("", element.sync) if element.sync else None
                name = tab_name(element.sync or element.label)
                tabs.append(Tab(name, sync, self._items_of(element.elements, file)))
            else:
                if any(tab.items for tab in tabs):
                    items.append(TabSet(tabs, tabs[0]))
                tabs = []
            if isinstance(element, Directive) and element.name in CODE:
                items += self._block(element, options, file)
            else:
                for option in options[:1]:
                    message = "no block stands directly below this comment"
                    self.findings.append(Finding(str(file), option.line, "bad-option", message))
                items += self._other(element, file)
            options = []
        return items

    def _other(self, element: Element | None, file: Path) -> list[Item]:
        if isinstance(element, Title):
            outer = [each for each in self._headings if each.level < element.level]
            self._headings = [*outer, element]
        elif isinstance(element, Unread):
            self.passed_over.append(PassedOver(str(file), element.line, element.reason))
        elif isinstance(element, SphinxOnly):
            self._needs_sphinx(file, element.line, f"`{element.name}`")
        elif isinstance(element, UnclosedFence):
            self.findings.append(
                Finding(str(file), element.line, "unclosed-fence", element.message)
            )
        elif isinstance(element, Directive):
            return self._directive(element, file)
        return []

    def _directive(self, element: Directive, file: Path) -> list[Item]:
        """Follow one that is not a block of code."""
        if element.name in FOREIGN_CODE:
            self.passed_over.append(PassedOver(str(file), element.head, f"in `{element.name}`"))
        elif element.name == "catalog":
            for data in _files(element.argument, file, {".yaml", ".yml", ".json"}):
                self._read_catalog(data)
        elif element.name == "include" and not element.options.keys() & {"literal", "code"}:
            return self._include(element, file)
        elif element.name.endswith("include"):
            self.passed_over.append(PassedOver(str(file), element.head, "in another file"))
        return []

    def _include(self, directive: Directive, file: Path) -> list[Item]:
        parts = list(_files(directive.argument, file, {*PAGE_SUFFIXES, ".inc", ".txt"}))
        room = max(_MOST_INCLUDES - len(self.files), 0)
        new = [part for part in parts if part not in self.files][:room]
        if not (parts or directive.argument.startswith("<")):
            self.passed_over.append(PassedOver(str(file), directive.head, "in another file"))
        clipped = any(name.startswith(("start-", "end-")) for name in directive.options)
        if clipped or not (new or directive.argument.startswith("<")):
            self._needs_sphinx(file, directive.head, "this `include`")
        parser = directive.options.get("parser")
        markdown = bool(re.search("myst|mark", parser)) if parser else directive.in_markdown
        return [item for part in new for item in self._read(part, markdown)]

    def _needs_sphinx(self, file: Path, line: int, what: str) -> None:
        message = f"only Sphinx can follow {what}; run the page with its conf.py"
        self.obstacles.append(Finding(str(file), line, "needs-conf", message))

    def _block(self, block: Directive, commented: list[OptionLine], file: Path) -> list[Item]:
        self.is_written_to_run |= block.name == "exec-block" or bool(commented)
        own = [OptionLine(block.head, *each) for each in block.options.items()]
        own = [option for option in own if option.name in PLAIN_OPTIONS]
        fields, errors = read_options([*commented, *own])
        for option, message in errors.items():  # A directive's may hold braces, or MyST's quotes.
            finding = Finding(str(file), option.line, "bad-option", message)
            (self.findings if option in commented else self.obstacles).append(finding)
        for option_name in sorted(block.options.keys() & _FILLED_BY_SPHINX):
            self._needs_sphinx(file, block.head, f":{option_name}:")
        typed = dedent("\n".join(block.content)).rstrip("\n")
        line, typed = block.line + len(typed) - len(typed.lstrip("\n")), typed.lstrip("\n")
        name = _language_name(block)
        language = language_of(name, typed) if name else guess_language(typed, self._programs)
        language = "file" if "file" in fields else language
        if not typed.strip():
            return []
        if not language or (language != "file" and _TEMPLATE_STATEMENT.search(typed)):
            # Which lines of a template the reader gets is up to the template.
            unrun = "another language" if name else "no language"
            reason = "template statements" if language else unrun
            self.passed_over.append(PassedOver(str(file), line, reason))
            for option in commented if fields.keys() - {"skip", "ignore"} else ():
                message = f"the block cannot run ({reason}); make it `shell`, or give `file NAME`"
                self.findings.append(Finding(str(file), option.line, "bad-language", message))
            return []
        unknown = "_" if is_python(language) else UNKNOWN
        code = _TEMPLATE_VALUE.sub(unknown, typed)
        if "substitutions" in block.options:
            code = re.sub(r"\|[\w-]+\|", unknown, code)
        fields["headings"] = tuple(heading.text for heading in self._headings)
        step = Step(str(file), line, language, code, typed if code != typed else None, **fields)
        self.steps.append(step)
        if not (name or step.file):
            self.guessed.add(step)
        if block.cell:
            self.cells[step] = block.cell
        return [step]

    def _read_catalog(self, path: Path) -> None:
        from ..data import load_catalog  # Few plain pages have one, and the import is slow.

        try:
            catalog = load_catalog(path)
        except InputError as error:
            self.findings += error.findings
        else:
            self.images += catalog.images
            self.repositories += catalog.repositories
            self.findings += catalog.findings


def _language_name(block: Directive) -> str:
    """The first word after the fence, unless that is an attribute such as `title=...`."""
    name = re.match(r"[\w+-]+(?![\w+=-])", block.argument)
    return name[0] if name else ""


def _files(pattern: str, page: Path, suffixes: Container[str]) -> Iterator[Path]:
    # With no conf.py to go by, `/` is the nearest folder above the page that has the file.
    for folder in page.parents[:-1] if pattern.startswith("/") else [page.parent]:
        with suppress(ValueError, OSError):  # Another extension's directive may take anything.
            matches = folder.glob(pattern.lstrip("/"))
            if files := sorted(path for path in matches if path.suffix in suffixes):
                yield from (path.resolve() for path in files if path.is_file())
                return
