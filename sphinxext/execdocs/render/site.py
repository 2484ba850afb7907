"""Give each scenario its stamp, and have Sphinx write a page again when one of those changes."""

import sys
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.builders.singlehtml import SingleFileHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.util.matching import patmatch

from ..extract.store import scenarios_in
from ..plan import Finding, Scenario
from ..results.record import Record
from ..results.standing import History
from ..results.store import load_records
from .signposts import SIGNPOSTS, Signpost
from .stamps import Stamp, stamp_for

# Set in a page's metadata, if it shows other pages' scenarios or how to contribute a run.
OVERVIEW, COMMANDS = "execdocs-overview", "execdocs-commands"


class SiteScenario(NamedTuple):
    """A scenario as the site shows it."""

    scenario: Scenario
    title: str  # of its page
    post: Signpost  # its name and address, as a reader sees them
    stamp: Stamp
    run: Record | None  # the one that decides the stamp
    is_stamped: bool  # whether its own page shows the stamp

    @property
    def commands_anchor(self) -> str | None:
        """The id of its block in `scenario-commands`, if a reader can run it."""
        if not self.is_stamped or self.scenario.needs.reboot or self.scenario.runs_nothing:
            return None
        return f"run-{_digest(self.scenario.id)[:8]}"


class Site(NamedTuple):
    """What is known once every page and every record is read."""

    pages: dict[str, list[SiteScenario]]
    passed_over: list[Finding]  # the record files that do not count
    commands_page: str | None  # the one with a `scenario-commands` directive


SITES: WeakKeyDictionary[BuildEnvironment, Site] = WeakKeyDictionary()


def is_website(app: Sphinx) -> bool:
    """Whether the pages are written one to a file, for a browser that may run scripts."""
    builder = app.builder
    return (
        isinstance(builder, StandaloneHTMLBuilder)
        and not isinstance(builder, SingleFileHTMLBuilder)
        and not builder.embedded
    )


def _load(app: Sphinx, env: BuildEnvironment) -> Site:
    folder = app.config.execdocs_results
    records, findings = load_records(Path(app.confdir, folder)) if folder else ([], [])
    for finding in findings:
        # `-q` silences Sphinx's log, and a warning would let a runner's crash stop a strict build.
        print(finding, file=sys.stderr)
    history = History(record for record in records if record.on_hardware)
    globs = app.config.execdocs_stamp_pages if folder else ()
    pages: dict[str, list[SiteScenario]] = {}
    for scenario in scenarios_in(env):
        page, (state, run) = scenario.page, history.shown(scenario)
        title, post = env.titles[page].astext(), env.metadata[page][SIGNPOSTS][scenario.id]
        stamp, is_stamped = stamp_for(scenario, state, run), any(patmatch(page, g) for g in globs)
        shown = SiteScenario(scenario, title, post, stamp, run, is_stamped)
        pages.setdefault(page, []).append(shown)
    return Site(pages, findings, min(_pages_with(COMMANDS, env), default=None))


def _outdated_pages(app: Sphinx, env: BuildEnvironment) -> Iterator[str]:
    """Pages whose stamps or charts have changed. Sphinx writes them again, without reading them."""
    if not app.builder.format:
        return
    site = SITES[env] = _load(app, env)
    shown = {
        page: _digest([site.commands_page, *map(_facts, each)]) for page, each in site.pages.items()
    }
    shown |= dict.fromkeys(_pages_with(OVERVIEW, env), _digest((shown, site.passed_over)))
    # Builders may share one environment, and each has its own pages to refresh.
    by_output = vars(env).setdefault("execdocs_stamps", {})
    before, by_output[str(app.outdir)] = by_output.get(str(app.outdir), {}), shown
    yield from (page for page in shown if shown[page] != before.get(page))


def _facts(shown: SiteScenario) -> object:
    """All that a page may show of the scenario."""
    scenario, title, post, stamp, run, _ = shown
    links = scenario.steps[0].anchor, shown.commands_anchor
    return scenario.id, scenario.needs, title, post, links, stamp, run and run.metrics


def _pages_with(mark: str, env: BuildEnvironment) -> list[str]:
    return [page for page, metadata in env.metadata.items() if mark in metadata]


def _digest(facts: object) -> str:
    return sha256(ascii(facts).encode()).hexdigest()


def setup(app: Sphinx) -> None:
    app.connect("env-get-updated", _outdated_pages)
