"""Take each page's scenarios as Sphinx reads it, and keep them current from build to build."""

from collections.abc import Set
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
from .scenarios import scenarios_of
from .store import Extract, extracts_in, findings_in

logger = logging.getLogger(__name__)


class ExtractPage(SphinxTransform):
    """Stores a filled page's scenarios and findings, and takes its hidden steps out."""

    default_priority = FillPage.default_priority + 1

    def apply(self, **kwargs: Any) -> None:
        page, docname = current_page(self.env), self.env.docname
        scenarios = scenarios_of(self.document, self.env) if page.runs else []
        for node in list(self.document.findall(nodes.literal_block)):
            block = note_of(node, StepBlock)
            if block and any(step.hidden for step in block.steps.values()):
                shown = with_caption(node)
                shown.parent.remove(shown)
        if page.findings:
            # Then `sphinx-build -W` fails until the finding is mended, not just once.
            self.env.note_reread()
        extracts_in(self.env)[docname] = Extract(
            scenarios, page.findings, page.images, page.repositories, page.globs
        )


def _pages_with_changed_globs(_app: Sphinx, env: BuildEnvironment, *_: Set[str]) -> list[str]:
    return [
        docname
        for docname, extract in extracts_in(env).items()
        if any(matching_files(*glob) != paths for glob, paths in extract.globs.items())
    ]


def _forget(_app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    extracts_in(env).pop(docname, None)


def _merge(
    _app: Sphinx, env: BuildEnvironment, docnames: Set[str], other: BuildEnvironment
) -> None:
    extracts_in(env).update({docname: extracts_in(other)[docname] for docname in docnames})


def _warn(_app: Sphinx, env: BuildEnvironment) -> None:
    """Once reading has ended, so that a finding in a file that pages share is reported once."""
    for finding in findings_in(env):
        if finding.rule != ALREADY_LOGGED:
            location = f"{finding.source}:{finding.line or 1}"
            logger.warning(
                "%s: %s", finding.rule, finding.message, location=location, type="execdocs"
            )


def _check_settings(_app: Sphinx, config: Config) -> None:
    """Sphinx only warns of a wrong type, and a string would be taken letter by letter."""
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
    app.connect("env-purge-doc", _forget)
    app.connect("env-merge-info", _merge)
    app.connect("env-updated", _warn)
