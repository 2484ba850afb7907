"""What was found on each page, kept in Sphinx's environment between builds."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ..plan import Finding, Image, Plan, Prose, Repository, Scenario

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

NO_LANGUAGE = "no-language"


@dataclass
class Extract:
    """What one page gives to the plan."""

    scenarios: list[Scenario]
    findings: list[Finding]
    images: list[Image]
    repositories: list[Repository]
    globs: dict[tuple[Path, str], list[Path]]
    prose: tuple[Prose, ...] = ()


def extracts_in(env: BuildEnvironment) -> dict[str, Extract]:
    """What each page has given, by docname."""
    extracts: dict[str, Extract] = vars(env).setdefault("execdocs_extracts", {})
    return extracts


def scenarios_in(env: BuildEnvironment) -> list[Scenario]:
    """All scenarios, by page. Complete once Sphinx has ended reading."""
    return [scenario for extract in _by_page(env) for scenario in extract.scenarios]


def findings_in(env: BuildEnvironment) -> list[Finding]:
    """The findings of all pages, each once."""
    return sorted({finding for extract in _by_page(env) for finding in extract.findings})


def plan_of(env: BuildEnvironment) -> Plan:
    """The plan of all that Sphinx has read."""
    root, extracts = Path(env.srcdir), _by_page(env)
    standins, results = env.config.execdocs_standins, env.config.execdocs_results
    return Plan(
        root=str(root),
        scenarios=tuple(each for page in extracts if not page.findings for each in page.scenarios),
        held_back=tuple(each for page in extracts if page.findings for each in page.scenarios),
        findings=tuple(
            (docname, finding)
            for docname, page in sorted(extracts_in(env).items())
            for finding in sorted(set(page.findings))
        ),
        pages=tuple((name, str(env.doc2path(name))) for name in sorted(env.all_docs)),
        prose=tuple(dict.fromkeys(chain.from_iterable(each.prose for each in extracts))),
        images=tuple(dict.fromkeys(chain.from_iterable(each.images for each in extracts))),
        repositories=tuple(dict.fromkeys(chain.from_iterable(e.repositories for e in extracts))),
        standins=str(root / standins) if standins else None,
        results=str(root / results) if results else None,
        ignore=tuple(env.config.execdocs_ignore),
        checkouts=tuple(
            (url, str((root / Path(folder).expanduser()).resolve()))
            for url, folder in env.config.execdocs_repositories.items()
        ),
    )


def _by_page(env: BuildEnvironment) -> list[Extract]:
    return [extract for _, extract in sorted(extracts_in(env).items())]
