"""What is known of the page that Sphinx is reading: its findings, and the names in force."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.util.matching import patmatch

from ..data import DataError, Located, Names
from ..data.expressions import evaluate, names_in
from ..plan import Finding, Image, Prose, Repository
from .nodes import Cases, Picker, Place
from .sources import Sources

T = TypeVar("T")


class PageState:
    """The data, sources and findings of one page, gathered as Sphinx reads it."""

    def __init__(self, runs: bool, sources: Sources) -> None:
        self.runs = runs  # whether execdocs_pages matches it
        self.sources = sources
        self.scope = NameScope(self, {})  # at the point that the parser has reached
        self.has_data = False
        self.data_is_missing = False  # a catalog or picker failed, so names are unknown
        self.in_scenario = False  # whether the parser has passed a `scenario` directive
        self.findings: list[Finding] = []
        self.images: list[Image] = []
        self.repositories: list[Repository] = []
        self.globs: dict[tuple[Path, str], list[Path]] = {}  # what each catalog's glob matched
        self.generated_prose: set[Prose] = set()

    @property
    def names(self) -> Names:
        """The names of the catalogs parsed so far."""
        return self.scope.names

    def enter(self, scope: "NameScope") -> "ScopeChange":
        """Put the scope in force. The node that this gives must go into the page."""
        self.scope = scope
        return ScopeChange(scope=scope)

    def report(self, place: Place, rule: str, message: str) -> None:
        """Note a finding of the page."""
        self.findings.append(Finding(*place, rule, message))

    def note_prose(self, value: object, place: Place) -> None:
        """Keep text from data for the spelling check, with the line where it was typed."""
        if isinstance(value, str):
            origin = Place(value.source, value.line) if isinstance(value, Located) else place
            text = getattr(value, "wrapped", None) or " ".join(value.split())
            self.generated_prose.add(Prose(*origin, text))


def current_page(env: BuildEnvironment) -> PageState:
    """The state of the page that Sphinx is reading now."""
    if "execdocs_page" not in env.temp_data:
        runs = any(patmatch(env.docname, glob) for glob in env.config.execdocs_pages)
        env.temp_data["execdocs_page"] = PageState(runs, Sources(str(env.doc2path(env.docname))))
    page: PageState = env.temp_data["execdocs_page"]
    return page


class ScopeChange(nodes.General, nodes.Element):
    """Tells the fill pass which scope holds for the blocks and roles below it."""


@dataclass(frozen=True)
class NameScope:
    """The catalogs' names, and the picker's name with the variants that it can stand for."""

    page: PageState
    names: Names
    picker: Picker | None = None
    variants: dict[str, Any] = field(default_factory=dict)  # by id, less those a `when` left out
    keys_used: dict[str, None] = field(default_factory=dict)  # of a variant, in order of use

    def __contains__(self, name: object) -> bool:
        return name in self.names or bool(self.picker and name == self.picker.name)

    @property
    def fills_braces(self) -> bool:
        """Whether `{{ }}` is ours here: only on a page with a catalog or a picker."""
        return self.page.has_data or self.picker is not None

    def varies(self, expression: str) -> bool:
        """Whether the expression reads the picker's name."""
        return bool(self.picker and self.picker.name in names_in(expression))

    def each(
        self, expressions: Iterable[str], place: Place, compute: Callable[[Names], T]
    ) -> Cases[T]:
        """Compute once, or for each variant if one of the expressions varies.

        After an error, which is reported once and not for every variant, there are no cases.
        """
        varying = " ".join(filter(self.varies, expressions))
        try:
            if not (varying and self.picker):
                return {None: compute(self.names)}
            name = self.picker.name
            self.keys_used.update(dict.fromkeys(re.findall(rf"\b{name}\.(\w+)", varying)))
            return {id_: compute({**self.names, name: item}) for id_, item in self.variants.items()}
        except DataError as error:
            self.page.report(place, error.rule, str(error))
            return {}

    def values(
        self, expression: str, place: Place, convert: Callable[[Any], Any] = lambda value: value
    ) -> Cases[Any]:
        """The expression's value, for each variant if it varies."""
        return self.each([expression], place, lambda names: convert(evaluate(expression, names)))

    def where(self, condition: str, place: Place) -> "NameScope | None":
        """The scope of the variants that meet a condition, or None if none does.

        If the condition holds and does not vary, this is the same scope.
        """
        met = [id_ for id_, holds in self.values(condition, place, _truth).items() if holds]
        if met == [None]:
            return self
        variants = {id_: self.variants[id_] for id_ in met if id_ is not None}
        return replace(self, variants=variants) if met else None


def _truth(value: Any) -> bool:
    if callable(value):
        raise DataError("bad-value", "the condition names a method, not a key")
    return bool(value)
