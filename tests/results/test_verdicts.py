import math
from dataclasses import replace

import pytest

from sphinxext.execdocs.plan import Metrics
from sphinxext.execdocs.results.verdicts import keyed, last_figures, regressions
from tests.records import NODE, SIMULATED, record, scenario

RATE = Metrics("out/r.csv", higher=("rate",))


@pytest.mark.parametrize(
    ("better", "value", "fails"),
    [
        ("higher", 0.62, True),
        ("higher", 0.63, False),
        ("higher", 7, False),
        ("lower", 0.78, True),
        ("lower", 0.77, False),
        ("lower", 0, False),
    ],
)
def test_the_tolerance_applies_to_either_baseline_in_one_direction(better, value, fails):
    metrics = Metrics("r.csv", **{better: ("x",)})
    referenced = replace(metrics, references=(("x", 0.7),))
    assert len(regressions({"x": value}, referenced, {})) == fails
    assert len(regressions({"x": value}, metrics, keyed(metrics, {"x": 0.7}))) == fails


def test_the_message_names_the_row_and_both_numbers():
    metrics = replace(RATE, references=(("Rate [tp=8; In Len=1]", 100),))
    figures = {"rate (tok/s) [in_len=1, tp=1]": 10, "rate (tok/s) [in_len=1, tp=8]": 80}
    assert regressions(figures, metrics, {}) == [
        "`rate (tok/s) [in_len=1, tp=8]` is 80 (-20.0%) against 100 in the reference; "
        "higher is better, and the tolerance is 10%"
    ]


def test_a_missing_figure_fails_even_with_no_baseline():
    assert regressions({"rates": 1}, RATE, {}) == [
        "`rate` is missing from out/r.csv; did you mean `rates`?"
    ]
    blank = {"rate [tp=1]": 1, "rate [tp=8]": math.nan}
    assert regressions(blank, RATE, {}) == ["`rate [tp=8]` is missing from out/r.csv"]
    assert keyed(RATE, blank) == {"r.csv: rate [tp=1]": 1}
    assert regressions({"rate [tp=1]": 1}, replace(RATE, references=(("rate [tp=8]", 1),)), {})


def test_a_reference_needs_a_direction():
    (message,) = regressions({"x": 1}, Metrics("r.csv", references=(("x", 1),)), {})
    assert "neither `:higher:` nor `:lower:`" in message


def test_only_judged_figures_are_compared():
    metrics = Metrics("r.json", lower=("median_*_ms",))
    before = keyed(metrics, {"median_ttft_ms": 1, "duration": 1})
    (message,) = regressions({"median_ttft_ms": 2, "duration": 9}, metrics, before)
    assert "median_ttft_ms" in message


def test_a_label_that_differs_between_runs_does_not_hide_a_regression():
    before = keyed(RATE, {"rate [at=1, tp=1]": 10, "rate [at=2, tp=8]": 80})
    (message,) = regressions({"rate [at=3, tp=1]": 10, "rate [at=4, tp=8]": 40}, RATE, before)
    assert "is 40 (-50.0%) against 80 in the last passing run" in message


def test_the_baseline_is_the_last_pass_on_like_hardware():
    guide, wrong = scenario(), {"r.csv: rate": 0}
    records = [
        record(guide, metrics=wrong),
        record(scenario(code="older image"), day=2, metrics={"r.csv: rate": 5}),
        record(guide, "failed", 3, metrics=wrong),
        record(scenario("other"), day=3, metrics=wrong),
        record(guide, day=3, metrics=wrong, host=SIMULATED),
        record(guide, day=3, metrics=wrong, host=replace(NODE, product="MI325X")),
        record(guide, day=3, metrics=wrong, host=replace(NODE, partition="CPX")),
    ]
    assert last_figures(records, guide, replace(NODE, name="another")) == {"r.csv: rate": 5}
