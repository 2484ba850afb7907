"""One plain page, with the files that it includes and the catalogs that it names."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from ..plan import Finding, Image, InputError, Needs, Repository, Scenario, Step
from ..plan.languages import is_python, language_of
from ..plan.tabs import Item, Tab, TabSet, paths_through, tab_name
from ..plan.text import read_text
from ..syntax.programs import guess_language, programs_run_by
from . import elements
from .elements import CODE, PASSED_OVER, Comment, Directive, Element, Remark, TabPane, Title
from .markdown import scan_markdown
from .notebook import scan_notebook
from .options import PLAIN_OPTIONS, OptionLine, options_in, read_options
from .rst import scan_rst

NOTEBOOK = ".ipynb"
_SCANNERS = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), scan_markdown),
    **dict.fromkeys((".rst", ".rest"), scan_rst),
    NOTEBOOK: scan_notebook,
}
PAGE_SUFFIXES = frozenset(_SCANNERS)
# Braces inside are paired if they can be, as in a Python f-string.
_TEMPLATE_VALUE = re.compile(r"\$?\{\{(?:(?:[^{}\n]|\{[^{}\n]*\}){0,200}|.{0,200}?)\}\}")
_TEMPLATE_STATEMENT = re.compile(r"\{%.{0,200}?%\}|(?<!\$)\{#.{0,200}?#\}|^ *--8<--", re.MULTILINE)
_REQUIRES = re.compile(r"^\W*(?:execdocs\W+)?requires\b(.*)", re.MULTILINE)  # the option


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
        self.is_written_to_run = False  # whether it has an `exec-block`, or options in comments
        self.images: list[Image] = []
        self.repositories: list[Repository] = []
        self.findings: list[Finding] = []
        self.obstacles: list[Finding] = []  # findings that stop a run, but not a check
        self.passed_over: list[Finding] = []  # blocks that did not become steps
        self._programs: set[str] = set()  # those that its blocks plainly run
        self._required_variables: list[str] = []
        self._headings: list[Title] = []  # of the sections around the element being read
        self._items = self._read(path, path.suffix.lower() != ".txt")

    def paths(self) -> Iterator[tuple[tuple[str, ...], tuple[Step, ...]]]:
        """Each reader's path: a unique tuple of tab names, and the steps."""
        taken: Counter[tuple[str, ...]] = Counter()
        for path in paths_through(self._items):
            names = tuple(dict.fromkeys(tab.name for tab in path.tabs))
            if path.steps:
                taken[names] += 1
                yield (*names, str(taken[names])) if taken[names] > 1 else names, tuple(path.steps)

    def scenarios(self) -> Iterator[Scenario]:
        """The scenarios to check. A variable that the page requires anywhere counts as set."""
        needs = Needs(env=tuple(self._required_variables))
        for tabs, (first, *rest) in self.paths():
            steps = (replace(first, needs=first.needs | needs), *rest)
            yield Scenario(str(self.path), steps, tabs=tabs, catalog_images=tuple(self.images))

    def _read(self, file: Path, markdown: bool) -> list[Item]:
        """The items of a file. `markdown` tells its markup if its suffix does not."""
        self.files.add(file)
        scan = _SCANNERS.get(file.suffix.lower(), scan_markdown if markdown else scan_rst)
        try:
            text = read_text(file)
            found = scan(text)
            for block in elements.blocks_in(found):
                self._programs |= programs_run_by("\n".join(block.content), _language_name(block))
            for needs in _REQUIRES.findall(text):
                self._required_variables += re.findall(r"\benv *= *(\w+)", needs)
            return self._items_of(found, file)
        except InputError as error:
            self.findings += [replace(why, rule="not-checked") for why in error.findings]
        except RecursionError:
            self._note(file, 0, "not-checked", "its markup is nested too deeply")
        return []

    def _note(self, file: Path, line: int, rule: str, message: str) -> None:
        """Add a finding to the list that its rule belongs in."""
        kinds = {PASSED_OVER: self.passed_over, elements.NEEDS_CONF: self.obstacles}
        kinds.get(rule, self.findings).append(Finding(str(file), line, rule, message))

    def _items_of(self, found: list[Element], file: Path) -> list[Item]:
        """The steps and tab sets that the elements make."""
        items: list[Item] = []
        options: list[OptionLine] = []
        tabs: list[Tab] = []
        for element in [*found, elements.OTHER]:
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
                for line, _, _ in options[:1]:
                    self._note(file, line, "bad-option", "no block stands directly below this")
                items += self._other(element, file)
            options = []
        return items

    def _other(self, element: Element, file: Path) -> list[Item]:
        """Follow what is not a block of code."""
        match element:
            case Title(level):
                self._headings = [*(each for each in self._headings if each.level < level), element]
            case Remark():
                self._note(file, *element)
            case Directive("catalog"):
                for data in _files(element.argument, file, {".yaml", ".yml", ".json"}):
                    self._read_catalog(data)
            case Directive("include") if not element.options.keys() & {"literal", "code"}:
                return self._include(element, file)
            case Directive("include" | "literalinclude"):
                self._note(file, element.head, PASSED_OVER, "in another file")
        return []

    def _include(self, directive: Directive, file: Path) -> list[Item]:
        if directive.argument.startswith("<"):  # One of docutils' lists of characters.
            return []
        parts = _files(directive.argument, file, {*PAGE_SUFFIXES, ".inc", ".txt"})
        new = [part for part in parts if part not in self.files]
        if not parts:
            self._note(file, directive.head, PASSED_OVER, "in another file")
        if not new or any(name.startswith(("start-", "end-")) for name in directive.options):
            self._note(file, *elements.needs_sphinx(directive.head, "this `include`"))
        parser = directive.options.get("parser")
        markdown = "myst" in parser or "mark" in parser if parser else directive.in_markdown
        return [item for part in new for item in self._read(part, markdown)]

    def _block(self, block: Directive, commented: list[OptionLine], file: Path) -> list[Item]:
        """The block's step, if it is one. `commented` has the options from comments above it."""
        self.is_written_to_run |= block.name == "exec-block" or bool(commented)
        own = [OptionLine(block.head, *o) for o in block.options.items() if o[0] in PLAIN_OPTIONS]
        fields, errors = read_options([*commented, *own])
        for option, message in errors.items():  # A directive's may hold braces, or MyST's quotes.
            finding = Finding(str(file), option.line, "bad-option", message)
            (self.findings if option in commented else self.obstacles).append(finding)
        for name in block.options.keys() & {"reference", "substitutions", "when"}:
            self._note(file, *elements.needs_sphinx(block.head, f":{name}:"))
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
            self._note(file, line, PASSED_OVER, reason)
            for option in commented if fields.keys() - {"skip", "ignore"} else ():
                message = f"the block cannot run ({reason}); make it `shell`, or give `file NAME`"
                self._note(file, option.line, "bad-language", message)
            return []
        unknown = "_" if is_python(language) else elements.UNKNOWN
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


def _files(pattern: str, page: Path, suffixes: Container[str]) -> list[Path]:
    """What a directive's argument names. `/` is the nearest folder above that has the file."""
    for folder in page.parents[:-1] if pattern.startswith("/") else [page.parent]:
        with suppress(ValueError, OSError):  # Another extension's directive may take anything.
            matches = folder.glob(pattern.lstrip("/"))
            if files := sorted(path for path in matches if path.suffix in suffixes):
                return [path.resolve() for path in files if path.is_file()]
    return []
