import html
import re
from dataclasses import replace

import pytest

from sphinxext.execdocs.extract import load_plan
from sphinxext.execdocs.results.record import HostRecord, StepRecord
from sphinxext.execdocs.results.store import write_record
from tests.records import NODE, SIMULATED, record
from tests.support import Project

PAGE = """
Title
=====

.. code-block:: shell

   true

Tune
----

.. exec-block:: shell
   :optional:

   true
"""
DIGEST = "sha256:" + "0123456789abcdef" * 4
FIRST = StepRecord("dir/tune.rst", 6, "passed")
OPTIONAL = (FIRST, StepRecord("dir/tune.rst", 9, "skipped", reason="<b>root</b> *only*"))
SLOW = {"reason": "no <i>end</i>\n in 10 s", "command": "sleep \\\n  99"}
BROKEN = (FIRST, StepRecord("dir/tune.rst", 9, "timed-out", **SLOW))
NOT_RUN = "Not yet run on hardware."
# For each page: its runs, and the stamp that they earn.
CASES = {
    "new": ([], NOT_RUN),
    "rehearsed": ([{"mode": "rehearsal"}], NOT_RUN),
    "simulated": ([{"host": SIMULATED}], NOT_RUN),
    "passed": (
        [{"images": {"app:1": DIGEST}}, {"outcome": "skipped", "day": 2}],
        "Verified on 8 x MI300X, 2026-01-01, image sha256:0123456789ab.",
    ),
    "partly": (
        [{"steps": OPTIONAL, "attempt": 2}],
        "Partly verified on 8 x MI300X, 2026-01-01. It passed on a retry. "
        "Skipped: “Tune”, tune.rst line 9 (<b>root</b> *only*).",
    ),
    "cpu": (
        [{"host": HostRecord("laptop", cpu="Acme 9000")}],
        "Verified on Acme 9000, using no GPU, 2026-01-01.",
    ),
    "failed": (
        [{}, {"outcome": "failed", "day": 2, "steps": BROKEN}],
        "Failed on 8 x MI300X, 2026-01-02. "
        "At “Tune”, tune.rst line 9, in “sleep 99”: no <i>end</i> in 10 s.",
    ),
    "future": (
        [{"started": "2999-01-01T00:00:00+00:00"}, {"outcome": "failed", "reason": "no disk"}],
        "Failed on 8 x MI300X, 2026-01-01. Reason: no disk.",
    ),
    "reader": (
        [{"contributed": True}],
        "Verified on 8 x MI300X, 2026-01-01, in a run that a reader contributed.",
    ),
    "image": (
        [{"host": HostRecord("laptop", cpu="Acme 9000", image="debian:12")}],
        "Verified on Acme 9000, using no GPU, in debian:12, 2026-01-01.",
    ),
    "prepared": (
        [{"host": replace(NODE, image="a", image_options=True, start_in=True)}],
        "Verified on 8 x MI300X, in a with extra options from a prepared folder, 2026-01-01.",
    ),
    "edited": (
        [{"fingerprint": "1:other"}],
        "Commands changed since the last run on 8 x MI300X, 2026-01-01.",
    ),
}


def stamps(project, page):
    text = (project.folder / f"html/{page}.html").read_text()
    return list(map(html.unescape, re.findall(r'class="execdocs-stamp[^>]*>([^<]*)<', text)))


def build(project, *arguments, **options):
    result = project.build(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stderr


def prepare(project, pages):
    project.configure('execdocs_results = "results"')
    project.write("status.rst", "Status\n======\n\n.. scenario-status::\n")
    for page in pages:
        project.write(f"{page}.rst", PAGE)
    return load_plan(project.docs).scenarios


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("stamps"))
    for scenario in prepare(project, CASES):
        for fields in CASES[scenario.page][0]:
            write_record(project.docs / "results", record(scenario, **fields))
    project.write("results/torn.json", "{")
    project.reasons = build(project, "-j", "2")
    return project


@pytest.mark.parametrize("page", CASES)
def test_each_state(site, page):
    assert stamps(site, page) == [CASES[page][1]]


def test_the_status_page_holds_every_stamp_with_the_failures_first(site):
    pages = sorted(CASES, key=lambda page: (not CASES[page][1].startswith("Failed"), page))
    assert stamps(site, "status") == [CASES[page][1] for page in pages]
    text = (site.folder / "html/status.html").read_text()
    assert (
        "5 of 12 verified, 1 partly verified, 2 failed, 1 changed since their last run, 3 not"
        in text
    )
    assert 'href="passed.html"' in text


def test_a_torn_record_and_one_from_the_future_are_named_even_in_a_quiet_build(site):
    status = (site.folder / "html/status.html").read_text()
    for name in ("torn.json", "29990101T000000-future"):
        assert name in site.reasons
        assert name in status
    assert str(site.folder) not in status


def test_a_scenario_goes_by_its_heading_and_where_that_is_shared_by_its_name_too(project):
    parts = ["## One", "a", "### Within", "b", "c", "## Two", "d"]
    step = "```{{scenario}} {}\n```\n```sh\ntrue\n```"
    lines = (each if "#" in each else step.format(each) for each in parts)
    project.write("guide.md", "\n".join(["# Guide", *lines, "```{scenario-status}\n```"]))
    build(project)
    text = (project.folder / "html/guide.html").read_text()
    assert re.findall(r'href="#(\w+)" title="guide#\w">([^<]*)', text) == [
        ("one", "One"),
        ("within", "Within, b"),
        ("within", "Within, c"),
        ("two", "Two"),
    ]


def test_an_incremental_build_follows_records_and_other_pages(project):
    first, _ = prepare(project, ["first", "second"])
    shared = ("-d", "doctrees")
    build(project, *shared)
    untouched = (project.folder / "html/second.html").stat().st_mtime_ns
    path = write_record(project.docs / "results", record(first))
    build(project, *shared, builder="text")
    build(project, *shared)
    assert stamps(project, "first")[0].startswith("Verified")
    assert stamps(project, "status")[0].startswith("Verified")
    assert (project.folder / "html/second.html").stat().st_mtime_ns == untouched
    path.unlink()
    project.write("third.rst", PAGE)
    build(project, *shared)
    assert stamps(project, "first") + stamps(project, "status") == [NOT_RUN] * 4


@pytest.mark.parametrize("settings", ["", "execdocs_results = 'r'\nexecdocs_stamp_pages = ['a/*']"])
def test_no_stamp_unless_the_settings_ask_for_it(project, settings):
    project.configure(settings)
    project.write("guide.rst", PAGE)
    build(project)
    assert stamps(project, "guide") == []
