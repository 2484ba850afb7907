"""What the scanners find in a file, whatever its markup."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

UNKNOWN = "${_}"  # stands in shell code for a value that something else fills in
PASSED_OVER = "passed over"  # in place of a rule: there may be code here, and it is no step
NEEDS_CONF = "needs-conf"

CODE = frozenset("code code-block code-cell code-tab exec-block sourcecode".split())
# Directives that hold code in a form of their own, which is passed over.
_FOREIGN_CODE = frozenset("doctest ipython jupyter-execute parsed-literal prompt testcode".split())
_NOT_MARKUP = frozenset("csv-table graphviz literalinclude math mermaid raw testoutput".split())
_TAB_SETS = frozenset({"tab-set", "tab-set-code", "tabs"})
_TABS = frozenset({"tab-item", "tab", "group-tab"})
_LEAVES = CODE | _FOREIGN_CODE | _NOT_MARKUP | {"catalog", "include"}  # No block is inside these.
KNOWN = _LEAVES | _TAB_SETS | _TABS
# Directives that decide what a reader sees in ways that only Sphinx can follow.
_SPHINX_ONLY = "catalog variants when scenario only ifconfig selected selected-content".split()


@dataclass
class Directive:
    """A directive with its content as text. A plain fence or `::` block is a `code-block`."""

    name: str
    argument: str
    line: int  # of the first line of content
    content: list[str]
    options: dict[str, str] = field(default_factory=dict)
    cell: int | None = None  # in a notebook, counted from 1
    in_markdown: bool = False

    def __post_init__(self) -> None:
        self.head = self.line - 1  # the line that opens it

    def take_options(self) -> None:
        """Move `:name: value` lines, and the blank lines after them, out of the content."""
        taken, name = 0, None
        for text in self.content:
            if option := re.match(r":([\w-]+):(?:\s+(.*)|$)", text):
                name = option[1]
                self.options[name] = option[2] or ""
            elif name and text[:1].isspace() and text.strip():
                self.options[name] += text
            elif text.strip():
                break
            else:
                name = None
            taken += 1
        self.line += taken
        del self.content[:taken]


class Comment(NamedTuple):
    """A comment, which may hold options for the block below it."""

    line: int
    text: str


class TabPane(NamedTuple):
    """One tab. Those that follow each other make a set."""

    label: str
    sync: str | None  # tabs with one key go together
    elements: "list[Element]"


class Remark(NamedTuple):
    """A place that is not understood. The page adds the file, and makes a finding of it."""

    line: int
    rule: str
    message: str


class Title(NamedTuple):
    """A section's title. The page's own has the lowest level."""

    level: int
    text: str


OTHER = None  # Any other content. It ends a set of tabs, and parts a comment from the next block.
Element = Directive | Comment | TabPane | Remark | Title | None


def blocks_in(elements: Iterable[Element]) -> Iterator[Directive]:
    """The blocks of code, those in tabs too."""
    for element in elements:
        if isinstance(element, TabPane):
            yield from blocks_in(element.elements)
        elif isinstance(element, Directive) and element.name in CODE:
            yield element


def needs_sphinx(line: int, what: str) -> Remark:
    """The remark on markup that keeps a page from running with no Sphinx."""
    return Remark(line, NEEDS_CONF, f"only Sphinx can follow {what}; run the page with its conf.py")


def elements_of(
    directive: Directive, scan: Callable[[str, int], list[Element]]
) -> Iterator[Element]:
    """What a directive stands for. `scan` reads its content, if that is markup."""
    name, argument, options = directive.name, directive.argument, directive.options
    picks_a_model = name == "container" and "model-doc" in argument.split()
    if name in _SPHINX_ONLY or name.startswith("datatemplate") or picks_a_model:
        yield needs_sphinx(directive.head, f"`{name}`")
    inside = [] if name in _LEAVES else scan("\n".join(directive.content), directive.line)
    if name in _TABS:
        if "new-set" in options:
            yield OTHER
        # Those of sphinx-tabs and sphinx-inline-tabs go together by their labels.
        yield TabPane(
            argument, options.get("sync", None if name == "tab-item" else argument), inside
        )
    elif name in _TAB_SETS:
        yield from _tab_set(inside)
    elif name in _FOREIGN_CODE:
        yield Remark(directive.head, PASSED_OVER, f"in `{name}`")
    else:
        yield from [directive] if name in _LEAVES else inside


def _tab_set(elements: Iterable[Element]) -> list[Element]:
    """The content of a directive that holds tabs. A block directly in it is a tab of its own."""
    tabs: list[Element] = []
    rest: list[Element] = []
    for element in elements:
        if isinstance(element, Directive) and element.name in CODE:
            language, _, label = element.argument.partition(" ")
            block = replace(element, argument=language)
            tabs.append(TabPane(label or language, label or language, [block]))
        else:
            (tabs if isinstance(element, TabPane) else rest).append(element)
    return [OTHER, *tabs, OTHER, *rest]
