"""A project that uses the real rocm-docs-core, with two lines added to its conf.py."""

import pytest

from sphinxext.execdocs.extract import load_plan
from tests.site.building import NO_NETWORK

CONF = """
extensions = ["rocm_docs", "sphinxext.execdocs"]
execdocs_pages = ["**"]
html_theme = "rocm_docs_theme"
setting_all_article_info = True
intersphinx_mapping = {"other": ("https://docs.example.org", None)}
nb_execution_mode = "force"
"""
NOTEBOOK = """\
---
file_format: mystnb
kernelspec: {name: python3}
---
# Notebook
```{code-cell}
open("ran", "w")
```
"""


@pytest.mark.parametrize(
    ("setting", "template"),
    [
        ("", ".sphinx/_toc.yml.in"),
        ("external_toc_path = './sphinx/_toc.yml'", "sphinx/_toc.yml.in"),
        ("external_toc_template_path = 'contents.in'", "contents.in"),
    ],
)
def test_it_is_read_with_no_network_and_no_git_and_nothing_is_written(project, setting, template):
    project.write("conf.py", NO_NETWORK + CONF + setting)
    project.write(template, "root: index\nentries:\n  - file: guide\n")
    project.write("guide.md", "# Guide\n```shell\nls\n```\n")
    project.write("notebook.md", NOTEBOOK)
    before = sorted(project.folder.rglob("*"))
    plan = load_plan(project.docs / "guide.md")
    assert "guide" in [scenario.id for scenario in plan.scenarios]
    assert plan.findings == ()
    assert sorted(project.folder.rglob("*")) == before


def test_the_published_build_keeps_its_look_ups(project):
    project.write("conf.py", NO_NETWORK + CONF)  # which ends Sphinx before it reaches any host
    assert "reached for the network" in project.build().stderr
