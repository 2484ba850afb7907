"""Beside each scenario, what the records say of it."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from weakref import WeakKeyDictionary

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from ..extract import scenarios_in
from ..plan import Scenario
from ..results.record import Record
from ..results.standing import History, Standing, State
from ..results.store import load_records

# Set in a page's metadata if it shows the records of other pages.
OVERVIEW = "execdocs-overview"
_HISTORIES: WeakKeyDictionary[BuildEnvironment, History] = WeakKeyDictionary()
logger = logging.getLogger(__name__)


def stamp(app: Sphinx, scenario: Scenario) -> nodes.Element | None:
    return stamp_for(*standing(app.env, scenario)) if app.config.execdocs_results else None


def standing(env: BuildEnvironment, scenario: Scenario) -> Standing:
    return _HISTORIES[env].standing(scenario)


def stamp_for(state: State, run: Record | None) -> nodes.Element:
    if not run:
        lead, rest = "Not yet run on hardware", "."
    elif state == "changed":
        lead, rest = "Commands changed", f" since the last run on {occasion(run)}."
    elif state == "failed":
        lead, rest = "Failed", f" on {occasion(run)}{_images(run)}."
    else:
        lead, rest = "Verified", f" on {occasion(run)}{_images(run)}.{_caveats(run)}"
    node = nodes.inline(classes=["execdocs-stamp", f"execdocs-{state}"])
    node += nodes.Text(lead + rest)
    return node


def occasion(run: Record) -> str:
    return f"{run.host.hardware or 'a host, using no GPU'}, {run.moment.date()}"


def _images(run: Record) -> str:
    """A digest is cut to the twelve digits that Docker shows."""
    return "".join(f", image {d[:19] if d else tag}" for tag, d in run.images.items())


def _caveats(run: Record) -> str:
    skipped = [
        f"{Path(step.source).name} line {step.line}" + (f" ({step.reason})" if step.reason else "")
        for step in run.steps
        if step.outcome == "skipped"
    ]
    flaky = " It passed on a retry." if run.attempt > 1 else ""
    return flaky + (f" Skipped: {'; '.join(skipped)}." if skipped else "")


def _records(app: Sphinx) -> list[Record]:
    if not (app.config.execdocs_results and app.builder.format):
        return []
    records, passed_over = load_records(Path(app.confdir, app.config.execdocs_results))
    for finding in passed_over:
        logger.info("%s", finding)  # a warning would let one runner's crash stop a strict build
    return records


def _outdated_pages(app: Sphinx, env: BuildEnvironment) -> Iterator[str]:
    """Pages to write again, though not to read again, because what they show has changed."""
    _HISTORIES[env] = History.on_hardware(_records(app))
    if not app.builder.format:
        return
    overviews = [page for page, metadata in env.metadata.items() if OVERVIEW in metadata]
    facts: dict[str, list[object]] = defaultdict(list)
    for scenario in scenarios_in(env) if overviews or app.config.execdocs_results else ():
        title = env.titles[scenario.page].astext()
        facts[scenario.page].append((scenario.id, title, standing(env, scenario)))
    shown = {page: _digest(each) for page, each in facts.items()}
    shown |= dict.fromkeys(overviews, _digest(sorted(shown.items())))
    # Builders may share one environment, and each has its own pages to refresh.
    by_output = vars(env).setdefault("execdocs_stamps", {})
    before, by_output[str(app.outdir)] = by_output.get(str(app.outdir), {}), shown
    yield from (page for page in shown if shown[page] != before.get(page))


def _digest(facts: object) -> str:
    return sha256(ascii(facts).encode()).hexdigest()


def setup(app: Sphinx) -> None:
    app.add_css_file("execdocs/results.css")
    app.connect("env-get-updated", _outdated_pages)
