"""A record for sending, and how far a contributed run counts."""

from dataclasses import asdict, replace

import pytest

from sphinxext.execdocs.plan import Metrics, Scenario, Step
from sphinxext.execdocs.results.baselines import earlier_passes
from sphinxext.execdocs.results.contribution import for_sending
from sphinxext.execdocs.results.record import StepRecord
from sphinxext.execdocs.results.standing import History, latest
from sphinxext.execdocs.results.writers import writers
from sphinxext.execdocs.schedule.fleet import Fleet
from sphinxext.execdocs.schedule.selection import due
from tests.records import NODE, record, scenario

GUIDE = scenario()
IN_IMAGE = replace(NODE, image="debian:12")


def test_only_what_is_known_to_be_harmless_is_sent():
    report = Metrics("out/r.csv", higher=("rate", "*.speed"))
    steps = (
        Step("/guide.rst", 3, "shell", "bench --model acme/small", metrics=report),
        Step("/guide.rst", 5, "shell", "vi", skip="It opens an editor."),
        Step("/guide.rst", 7, "shell", "tune", optional=True),
    )
    guide = Scenario("guide", steps)
    public = {"r.csv: rate (tok/s) [length=128, model=acme/small]": 1.0}
    private = ["rate [host=PRIVATE]", "rate [model=/PRIVATE/small]", "PRIVATE.speed", "PRIVATE"]
    private += [
        "rate (PRIVATE)",
        "rate (/home/a/PRIVATE2)",
        "rate [PRIVATE=1]",
        "rate [hosts.PRIVATE.gpus=8]",
        "rate [PRIVATE-peer=8]",
        "rate [PRIVATEtoken=1]",
        "rate [/PRIVATE2=1]",
    ]
    run = record(
        guide,
        "failed",
        host=replace(NODE, name="PRIVATE"),
        reason="PRIVATE",
        images={"PRIVATE": None},
        reports=writers(guide),
        metrics=public | {f"r.csv: {name}": 2.0 for name in private},
        steps=(
            StepRecord("../PRIVATE/guide.rst", 3, "failed", 1, 1, "PRIVATE", "PRIVATE", "PRIVATE"),
            StepRecord("guide.rst", 5, "skipped", reason="It opens an editor."),
            StepRecord("guide.rst", 7, "skipped", reason="PRIVATE"),
        ),
    )
    sent = for_sending(run, guide)
    assert "PRIVATE" not in str(asdict(sent))
    assert (sent.metrics, sent.host.hardware, sent.outcome) == (public, "8 x MI300X", "failed")
    assert History([replace(sent, outcome="passed")]).shown(guide).state == "partial"


@pytest.mark.parametrize(
    ("own", "state", "is_contributed"),
    [
        ([], "verified", True),
        ([record(GUIDE, fingerprint="1:older")], "verified", True),
        ([record(GUIDE, "failed")], "failed", False),
    ],
)
def test_a_readers_run_stamps_until_the_project_has_its_own(own, state, is_contributed):
    shown = History([*own, record(GUIDE, day=9, contributed=True)]).shown(GUIDE)
    assert (shown.state, shown.record.contributed) == (state, is_contributed)


def test_a_readers_run_is_no_baseline_and_leaves_the_scenario_due():
    guide = Scenario("guide", (replace(GUIDE.steps[0], metrics=Metrics("r")),))
    own = record(guide, metrics={"r: rate": 1})
    records = [replace(own, contributed=True)]
    assert earlier_passes([*records, own], guide, NODE) == {"r": [{"rate": 1}]}
    assert due([guide], records, None, Fleet()) == [guide]


@pytest.mark.parametrize(
    ("failed_on", "passed_on"),
    [(NODE, IN_IMAGE), (IN_IMAGE, NODE), (NODE, replace(NODE, start_in=True))],
)
def test_a_pass_in_one_place_hides_no_failure_in_another(failed_on, passed_on):
    records = [record(GUIDE, "failed", host=failed_on), record(GUIDE, day=2, host=passed_on)]
    assert History(records).standing(GUIDE).state == "failed"
    assert len(latest(records)) == 2
    again = History([*records, record(GUIDE, day=3, host=failed_on)]).standing(GUIDE)
    assert (again.state, again.record.host) == ("verified", NODE)


def test_a_pass_in_an_image_leaves_the_scenario_due_on_the_host():
    assert due([GUIDE], [record(GUIDE, host=IN_IMAGE)], None, Fleet()) == [GUIDE]


def test_only_a_plain_live_run_on_real_gpus_can_be_sent():
    runs = [record(GUIDE, host=host) for host in (IN_IMAGE, replace(NODE, simulated=True))]
    assert History.on_hardware([*runs, record(GUIDE, mode="rehearsal")]).runs(GUIDE) == []
