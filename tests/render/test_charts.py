import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from sphinxext.execdocs.extract import load_plan
from sphinxext.execdocs.plan import InputError
from sphinxext.execdocs.render.results_chart import rounded
from sphinxext.execdocs.results.store import write_record
from tests.browser import Visit, serve
from tests.reading import read
from tests.records import NODE, SIMULATED, record
from tests.support import Project

DATA = """
who: Example <Corp>
where: https://example.com/notes
rows:
  - {size: 1, release: "<b>old</b>", rate: 50.10}
  - {size: 2, release: "<b>old</b>", rate: 20}
  - {size: 1, release: a release whose name takes more than one line to write, rate: 100.20}
"""
CHART = """
.. catalog:: data.yaml

.. data-chart:: rows
   :title: Rates & more
   :value: rate
   :label: Size {size}
   :series: release
   :unit: tokens/s
   :better: higher
   :source: who
   :url: where

   A caveat.
"""
RECORDED = """
.. exec-block:: shell
   :metrics: r.csv
   :lower: latency

   ./bench

.. results-chart:: latency
   :unit: ms
"""
BY_MODEL = f"""
Models
======

.. variants:: model in [{{"id": "a", "name": "Model A"}}, {{"id": "b", "name": "Model B"}}]
{RECORDED}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("charts"))
    project.configure('execdocs_results = "results"')
    project.write("data.yaml", DATA)
    project.write("index.rst", f"Home\n====\n{CHART}")
    for page in ("real", "simulated"):
        project.write(f"{page}.rst", f"Title\n=====\n{RECORDED}")
    figures = {
        "r.csv: latency [input_len=16, m=x]": 2.49999,
        "r.csv: latency [input_len=4, m=x]": 13279.6123,
        "r.csv: n": 1,
    }
    project.write("models.rst", BY_MODEL)
    steps = (RECORDED.replace("r.csv", name) for name in ("plain.csv", "out/tuned_run.csv"))
    project.write("twice.rst", "Title\n=====\n" + "".join(steps))
    *models, real, simulated, twice = load_plan(project.docs).scenarios
    both = {"plain.csv: latency": 1.0, "tuned_run.csv: latency": 2.0}
    write_record(project.docs / "results", record(twice, metrics=both))
    for model, host in zip(models, (NODE, replace(NODE, gpus=1)), strict=True):
        write_record(project.docs / "results", record(model, metrics=figures, host=host))
    write_record(project.docs / "results", record(real, metrics=figures))
    write_record(project.docs / "results", record(simulated, metrics=figures, host=SIMULATED))
    for builder in ("html", "text"):
        result = project.build(builder=builder)
        assert result.returncode == 0, result.stderr
    return project.folder


def drawing(site, page):
    text = (site / f"html/{page}.html").read_text()
    return ElementTree.fromstring(re.search(r'<svg [^>]*role="img".*?</svg>', text)[0])


def texts(svg):
    return [text.text for text in svg.findall("{*}text")]


def test_bars_are_grouped_to_scale_and_labelled_as_typed(site):
    svg = drawing(site, "index")
    assert svg.find("{*}title").text == "Rates & more"
    assert texts(svg)[:3] == ["Size 1", "<b>old</b>", "50.10"]
    half, whole, _ = (float(bar.get("width")[:-1]) for bar in svg.findall("{*}rect"))
    assert whole == 2 * half


def test_other_builders_get_the_table_the_source_and_the_caveats(site):
    text = (site / "text/index.txt").read_text()
    for part in ("(tokens/s; higher is better)", "100.20", "Source: Example <Corp>", "A caveat."):
        assert part in text
    assert "svg" not in text


def test_only_verified_figures_are_charted(site):
    shown = texts(drawing(site, "real"))
    assert shown == ["input len 4", "13,280", "input len 16", "2.50"]
    text = (site / "text/real.txt").read_text()
    assert "(ms; lower is better)" in text
    assert "Measured on 8 x MI300X, 2026-01-01." in text
    assert "no figures are recorded yet" in (site / "text/simulated.txt").read_text()


def test_recorded_bars_carry_the_names_that_the_picker_shows(site):
    shown = texts(drawing(site, "models"))
    assert shown[:2] == ["Model A, 8 x MI300X", "input len 4"]
    assert shown[5] == "Model B, 1 x MI300X"


def test_one_figure_in_two_reports_is_told_apart(site):
    assert texts(drawing(site, "twice")) == ["plain", "1.00", "tuned run", "2.00"]


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0"), (0.012345, "0.0123"), (-17.236, "-17.2"), (123.45, "123")]
)
def test_rounding(value, text):
    assert rounded(value) == text


@pytest.fixture
def reader(site, browser):
    with serve(site / "html") as address:
        visit = Visit(browser, address, width=360)
        yield visit
        visit.close()


def test_a_search_term_is_marked_in_a_chart_with_no_error(reader):
    page = reader.open("index.html?highlight=rates+chart+size")
    expect(page.locator("svg rect.highlighted")).to_have_count(2)
    assert reader.errors == []


def test_on_a_phone_no_text_collides_or_leaves_the_screen_and_it_follows_the_theme(reader):
    chart = reader.open("index.html").get_by_role("img", name="Rates & more")
    boxes = [text.bounding_box() for text in chart.locator("text").all()]
    chart.evaluate("svg => svg.parentNode.style.color = 'white'")
    fill = chart.locator("text").first.evaluate("text => getComputedStyle(text).fill")
    assert fill == "rgb(255, 255, 255)"
    for box, following in zip(boxes, [*boxes[1:], None], strict=True):
        beside = following and following["y"] == box["y"]
        assert 0 <= box["x"] <= box["x"] + box["width"] <= (following["x"] if beside else 360)


def test_a_charts_title_is_spell_checked_once_and_its_key_never(project):
    project.write("data.yaml", DATA)
    reading = read(project, CHART)
    prose = " ".join(each.text for each in reading.plan.prose)
    assert (prose.count("Rates & more"), "is better" in prose) == (1, False)


def test_every_bad_chart_is_reported_at_its_line(project):
    slips = {
        ("{size}", "{szie}"): "did you mean `size`?",
        (":value: rate", ":value: release"): "`release` is not a number",
        ("   :source: who\n", ""): "needs :source:",
        (":url: where", ":url: who"): "not a web address",
        (":source: who", ":source: rows"): "`rows` is a list",
        (":: rows", ":: who"): "no list of records",
        (":: rows", ":: rwos"): "did you mean `rows`?",
    }
    project.write("data.yaml", DATA)
    for number, slip in enumerate(slips):
        project.write(f"page{number}.rst", CHART.replace(*slip))
    with pytest.raises(InputError) as caught:
        load_plan(project.docs)
    for finding, message in zip(caught.value.findings, slips.values(), strict=True):
        assert (finding.line, message in finding.message) == (3, True), finding
