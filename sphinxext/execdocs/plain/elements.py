"""What the scanners find in a file, whatever its markup."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from operator import not_

UNKNOWN = "${_}"  # stands in shell code for a value that something else fills in

CODE = frozenset("code code-block code-cell code-tab exec-block sourcecode".split())
# Directives that hold code in a form of their own, which is passed over.
FOREIGN_CODE = frozenset("doctest ipython jupyter-execute parsed-literal prompt testcode".split())
# Directives whose content is not markup, so that nothing in it is a block.
LITERAL = CODE | FOREIGN_CODE | {"csv-table", "graphviz", "math", "mermaid", "raw", "testoutput"}
# Directives whose argument is a file that is part of the page.
LINKING = frozenset({"catalog", "include", "literalinclude"})
TAB_SETS = frozenset({"tab-set", "tab-set-code", "tabs"})
TABS = frozenset({"tab-item", "tab", "group-tab"})
# Directives that decide what a reader sees in ways that only Sphinx can follow.
_NEEDS_SPHINX = re.compile(
    r"(catalog|variants|when|scenario|only|ifconfig|selected(-content)?|datatemplate\S*) .*"
    r"|container .*\bmodel-doc\b.*"
)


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

    def take_options(self) -> "Directive":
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
        return self

    def take_blank_lines(self) -> "Directive":
        """Drop those that the content starts with."""
        taken = len(list(takewhile(not_, self.content)))
        self.line += taken
        del self.content[:taken]
        return self


@dataclass
class Comment:
    """A comment, which may hold options for the block below it."""

    line: int
    text: str


@dataclass
class TabPane:
    """One tab. Those that follow each other make a set."""

    label: str
    sync: str | None  # tabs with one key go together
    elements: "list[Element]"


@dataclass
class Unread:
    """A place that may hold code, where the scanner cannot go."""

    line: int
    reason: str


@dataclass
class SphinxOnly:
    """Markup whose meaning only Sphinx knows."""

    line: int
    name: str


@dataclass
class UnclosedFence:
    """A fence with no end of its own."""

    line: int
    message: str


class Other:
    """Any other content. It ends a set of tabs, and parts a comment from the next block."""


@dataclass
class Title(Other):
    """A section's title. The page's own has the lowest level."""

    level: int
    text: str


OTHER = Other()
Element = Directive | Comment | TabPane | Unread | SphinxOnly | UnclosedFence | Other


def blocks_in(elements: Iterable[Element]) -> Iterator[Directive]:
    """The blocks of code, those in tabs too."""
    for element in elements:
        if isinstance(element, TabPane):
            yield from blocks_in(element.elements)
        elif isinstance(element, Directive) and element.name in CODE:
            yield element


def sphinx_only(name: str, argument: str, line: int) -> list[Element]:
    """A `SphinxOnly` for a directive that only Sphinx can follow, or else nothing."""
    return [SphinxOnly(line, name)] if _NEEDS_SPHINX.fullmatch(f"{name} {argument}") else []


def tab_pane(directive: Directive, elements: list[Element]) -> list[Element]:
    """The tab that a directive of sphinx-design, sphinx-tabs or sphinx-inline-tabs makes."""
    by_label = None if directive.name == "tab-item" else directive.argument
    tab = TabPane(directive.argument, directive.options.get("sync", by_label), elements)
    return [OTHER, tab] if "new-set" in directive.options else [tab]


def tab_set(elements: Iterable[Element]) -> list[Element]:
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
