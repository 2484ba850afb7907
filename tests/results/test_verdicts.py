"""What a live step's reports earn, alone and after earlier runs. No figure here was measured."""

import json
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.plan import Metrics
from sphinxext.execdocs.results.acceptance import accept
from sphinxext.execdocs.results.judge import Judge
from sphinxext.execdocs.results.record import HostRecord
from sphinxext.execdocs.results.store import load_records, write_record
from tests.records import NODE, SIMULATED, record, scenario
from tests.results.scripted import judged_by_a_script

RATE = Metrics("out/r.csv", higher=("rate",))
EACH = Metrics("out/*.json", higher=("rate",))
ALL_FAILED = (Path(__file__).parent / "reports/serve-all-failed.json").read_text()


class Runs:
    """Runs of a scenario with one measured step, each judged against those before it."""

    def __init__(self, metrics=RATE, *earlier):
        plain = scenario()
        self.scenario = replace(plain, steps=(replace(plain.steps[0], metrics=metrics),))
        self.metrics, self.records, self.asks_a_script = metrics, list(earlier), True

    def __call__(self, report, host=NODE, mask=str):
        """Gives the reasons. A report is text, or text by file name."""
        files = report if isinstance(report, dict) else {self.metrics.file: report}
        judge = Judge(self.scenario, host, self.records)
        reports = [(name, text.encode()) for name, text in files.items()]
        reasons, self.notes = judge.assess(self.scenario.steps[0], reports, mask)
        if self.asks_a_script and mask is str:  # which has no earlier passes to go by
            alone = Judge(self.scenario, host, []).assess(self.scenario.steps[0], reports)[0]
            assert judged_by_a_script(self.metrics, reports).reasons == alone
        run = record(self.scenario, "failed" if reasons else "passed", host=host)
        started = f"2026-02-01T00:00:00.{len(self.records):06}+00:00"
        self.records.append(replace(run, started=started, metrics=judge.figures))
        return reasons

    def accept(self):
        acceptance = accept(self.scenario, self.records, "a safer kernel")[0]
        self.records.append(replace(acceptance, started=self.records[-1].started))


def passes(better, values):
    run = Runs(Metrics("r.json", **{better: ("x",)}))
    run.asks_a_script = False  # these are about baselines alone
    return [not run(json.dumps({"x": value})) for value in values]


def rates(**files):
    return {f"/work/out/{name}.json": json.dumps({"rate": rate}) for name, rate in files.items()}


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
    referenced = Metrics("r.json", references=(("x", 0.7),), **{better: ("x",)})
    assert len(Runs(referenced)(json.dumps({"x": value}))) == fails
    assert passes(better, [0.7, value]) == [True, not fails]


def test_a_run_in_which_every_request_failed_fails_even_as_the_first():
    (message,) = Runs(Metrics("r.json", higher=("output_throughput",)))(ALL_FAILED)
    assert message.startswith("`output_throughput` is 0, which is no result")
    demands = Metrics("r.json", equals=(("completed", 6), ("failed", 0)))
    assert Runs(demands)(ALL_FAILED) == [
        "`completed` is 0, and the page demands 6",
        "`failed` is 6, and the page demands 0",
    ]


def test_latencies_of_zero_are_no_result_though_the_page_judges_nothing_else():
    run = Runs(Metrics("r.json", lower=("median_ttft_ms",)))
    assert "no result" in run(ALL_FAILED)[0]
    assert run('{"median_ttft_ms": 30}') == []
    assert "no result" in run(ALL_FAILED)[0]
    run = Runs(Metrics("r.csv", lower=("latency",)))
    (message,) = run("len,Latency (ms)\n1,5\n2,0\n")
    assert message.startswith("`Latency (ms) [len=2]` is 0, which is no result")


@pytest.mark.parametrize(
    ("lower", "reports"),
    [
        ("errors", [{"errors": 0, "retries": 0}]),
        ("tpot_ms", [{"ttft_ms": 30, "tpot_ms": 0}]),  # one token was asked for
        ("*_ttft_ms", [{"mean_ttft_ms": 30, "std_ttft_ms": 0}]),  # one request was sent
    ],
)
def test_zeros_that_pass(lower, reports):
    run = Runs(Metrics("r.json", lower=(lower,)))
    assert not any(run(json.dumps(report)) for report in reports)


def test_a_demand_holds_in_every_row_and_needs_its_figure():
    run = Runs(replace(RATE, equals=(("failed", 0),)))
    assert run("tp,rate,failed\n1,5,0\n8,9,0\n") == []
    assert run("tp,rate,failed\n1,5,0\n8,9,1\n") == ["`failed [tp=8]` is 1, and the page demands 0"]
    assert "`failed` is missing" in run("tp,rate\n1,5\n8,9\n")[0]


@pytest.mark.parametrize(
    ("better", "values", "last_passes"),
    [
        ("lower", [50, 51, 0, 50], True),
        ("lower", [50, 5, 50, 51, 4, 50], True),
        ("lower", [50, 0, 0, 0, 50], False),  # errors that were gone are back
        ("higher", [100, 900, 100], True),
        ("higher", [100, 91, 83, 76], False),
        ("higher", [100, 91, 91, 91, 91, 89], False),
        ("lower", [100, 109, 118], False),
        ("higher", [100, 200, 200, 100], False),  # a gain that held is not given up
        ("lower", [0, 0, 0, 1], False),  # a count of errors
    ],
)
def test_the_baseline_neither_slides_nor_follows_one_odd_run(better, values, last_passes):
    assert passes(better, values)[-1] is last_passes


@given(st.lists(st.integers(50, 150), min_size=1, max_size=12))
def test_no_series_passes_far_below_its_first_figure(values):
    passed = [value for value, ok in zip(values, passes("higher", values), strict=True) if ok]
    assert min(passed) >= values[0] * 0.9 - 1e-9


def test_an_accepted_slowdown_is_the_new_baseline():
    run = Runs()
    assert [bool(run(f"rate\n{rate}\n")) for rate in (100, 70)] == [False, True]
    assert "execdocs accept" in run.notes[0]
    run.accept()
    assert [bool(run(f"rate\n{rate}\n")) for rate in (69, 64, 62)] == [False, False, True]


@pytest.mark.parametrize(
    ("metrics", "last", "why"),
    [
        (RATE, 100, "its last live run passed"),
        (RATE, 0, "no result"),
        (replace(RATE, references=(("rate", 100),)), 70, "in the reference"),
    ],
)
def test_what_cannot_be_accepted(metrics, last, why):
    run = Runs(metrics)
    run("rate\n100\n")
    run(f"rate\n{last}\n")
    with pytest.raises(ValueError, match=why):
        run.accept()


@pytest.mark.parametrize("date", ["", "d"])
def test_rows_that_the_last_pass_had_must_be_there(date):
    def report(day, *lengths):
        return "len,rate,date\n" + "".join(f"{n},100,{date and date + day}\n" for n in lengths)

    run = Runs()
    assert run(report("1", 128, 2048, 4096)) == []
    gone = run(report("2", 128))
    assert [("len=2048" in c, "len=4096" in c) for c in gone] == [(True, False), (False, True)]
    assert "the last pass had it" in gone[0]
    assert len(run(report("3", 128, 2048, 8192))) == 1
    run.accept()
    assert run(report("4", 128, 2048, 8192)) == []


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("r.csv", "len,rate\n1,5\n2,5\n", 2),
        ("r.csv", "len,rate\n1,5\n2,5\n1,6\n", 2),  # a row that was run again
        ("r.csv", "rate\n5\n5\n5\n", 3),
        ("r.json", '{"rate": 5}', 1),
        ("r.json", '[{"len": 1, "rate": 5}, {"len": 2, "rate": 5}]', 2),
    ],
)
def test_a_page_can_demand_a_number_of_rows(name, text, rows):
    assert Runs(replace(RATE, file=name, rows=rows))(text) == []
    (message,) = Runs(replace(RATE, file=name, rows=27))(text)
    assert message == f"{name} has {rows} row{'s' * (rows > 1)}, and the page demands 27"


@pytest.mark.parametrize(
    ("name", "text"),
    [("r.csv", "load (req/s),rate\n1,%d\n2,9\n"), ("r.json", '{"rate": %d}\n{"rate": 9}\n')],
)
def test_rows_that_a_page_counts_are_each_judged_though_no_label_tells_them_apart(name, text):
    run = Runs(replace(RATE, file=name, rows=2))
    assert run(text % 100) == []
    assert run(text % 50)[0].startswith("`rate [row=1]` is 50")


@pytest.mark.parametrize(
    ("name", "text", "rows", "row"),
    [
        ("r.json", '[{"len": 1, "rate": 5}, {"len": 2, "error": "OOM"}]', 2, "error=OOM, len=2"),
        ("r.json", '{"len": 1, "rate": 5}\n{"len": 2, "error": "OOM"}', 2, "row=2"),
        ("r.json", '[{"len": 1, "rate": 5}, {"len": 2, "why": "OOM"}]', None, "len=2, why=OOM"),
        ("r.csv", "model,rate,ttft\na,1.5,2.5\norg/b-8B,,\n", None, "model=org/b-8B"),
    ],
)
def test_a_row_whose_run_gave_no_figure_fails_the_first_run(name, text, rows, row):
    (message,) = Runs(replace(RATE, file=name, rows=rows))(text)
    assert message.startswith(f"`rate [{row}]` is missing from {name}")


@pytest.mark.parametrize(
    ("text", "narrowed"),
    [
        ('[{"test": "a", "rate": 5}, {"test": "b", "seconds": 2.5}]', "rate [test=a]"),
        ('[{"host": "n1"}, {"len": 1, "rate": 5}]', "rate [len=*]"),
        ('[{"len": 1, "rate": 5}, {"error": "OOM"}]', "rate [len=1]"),
        ('[{"len": 1, "rate": 5}, null]', "rate [len=1]"),
    ],
)
def test_a_row_that_lacks_the_figure_fails_unless_the_page_says_which_rows_count(text, narrowed):
    assert "is missing" in Runs(replace(RATE, file="r.json"))(text)[0]
    assert Runs(Metrics("r.json", higher=(narrowed,)))(text) == []


@pytest.mark.parametrize("last", ['{"len": 1, "error": "OOM"}', '{"len": 1, "seconds": 2.5}'])
def test_of_appended_runs_only_the_last_counts(last):
    run, sound = Runs(replace(RATE, file="r.json")), '{"len": 1, "rate": 5}'
    assert run(f"{sound}\n{last}")[0].startswith("`rate` is missing from r.json, which has `len`")
    assert run(f"{last}\n{sound}") == []


@pytest.mark.parametrize(
    "report", ['{"latency": 0}', '{"latency": -1}', '{"latency": 0, "ttft_ms": 9, "rate": 5}']
)
def test_a_latency_of_zero_fails_with_a_baseline_or_without(report):
    run = Runs(Metrics("r.json", lower=("latency",)))
    assert "which is no result" in run(report)[0]
    assert run('{"latency": 50}') == []
    assert "which is no result" in run(report)[0]


def test_a_demand_is_not_met_by_a_nested_key_of_the_same_name():
    run = Runs(Metrics("r.json", equals=(("failed", 0),)))
    assert run('{"failed": 3, "warmup": {"failed": 0}}') == [
        "`failed` is 3, and the page demands 0"
    ]


def test_a_figure_of_the_whole_report_need_not_be_in_its_rows():
    run = Runs(replace(RATE, file="r.json", rows=2))
    assert run('{"rate": 5, "runs": [{"t": 1.5}, {"t": 2.5}]}') == []


def test_a_footnote_that_a_spreadsheet_padded_is_no_row():
    assert Runs()("model,rate,ttft\na,1.5,2.5\nNotes:,,\nMeasured on Monday,,\nEnd\n") == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("input_len,rate\n2048,100\n", "input_len,rate\n128,900\n"),
        ("Batch Size,day,rate\n1,mon,100\n", "Batch Size,day,rate\n64,tue,900\n"),
        ("tp,len,rate\n1,128,5\n8,2048,9\n", "tp,len,rate\n1,128,5\n8,16,90\n"),
    ],
)
def test_a_row_with_another_workload_is_another_row(first, second):
    run = Runs()
    assert run(first) == []
    (message,) = run(second)
    assert "the last pass had it" in message
    run.accept()
    assert run(second) == []


def test_accepting_keeps_the_record_of_a_run_whose_clock_was_ahead(tmp_path):
    run = Runs()
    run("rate\n100\n")
    run("rate\n70\n")
    soon = datetime.now(timezone.utc) + timedelta(minutes=4)
    failed = replace(run.records[1], started=soon.isoformat(timespec="microseconds"))
    write_record(tmp_path, failed)
    write_record(tmp_path, accept(run.scenario, [run.records[0], failed], "why")[0])
    assert [each.outcome for each in load_records(tmp_path)[0]] == ["failed", "skipped"]


def test_two_steps_whose_reports_share_a_name():
    (plain,) = scenario().steps
    steps = tuple(replace(plain, metrics=RATE) for _ in range(2))
    judge = Judge(replace(scenario(), steps=steps), NODE, [])
    for step, text in zip(steps, (b"rate\n1\n", b"rate\n2\n"), strict=True):
        assert judge.assess(step, [("r.csv", text)]) == ([], [])
    assert judge.figures == {"r.csv (1): rate": 1, "r.csv: rate": 2}


@pytest.mark.parametrize("other_row", ["", "128,900.5,60\n", "128,900.5,240\n"])
def test_a_duration_among_the_labels_does_not_hide_a_regression(other_row):
    run = Runs(replace(RATE, higher=("throughput",)))
    top = "input_len,throughput (tok/s),seconds\n" + other_row
    assert run(top + "2048,200.5,60\n") == run(top + "2048,199.5,61\n") == []
    (message,) = run(top + "2048,50.5,240\n")
    assert "is 50.5 (-74.8%) against 200.5 in earlier passes" in message


def test_rows_that_cannot_be_paired_fail_and_a_new_row_is_named():
    run = Runs()
    assert run("id,rate\na,1\nb,2\n") == []
    assert len(run("id,rate\nc,1\nd,2\n")) == 2
    assert run("id,rate\na,1\nb,2\nc,3\n") == []
    assert run.notes == ["`rate [id=c]` is new since the last pass, so it has no baseline"]


def test_every_file_is_judged():
    run = Runs(EACH)
    assert run(rates(a=100, b=10)) == run(rates(b=10, a=100)) == []
    (message,) = run(rates(a=50, b=10))
    assert message.startswith("`rate [report_file=a.json]` is 50")
    assert run(rates(b=10))
    assert Runs(EACH)(rates(a=0, b=10))
    assert Runs(replace(EACH, references=(("rate", 100),)))(rates(a=50, b=100))
    assert "a.json]` is missing" in Runs(EACH)({"a.json": '{"x": 1}'} | rates(b=1))[0]
    assert "cannot read" in Runs(EACH)({"a.json": "{"} | rates(b=1))[0]
    assert "has 2 rows" in Runs(replace(EACH, rows=3))(rates(a=1, b=1))[0]


def test_files_that_are_named_anew_in_each_run_are_paired_in_order():
    run = Runs(EACH)
    assert run(rates(t1=100, t2=10)) == run(rates(t3=100, t4=10)) == []
    assert "t5.json]` is 50" in run(rates(t5=50, t6=10))[0]


@pytest.mark.parametrize("top", ["/work/", "//work/", "../", ""])
def test_files_of_one_name_are_told_apart_by_their_folders(top):
    run = Runs(EACH)
    run({f"{top}{folder}/r.json": '{"rate": 1}' for folder in "ab"})
    assert list(run.records[0].metrics) == [f"*.json: rate [report_file={f}/r.json]" for f in "ab"]


def test_a_secret_in_a_label_is_masked_and_its_row_is_still_compared():
    run = Runs()

    def with_token(token, rate):
        return run(f"auth,rate\n{token},{rate}\n", mask=lambda text: text.replace(token, "***"))

    assert with_token("c2VjcmV0==", 100) == []
    assert run.records[0].metrics == {"r.csv: rate [auth=***]": 100}
    assert with_token("b3RoZXI=", 50)[0].startswith("`rate [auth=***]` is 50")


def test_the_message_names_the_row_and_both_numbers():
    run = Runs(replace(RATE, references=(("Rate [tp=8; In Len=1]", 100),)))
    assert run("rate (tok/s),in_len,tp\n10,1,1\n80,1,8\n") == [
        "`rate (tok/s) [in_len=1, tp=8]` is 80 (-20.0%) against 100 in the reference; "
        "higher is better, and the tolerance is 10%"
    ]


def test_a_missing_figure_fails_even_with_no_baseline():
    assert Runs()("rates\n1\n") == ["`rate` is missing from out/r.csv, which has `rates`"]
    assert Runs(replace(RATE, higher=("rate [tp=8]",)))("tp,rate\n1,5\n2,5\n") == [
        "`rate [tp=8]` is missing from out/r.csv, which has `rate [tp=1]`, `rate [tp=2]`"
    ]
    run = Runs()
    assert run("tp,rate\n1,1\n8,\n") == ["`rate [tp=8]` is missing from out/r.csv"]
    assert run.records[0].metrics == {"r.csv: rate [tp=1]": 1}
    assert Runs(replace(RATE, references=(("rate [tp=8]", 1),)))("tp,rate\n1,1\n")


def test_a_reference_needs_a_direction():
    (message,) = Runs(Metrics("r.csv", references=(("x", 1),)))("x\n1\n")
    assert "neither `:higher:` nor `:lower:`" in message


def test_only_judged_figures_are_compared():
    run = Runs(Metrics("r.json", lower=("median_*_ms",)))
    run('{"median_ttft_ms": 1, "duration": 1, "gone": 1}')
    (message,) = run('{"median_ttft_ms": 2, "duration": 9}')
    assert "median_ttft_ms" in message


def test_baselines_come_from_passes_on_like_hardware():
    guide, wrong = scenario(), {"r.csv: rate": 1000}
    run = Runs(
        RATE,
        record(guide, "failed", metrics=wrong),
        record(scenario("other"), metrics=wrong),
        record(guide, metrics=wrong, host=SIMULATED),
        record(guide, metrics=wrong, mode="rehearsal"),
        record(guide, metrics=wrong, host=replace(NODE, image="debian")),
        record(guide, metrics=wrong, host=replace(NODE, product="MI325X")),
        record(guide, metrics=wrong, host=replace(NODE, partition="CPX")),
        record(guide, metrics=wrong, host=HostRecord("fast", cpu="A")),
        record(scenario(code="older image"), day=2, metrics={"r.csv: rate": 5}),
    )
    assert "against 5 in" in run("rate\n1\n", replace(NODE, name="another"))[0]
    assert run("rate\n1\n", HostRecord("slow", cpu="B")) == []


@pytest.mark.parametrize("higher", [("rate",), ()])
def test_zeros_that_passed_unjudged_are_no_baseline(higher):
    zeros = record(scenario(), metrics={"r.json: rate": 0, "r.json: ttft": 0})
    run = Runs(Metrics("r.json", higher, ("ttft",)), zeros)
    assert run('{"rate": 9, "ttft": 30}') == []
    assert run('{"rate": 9, "ttft": 60}')


def test_a_lone_report_stands_for_the_newest_of_several():
    old = record(scenario(), metrics={"*.json: rate": 10})
    assert Runs(EACH, old)(rates(a=1, b=10)) == []
    assert Runs(EACH, old)(rates(a=10, b=1))


def test_a_run_that_starts_in_a_folder_has_the_baseline_of_those_that_do_not():
    run = Runs()
    assert run("rate\n100\n") == []
    assert "against 100" in run("rate\n50\n", replace(NODE, start_in=True))[0]


def test_no_time_between_tokens_is_no_result_if_no_other_latency_shows_an_answer():
    assert "no result" in Runs(Metrics("r.json", lower=("tpot",)))('{"tpot": 0, "ttft": 0}')[0]


def test_a_new_row_and_a_label_that_drifts_hide_no_regression():
    run = Runs()
    assert run("id,took,rate\na,60,100\nb,61,100\n") == []
    (message,) = run("id,took,rate\na,61,50\nb,62,100\nc,63,100\n")
    assert message.startswith("`rate [id=a, took=61]` is 50")
