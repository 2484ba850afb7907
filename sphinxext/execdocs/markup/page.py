"""What is known of the page that Sphinx is reading."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sphinx.environment import BuildEnvironment
from sphinx.util.matching import patmatch

from ..data import Located
from ..plan import Finding, Image, Prose, Repository
from .nodes import Place
from .sources import Sources


@dataclass
class PageState:
    """The data, sources and findings of one page, gathered as Sphinx reads it."""

    runs: bool  # whether execdocs_pages matches it
    sources: Sources
    names: dict[str, Any] = field(default_factory=dict)  # of the catalogs parsed so far
    has_data: bool = False
    data_is_missing: bool = False  # then an unknown name is no news
    findings: list[Finding] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    repositories: list[Repository] = field(default_factory=list)
    globs: dict[tuple[Path, str], list[Path]] = field(default_factory=dict)
    generated_prose: set[Prose] = field(default_factory=set)

    def report(self, place: Place, rule: str, message: str) -> None:
        """Note a finding of the page."""
        self.findings.append(Finding(*place, rule, message))

    def note_prose(self, value: object, place: Place) -> None:
        """Text that readers see but the page does not hold: credit it to where it was typed."""
        if isinstance(value, str):
            origin = Place(value.source, value.line) if isinstance(value, Located) else place
            text = getattr(value, "wrapped", None) or " ".join(value.split())
            self.generated_prose.add(Prose(*origin, text))


def current_page(env: BuildEnvironment) -> PageState:
    """The state of the page that Sphinx is reading now."""
    document = env.temp_data
    if "execdocs_page" not in document:
        runs = any(patmatch(env.docname, glob) for glob in env.config.execdocs_pages)
        document["execdocs_page"] = PageState(runs, Sources(str(env.doc2path(env.docname))))
    page: PageState = document["execdocs_page"]
    return page
