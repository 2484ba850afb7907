"""The child process that has Sphinx read a project, write no page, and save the plan.

Arguments: the project's folder, the cache's file, and `every-page` if all pages are to run.
"""

import gc
import pickle
import sys
from pathlib import Path

from ..plan import InputError, Plan
from ..plan.findings import NO_LANGUAGE
from . import cache
from .crashes import finding_for
from .inputs import PAGE_LIST, SETUP, Watcher


def read(root: Path, file: Path, every_page: bool) -> tuple[cache.Inputs, Plan]:
    """Read the pages that have changed, and give the plan with all that it depends on."""
    previous, _ = cache.load(file)
    file.unlink(missing_ok=True)  # A reading that is cut short leaves Sphinx's files unlike it.
    stale = {owner for owner, stamps in previous.items() if cache.has_changed(stamps)}
    kept = {} if SETUP in stale else previous
    watcher = Watcher(file.parent)
    # Imported under the watcher's eye, so that a change to this package shows.
    from sphinx.application import ENV_PICKLE_FILENAME
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    from .application import ReadingSphinx
    from .store import plan_of

    with patch_docutils(root), docutils_namespace():
        app = ReadingSphinx(root, file.parent, fresh=SETUP not in kept, every_page=every_page)
        watcher.current_page = lambda: app.env.temp_data.get("docname") or ""
        app.connect("env-get-outdated", lambda *_: stale - {SETUP, PAGE_LIST})
        app.connect("env-purge-doc", lambda _app, _env, docname: kept.pop(docname, None))
        app.builder.read()
        (app.doctreedir / ENV_PICKLE_FILENAME).write_bytes(pickle.dumps(app.env))
    plan = plan_of(app.env)
    inputs = watcher.finish(kept, {source for _, source in plan.pages})
    for docname, finding in plan.findings:
        if finding.rule != NO_LANGUAGE:  # What mends it may be nothing that the page has opened.
            inputs[docname] = cache.ALWAYS_CHANGED
    for scenario in plan.scenarios:
        _ = scenario.id, scenario.needs, scenario.fingerprint  # Cached, and pickled with it.
    return inputs, plan


def main() -> None:
    """Save the plan, or else the error that stopped the reading."""
    root, file = map(Path, sys.argv[1:3])
    sys.dont_write_bytecode = True
    gc.set_threshold(100_000)  # Little that Sphinx allocates while reading is garbage.
    try:
        cache.save(file, *read(root, file, every_page="every-page" in sys.argv[3:]))
    except (Exception, SystemExit) as error:
        if not isinstance(error, InputError):
            error = InputError(finding_for(error, root, root / "conf.py"))
        cache.save(file, {SETUP: cache.ALWAYS_CHANGED}, error)
    gc.freeze()  # Spares the exit a last collection.
