"""What the build writes, read as text. The builds run in this process, which is quick."""

import html
import json
import re
from dataclasses import replace
from io import StringIO
from xml.etree import ElementTree

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from sphinxext.execdocs.extract.store import scenarios_in
from sphinxext.execdocs.render.bars import Bar, svg
from sphinxext.execdocs.results.record import StepRecord
from sphinxext.execdocs.results.store import write_record
from tests.records import NODE, record

CONF = """
extensions = ["sphinx_design", "sphinxext.execdocs"]
execdocs_pages, execdocs_results = ["**"], "results"
html_theme, html_sidebars, copyright = "basic", {"**": []}, "Acme"
suppress_warnings = ["toc.not_included"]
"""
PICKER = """
Guide
=====

.. scenario:: serve
   :requires: env=KEY

.. variants:: m in [{"id": "a b", "name": "One", "n": 1}, {"id": "A-b", "name": "Two", "n": 2}]

See `the card <https://example.org/{{m.n}}>`__ and :doc:`index`.

.. when:: m.n > 1

   Only for two.

.. exec-block:: console
   :requires: gpus={{ m.n }}, root

   $ true
   $ echo {{ m.n }}
   {{ m.n }}

.. scenario:: count

.. variants:: size in [3, 4]

.. exec-block:: pycon
   :skip: Slow.

   >>> if {{ size }}:
   ...     print("...")
   x
   ... y
"""
MEASURED = """
{0}
=====

.. exec-block:: shell
   :metrics: r.csv
   :{1}: rate

   true
"""


def build(project, builder="html"):
    if (project.docs / "conf.py").read_text() != CONF.lstrip():
        project.write("conf.py", CONF)
    docs, out, warnings = project.docs, project.folder / builder, StringIO()
    with docutils_namespace():
        app = Sphinx(docs, docs, out, project.folder / "doctrees", builder, None, None, warnings)
        app.build()
    assert warnings.getvalue() == ""
    return {scenario.id: scenario for scenario in scenarios_in(app.env)}


def page(project, name):
    return (project.folder / "html" / f"{name}.html").read_text()


def words(markup):
    """The text of a page's body."""
    body = re.search(r'(?s)(role="main">|<main>)(.*?)(<div class="clearer|</html>)', markup)[2]
    return " ".join(html.unescape(re.sub(r"(?s)<script.*?</script>|<[^>]*>|¶", "", body)).split())


def test_a_page_with_pickers(project):
    project.write("guide.rst", PICKER)
    project.write("send.rst", "Send\n====\n\n.. scenario-commands::\n\n   run SCENARIO")
    build(project)
    build(project, "xml")
    assert "Shown(" not in (project.folder / "xml/guide.xml").read_text()
    guide = page(project, "guide")
    assert words(guide).partition("OK ")[2].partition(" Size3")[0] == (
        "M shown here: One. Each other one has a page of its own:Two "
        "Not yet run on hardware. Download as script The script for each"
        "serve: One: Not yet run on hardwareserve: Two: Not yet run on hardware "
        "See the card and Home. Only for two. These steps need KEY set. "
        "Needs root, 1 GPU. Needs root, 2 GPUs. $ true $ echo 1 1"
    )
    assert guide.count("<div") == guide.count("</div>")
    assert (guide.count('hidden="hidden"'), guide.count("execdocs-scenario")) == (2, 2)
    assets = "page results values tabs arrival choice proof copy".split()
    assert re.findall(r"_static/execdocs/(\w+)", guide) == assets
    assert re.findall(r"execdocs/(\w+).js", page(project, "search") + page(project, "send")) == [
        "excerpts"
    ]
    state = json.loads(re.search('id="execdocs-state">(.*?)<', guide)[1])
    scripts = [f"_scripts/guide/guide-serve-{name}.sh" for name in ("a-b", "A-b~2")]
    assert state["columns"][2:4] == [scripts, ["https://example.org/1", "https://example.org/2"]]
    assert state["columns"][1][0].startswith("send.html#run-")
    assert state["entries"][-2:] == [
        {"slots": [[1, 7, 1, 6], [2, 0, 1, 6]], "commands": [[0, 2], [1, 2]], "picker": 0},
        {"slots": [[0, 7, 1, 7]], "commands": [[0, 4], [1, 4]], "picker": 1},
    ]
    assert words(page(project, "send")).endswith(
        "Guide (serve: Two). Needs: root, 2 GPUs, KEY set. "
        "run --scenarios '[\"guide#serve[A-b]\"]' --allow root "
        "To get the commands, open a guide, make your choice, and follow its stamp's link."
    )
    assert page(project, "_variants/guide/A-b").partition("<h2>Guide</h2>")[2] == (
        "<p>M shown here: <strong>Two</strong>.</p>"
        '<p>See <a href="https://example.org/2">the card</a> and Home.</p><p>Only for two.</p>'
        "<p>These steps need KEY set. </p><p>Needs root, 2 GPUs. </p><pre>$ true\n$ echo 2\n2</pre>"
        "<p>Size shown here: <strong>3</strong>.</p><p>Not tested: Slow.</p>"
        "<pre>&gt;&gt;&gt; if 3:\n...     print(&quot;...&quot;)\nx\n... y</pre></main>"
        "<footer><p>© Acme</p></footer></html>\n"
    )


def test_the_status_and_a_chart_follow_the_records(project):
    status = ".. scenario-status::\n   :pages: a, b, c\n\n.. results-chart:: rate\n   :pages: *"
    project.write("index.rst", f"Home\n====\n\n{status}\n\n   Mind this.")
    for name, better in zip("abcd", ("higher", "lower", "higher", "higher"), strict=True):
        project.write(f"{name}.rst", MEASURED.format(name.upper(), better))
    found = build(project)
    assert ("copy.js" in page(project, "a"), "for each" in page(project, "a")) == (True, False)
    assert "3 not yet run on hardware. A Not yet run on hardware. B" in words(
        page(project, "index")
    )
    figures, results = {"r.csv: rate": 5}, project.docs / "results"
    failure = {"steps": (StepRecord("c.rst", 4, "failed"),), "reason": "x" * 301}
    write_record(results, record(found["a"], metrics=figures, images={"app:1": None}))
    reader = replace(NODE, gpus=0, product=None)
    write_record(results, record(found["b"], day=2, metrics=figures, host=reader, contributed=True))
    write_record(results, record(found["c"], "failed", metrics=figures, **failure))
    build(project)
    text = words(page(project, "index")).replace("Scenario Status The whole page ", "")
    assert text.partition("Bar chart")[0] == (
        "Home 2 of 3 verified, 1 failed, 0 changed since their last run, "
        "0 not yet run on hardware. Readers contributed 1 of these runs. "
        f"Failed C Failed on 8 x MI300X, 2026-01-01. At c.rst line 4: {'x' * 300}…. "
        "The others A Verified on 8 x MI300X, 2026-01-01, image app:1. "
        "B Verified on a host, using no GPU, 2026-01-02, in a run that a reader contributed. "
        "rate rate"
    )
    assert text.partition("As a table ")[2] == (
        "Case Series Value A 8 x MI300X 5.00 B a host, using no GPU (contributed) 5.00 "
        "Measured on 8 x MI300X; a host, using no GPU (contributed), 2026-01-01 to 2026-01-02. "
        "Mind this."
    )


def test_a_plain_copy_leaves_out_a_long_table_and_a_fixed_block_follows_no_picker(project):
    def table(word, rows):
        return ".. list-table::\n\n" + f"   * - {word}\n" * rows

    parts = [".. variants:: n in [1, 2]", table("short", 50), table("endless", 51)]
    project.write("guide.rst", "\n\n".join([*parts, ".. code-block:: shell\n\n   true"]))
    build(project)
    copy = page(project, "_variants/guide/2")
    assert (copy.count("short"), copy.count("endless")) == (50, 0)
    assert '{"commands":null}]' in page(project, "guide")


def shapes(*bars):
    drawing = ElementTree.fromstring(svg("Title", [Bar(*bar, str(bar[2])) for bar in bars]))
    keys = ("class", "x", "y", "width", "height")
    rows = ([*filter(None, map(shape.get, keys)), shape.text or "bar"] for shape in drawing[2:])
    return [drawing.get("height"), *map(" ".join, rows)]


def test_bars_with_no_series_carry_their_labels_and_start_from_zero():
    assert shapes(("a", "", -1), ("", "", 3)) == [
        "52",
        "execdocs-series-0 0.00% 2 19.00% 20 bar",
        "6 17 a",
        "100% 17 -1",
        "execdocs-series-0 19.00% 28 57.00% 20 bar",
        "6 43 bar",
        "100% 43 3",
    ]


def test_a_series_gets_a_color_only_if_it_comes_back():
    assert shapes(("a", "x", 0), ("a", "y", 0))[5].startswith("execdocs-series-0")
    drawn = shapes(("a", "x", 1), ("a", "y", 2), ("b", "y", 2))
    assert [drawn[n] for n in (0, 1, 5, 8)] == [
        "132",
        "execdocs-label 15 a",
        "execdocs-series-1 0.00% 46 76.00% 20 bar",
        "execdocs-label 93 b",
    ]
