"""The child process that has Sphinx read a project, and write no page.

Arguments: the project's folder, and one for Sphinx's environment. Standard input holds the
request, and standard output takes the answer, both pickled.
"""

import gc
import os
import pickle
import sys
from pathlib import Path

from ..plan import InputError, Plan
from ..plan.cache import ALWAYS_CHANGED, Entry
from .crashes import finding_for
from .inputs import PAGE_LIST, SETUP, Watcher, outdated
from .loading import Reply, Request
from .store import NO_LANGUAGE, plan_of


def read(root: Path, folder: Path, request: Request) -> Entry:
    """Read the pages that have changed, and give the plan with all that it depends on."""
    previous = request.previous
    stale = outdated(previous) if previous else {SETUP}
    watcher = Watcher(folder)
    # Imported under the watcher's eye, so that a change to this package shows.
    from sphinx.application import ENV_PICKLE_FILENAME
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    from .application import ReadingSphinx

    reread: list[str] = []
    with patch_docutils(root), docutils_namespace():
        app = ReadingSphinx(root, folder, fresh=SETUP in stale, every_page=request.every_page)
        watcher.current_page = lambda: app.env.temp_data.get("docname") or ""
        app.connect("env-get-outdated", lambda *_: stale - {SETUP, PAGE_LIST})
        app.connect("env-purge-doc", lambda _app, _env, docname: reread.append(docname))
        app.builder.read()
        if reread:
            (app.doctreedir / ENV_PICKLE_FILENAME).write_bytes(pickle.dumps(app.env, -1))
    kept = {} if SETUP in stale or not previous else previous
    pages = {str(app.env.doc2path(docname)) for docname in app.env.found_docs}
    inputs = watcher.finish({owner: kept[owner] for owner in kept.keys() - reread}, pages)
    plan = plan_of(app.env)
    for docname, finding in plan.findings:
        if finding.rule != NO_LANGUAGE:  # What mends it may be nothing that the page has opened.
            inputs[docname] = ALWAYS_CHANGED
    return Entry(inputs, _pickled(plan))


def _pickled(plan: Plan) -> bytes:
    for scenario in plan.scenarios:
        _ = scenario.id, scenario.needs, scenario.fingerprint  # Cached, and pickled with it.
    return pickle.dumps(plan, -1)


def main() -> None:
    """Answer one request."""
    root, folder = map(Path, sys.argv[1:])
    request = pickle.load(sys.stdin.buffer)
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # conf.py may print.
    sys.dont_write_bytecode = True
    gc.set_threshold(100_000)  # Little that Sphinx allocates while reading is garbage.
    try:
        reply = Reply(read(root, folder, request), [])
    except InputError as error:
        reply = Reply(None, error.findings)
    except (Exception, SystemExit) as error:
        finding = finding_for(error, root, root / "conf.py")
        reply = Reply(None, [finding], may_be_the_cache=finding.rule != "conf")
    with answer:
        pickle.dump(reply, answer)
    gc.freeze()  # Spares the exit a last collection.
