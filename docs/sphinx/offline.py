"""Make rocm-docs-core build with no network, in any git state, and without AMD's branding.

No setting does this, so the functions at fault are replaced. tests/site/test_offline.py fails
when a new rocm-docs-core changes them.
"""

import shutil
from pathlib import Path

import git
from rocm_docs import projects, theme, util

# Each function, and what to answer in its place.
ANSWERS = {
    (projects, "_update_theme_configs"): None,
    (theme, "_get_version_from_url"): "rocm: latest",
    (theme, "_get_rocm_toolkits"): {},
    (util, "get_branch"): ("", "latest"),
    (util, "get_path_to_docs"): "docs",
}
# Analytics, AMD's header and footer, and scripts that need jQuery or rocm.docs.amd.com.
UNWANTED = {
    "analyticsinit.js",
    "bannerLatestLink.js",
    "code_word_breaks.js",
    "rdcMisc.js",
    "renameVersionLinks.js",
    "search.js",
    "theme_mode_captions.js",
    "rocm_footer.css",
    "rocm_header.css",
}


def configure(app, config):
    # Written into the source tree, the contents would race between builds that run at once.
    Path(app.doctreedir).mkdir(parents=True, exist_ok=True)
    config.external_toc_path = str(Path(app.doctreedir, "_toc.yml"))
    if not has_history(app.srcdir):
        config.article_pages = []  # their dates come from git


def has_history(folder):
    try:
        with git.Repo(folder, search_parent_directories=True) as repository:
            return repository.head.is_valid()
    except git.GitError:
        return False


def drop_assets(app, pagename, templatename, context, doctree):
    for kind in ("script_files", "css_files"):
        assets = context.get(kind, [])
        assets[:] = [asset for asset in assets if Path(asset.filename or "").name not in UNWANTED]


def drop_logos(app, exception):
    shutil.rmtree(Path(app.outdir, "_static", "images"), ignore_errors=True)


def setup(app):
    for (module, name), answer in ANSWERS.items():
        setattr(module, name, lambda *_, answer=answer: answer)
    # It only numbers sections once reading has ended, but does not say that it is safe with -j.
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True
    app.connect("config-inited", configure, priority=100)
    app.connect("html-page-context", drop_assets, priority=900)
    app.connect("build-finished", drop_logos)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
