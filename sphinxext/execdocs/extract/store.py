"""What each page gives to the plan. It is taken as Sphinx reads, and kept from build to build."""

from collections.abc import Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError
from sphinx.transforms import SphinxTransform
from sphinx.util import logging

from ..data import matching_files
from ..markup.fill import FillPage
from ..markup.lost_markup import ALREADY_LOGGED
from ..markup.nodes import StepBlock, note_of, with_caption
from ..markup.page import current_page
from ..plan import Finding, Image, Plan, Prose, Repository, Scenario
from .scenarios import scenarios_of

logger = logging.getLogger(__name__)


@dataclass
class Extract:
    """What one page gives to the plan."""

    findings: list[Finding]
    scenarios: list[Scenario] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    repositories: list[Repository] = field(default_factory=list)
    globs: dict[tuple[Path, str], list[Path]] = field(default_factory=dict)
    prose: tuple[Prose, ...] = ()


class ExtractPage(SphinxTransform):
    """Stores a filled page's scenarios and findings, and takes its hidden steps out."""

    default_priority = FillPage.default_priority + 1

    def apply(self, **kwargs: Any) -> None:
        page = current_page(self.env)
        scenarios = scenarios_of(self.document, self.env) if page.runs else []
        for node in list(self.document.findall(nodes.literal_block)):
            block = note_of(node, StepBlock)
            if block and any(step.hidden for step in block.steps.values()):
                shown = with_caption(node)
                shown.parent.remove(shown)
        if page.findings:  # So that `sphinx-build -W` fails until they are mended, not just once.
            self.env.note_reread()
        extract = Extract(page.findings, scenarios, page.images, page.repositories, page.globs)
        extracts_in(self.env)[self.env.docname] = extract


def extracts_in(env: BuildEnvironment) -> dict[str, Extract]:
    """What each page has given, by docname."""
    extracts: dict[str, Extract] = vars(env).setdefault("execdocs_extracts", {})
    return extracts


def scenarios_in(env: BuildEnvironment) -> list[Scenario]:
    """All scenarios, by page. Complete once Sphinx has ended reading."""
    return [each for _, page in sorted(extracts_in(env).items()) for each in page.scenarios]


def findings_in(env: BuildEnvironment) -> list[Finding]:
    """The findings of all pages, each once."""
    return sorted({finding for page in extracts_in(env).values() for finding in page.findings})


def plan_of(env: BuildEnvironment) -> Plan:
    """The plan of all that Sphinx has read."""
    root, config, pages = Path(env.srcdir), env.config, dict(sorted(extracts_in(env).items()))
    scenarios = scenarios_in(env)
    return Plan(
        root=str(root),
        scenarios=tuple(each for each in scenarios if not pages[each.page].findings),
        held_back=tuple(each for each in scenarios if pages[each.page].findings),
        findings=tuple(sorted({(name, each) for name in pages for each in pages[name].findings})),
        pages=tuple((name, str(env.doc2path(name))) for name in sorted(env.all_docs)),
        prose=tuple({each: None for page in pages.values() for each in page.prose}),
        images=tuple({each: None for page in pages.values() for each in page.images}),
        repositories=tuple({each: None for page in pages.values() for each in page.repositories}),
        standins=str(root / config.execdocs_standins) if config.execdocs_standins else None,
        results=str(root / config.execdocs_results) if config.execdocs_results else None,
        ignore=tuple(config.execdocs_ignore),
        checkouts=tuple(
            (url, str((root / Path(folder).expanduser()).resolve()))
            for url, folder in config.execdocs_repositories.items()
        ),
    )


def _pages_with_changed_globs(_app: Sphinx, env: BuildEnvironment, *_: Set[str]) -> list[str]:
    return [
        docname
        for docname, extract in extracts_in(env).items()
        if any(matching_files(*glob) != paths for glob, paths in extract.globs.items())
    ]


def _merge(_app: Sphinx, env: BuildEnvironment, read: Set[str], other: BuildEnvironment) -> None:
    extracts_in(env).update({docname: extracts_in(other)[docname] for docname in read})


def _warn(_app: Sphinx, env: BuildEnvironment) -> None:
    """Log the findings once reading has ended, so that one in a shared file is logged once."""
    for each in findings_in(env):
        if each.rule != ALREADY_LOGGED:
            place = f"{each.source}:{each.line or 1}"
            logger.warning("%s: %s", each.rule, each.message, location=place, type="execdocs")


def _check_settings(_app: Sphinx, config: Config) -> None:
    """Refuse a setting of the wrong type. Sphinx only warns, and would take a string for a list."""
    for name in ("execdocs_pages", "execdocs_ignore"):
        value = config[name]
        if not isinstance(value, list | tuple) or not all(isinstance(v, str) for v in value):
            raise ConfigError(f"{name} must be a list of strings, not {value!r}")
    for name in ("execdocs_standins", "execdocs_results"):
        if not isinstance(config[name], str | Path | None):
            raise ConfigError(f"{name} must be a path, not {config[name]!r}")
    checkouts = config.execdocs_repositories
    if not isinstance(checkouts, dict) or not all(
        isinstance(url, str) and isinstance(folder, str | Path) for url, folder in checkouts.items()
    ):
        raise ConfigError(f"execdocs_repositories must map URLs to folders, not {checkouts!r}")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _check_settings)
    app.add_transform(ExtractPage)
    app.connect("env-get-outdated", _pages_with_changed_globs)
    app.connect("env-purge-doc", lambda _app, env, docname: extracts_in(env).pop(docname, None))
    app.connect("env-merge-info", _merge)
    app.connect("env-updated", _warn)
