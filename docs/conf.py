"""Sphinx settings for the site. Keep this light: every change of a page loads it to plan again."""

import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

from sphinxext.execdocs import __version__

sys.path.insert(0, str(Path(__file__).parent / "sphinx"))

project = "MI300X guides"
author = "The execdocs authors"
copyright = "2026, the execdocs authors"
version = __version__

extensions = ["rocm_docs", "sphinxext.execdocs"]
extensions += ["contents", "from_code", "known_errors", "mathml", "search_terms"]  # in sphinx/
extensions += ["sizing", "check_data", "own_wheel"]
exclude_patterns = ["include", "results", "sphinx"]

execdocs_pages = ["how-to/**", "execdocs/**"]
execdocs_standins = "sphinx/standins"
execdocs_results = "results"
execdocs_stamp_pages = ["how-to/**"]

external_toc_path = "sphinx/_toc.yml"
external_projects_current_project = "rocm"

article_pages = [
    {"file": f"how-to/{page}", "os": ["linux"]}
    for page in (
        *(
            f"performance-validation/mi300x/{guide.stem}"
            for guide in sorted(Path(__file__).parent.glob("how-to/*/mi300x/vllm-benchmark*.rst"))
        ),
        "tuning-guides/mi300x/system",
        "tuning-guides/mi300x/workload",
        "system-optimization/mi300x",
        "llm-fine-tuning-optimization/llm-inference-frameworks",
        "rocm-for-ai/index",
        "system-optimization/mi300x-acceptance",
        *(f"serving/{page}" for page in ("serve", "accuracy", "operating-point", "sglang")),
        "serving/production",
        "install/vllm",
        "install/related-wheels",
    )
]

html_title = project
html_theme = "rocm_docs_theme"
html_math_renderer = "mathml"
html_static_path = ["sphinx/static"]
html_css_files = ["content.css"]
html_js_files = ["access.js"]
html_baseurl = os.environ.get("READTHEDOCS_CANONICAL_URL", "")
notfound_urls_prefix = urlsplit(html_baseurl).path or "/"
# Left unset, the theme replaces the context, and the copy button's script loses its settings.
html_context = {}

# The examples' own servers.
linkcheck_ignore = [r"http://localhost"]

# ROCM_DOCS_STOCK=1 restores the rocm.docs.amd.com look, and the look-ups that it makes.
if os.environ.get("ROCM_DOCS_STOCK") == "1":
    html_theme_options = {"flavor": "rocm"}
else:
    extensions += ["sphinxext.execdocs.integrations.offline", "unbranded"]
    # For what has no theme, and so not its footer: books, and the pages for no JavaScript.
    copyright += ". This site is independent of AMD."
    templates_path = ["sphinx/templates"]
    html_css_files.append("frame.css")
    html_favicon = "sphinx/static/mark.svg"
    html_sidebars = {"**": ["search-field.html", "sbt-sidebar-nav.html"]}
    html_theme_options = {
        "flavor": "generic",
        "link_main_doc": False,
        "show_navbar_depth": 2,
        "article_header_start": ["toggle-primary-sidebar.html"],
        "search_bar_text": "Search",
        "toc_title": "On this page",
    }
