"""The records of hardware runs, for one build, and the pages that must follow when they change."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.matching import patmatch

from ..extract import scenarios_in
from ..plan import Finding, Scenario
from ..results.standing import History, Standing
from ..results.store import load_records
from .signposts import signpost

# Set in a page's metadata if it shows the records of other pages.
OVERVIEW = "execdocs-overview"
# Set in the metadata of the page that says how to contribute a run.
INVITATION = "execdocs-invitation"


class _Loaded(NamedTuple):
    history: History
    passed_over: list[Finding]
    invitation_page: str | None


_LOADED: WeakKeyDictionary[BuildEnvironment, _Loaded] = WeakKeyDictionary()


def standing(env: BuildEnvironment, scenario: Scenario) -> Standing:
    """What the records say of the scenario."""
    return _LOADED[env].history.shown(scenario)


def is_stamped(env: BuildEnvironment, scenario: Scenario) -> bool:
    """Whether the settings give its page stamps."""
    globs = env.config.execdocs_stamp_pages if env.config.execdocs_results else ()
    return any(patmatch(scenario.page, glob) for glob in globs)


def invitation_page(env: BuildEnvironment) -> str | None:
    """The page with a `scenario-commands` directive."""
    return _LOADED[env].invitation_page


def passed_over(env: BuildEnvironment) -> list[Finding]:
    """The record files that do not count, each with the reason."""
    return _LOADED[env].passed_over


def _load(app: Sphinx) -> _Loaded:
    if not (app.config.execdocs_results and app.builder.format):
        return _Loaded(History([]), [], None)
    records, findings = load_records(Path(app.confdir, app.config.execdocs_results))
    for finding in findings:
        # `-q` silences Sphinx's log, and a warning would let a runner's crash stop a strict build.
        print(finding, file=sys.stderr)
    history = History(record for record in records if record.on_hardware)
    inviting = (page for page, metadata in app.env.metadata.items() if INVITATION in metadata)
    return _Loaded(history, findings, min(inviting, default=None))


def _outdated_pages(app: Sphinx, env: BuildEnvironment) -> Iterator[str]:
    """Pages whose stamps or charts have changed. Sphinx writes them again, without reading them."""
    _LOADED[env] = _load(app)
    if not app.builder.format:
        return
    overviews = [page for page, metadata in env.metadata.items() if OVERVIEW in metadata]
    facts: dict[str, list[object]] = defaultdict(list)
    for scenario in scenarios_in(env) if overviews or app.config.execdocs_results else ():
        title, places = env.titles[scenario.page].astext(), signpost(env, scenario)
        headings = [(step.headings, step.anchor) for step in scenario.steps]
        facts[scenario.page].append(
            (scenario.id, scenario.needs, title, places, headings, standing(env, scenario))
        )
    shown = {page: _digest((each, invitation_page(env))) for page, each in facts.items()}
    shown |= dict.fromkeys(overviews, _digest((sorted(shown.items()), passed_over(env))))
    # Builders may share one environment, and each has its own pages to refresh.
    by_output = vars(env).setdefault("execdocs_stamps", {})
    before, by_output[str(app.outdir)] = by_output.get(str(app.outdir), {}), shown
    yield from (page for page in shown if shown[page] != before.get(page))


def _digest(facts: object) -> str:
    return sha256(ascii(facts).encode()).hexdigest()


def setup(app: Sphinx) -> None:
    app.connect("env-get-updated", _outdated_pages)
