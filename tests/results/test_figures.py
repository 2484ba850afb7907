import math
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.plan import Metrics
from sphinxext.execdocs.plan.text import MAX_FILE_BYTES
from sphinxext.execdocs.results.figures import read_reports
from sphinxext.execdocs.results.tables import ReportError
from tests.results.scripted import judged_by_a_script

REPORT = "model,latency (ms),input_len\ncafé,1234.5,128\ncafé,20.25,2048\n"
FIGURES = {
    "latency (ms) [input_len=128, model=café]": 1234.5,
    "latency (ms) [input_len=2048, model=café]": 20.25,
}
GERMAN = REPORT.replace(",", ";").replace(".", ",")


def read(text, name="r.csv", *judged):
    """Gives the figures, once a script has been seen to read the same, or to refuse alike."""
    files = [(name, text if isinstance(text, bytes) else text.encode())]
    try:
        figures = read_reports(files, judged).figures
    except ReportError as error:
        refusal = f"cannot read the report: {error}"
        assert judged_by_a_script(Metrics(name, judged), files).reasons == [refusal]
        raise
    measures = dict.fromkeys(figure.partition(" [")[0] for figure in figures)
    rows = judged_by_a_script(Metrics(name, (*judged, *measures)), files).rows
    assert [(row.split()[0], row[45:]) for row in rows] == [
        ("-" if math.isnan(value) else f"{value:.7g}", f"{figure} in {name}")
        for figure, value in figures.items()
    ]
    return figures


SAVED = {
    "plain": REPORT,
    "bom": REPORT.encode("utf-8-sig"),
    "utf-16": REPORT.encode("utf-16"),
    "crlf": REPORT.replace("\n", "\r\n"),
    "semicolons": REPORT.replace(",", ";"),
    "tabs": REPORT.replace(",", "\t"),
    "spaces": REPORT.replace(",", " , "),
    "decimal commas": GERMAN,
    "dots for thousands": GERMAN.replace("1234", "1.234").replace("2048", "2.048"),
    "commas for thousands": REPORT.replace("1234.5", '"1,234.5"').replace("2048", '"2,048"'),
    "no-break spaces": GERMAN.replace("1234", "1\N{NO-BREAK SPACE}234"),
    "full width": REPORT.replace("(ms)", "（ms）").replace("128", "１２８"),
    "whole numbers as floats": REPORT.replace("128", "128.0"),
    "blank rows": REPORT.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in REPORT.splitlines()),
    "title": "Results; node 3\n\n" + REPORT,
    "padded title": "Results,2026,\n" + REPORT,
    "title with commas": "Results, node 3, Monday\n" + GERMAN,
    "separator line": "sep=;\n" + GERMAN,
    "footnote": REPORT + "\nMeasured on Monday\n",
    "appended run": REPORT.replace("20.25", "99") + REPORT,
}


@pytest.mark.parametrize("form", SAVED)
def test_a_report_as_people_save_it(form):
    assert read(SAVED[form]) == FIGURES


def test_whole_numbers_with_a_unit_are_figures_and_the_rest_are_labels():
    assert read("rate (tok/sec),tp\n100,1\n700,8\n710,8\n") == {
        "rate (tok/sec) [tp=1]": 100,
        "rate (tok/sec) [tp=8]": 710,
    }


def test_a_file_with_a_row_for_each_kind_of_figure():
    text = "tp,performance,metric,took\n8,100,rate,1.5\n8,7,ttft,1.5\n"
    figures = read(text, "perf.csv", "performance [metric=rate]")
    assert figures["performance [metric=ttft, tp=8]"] == 7
    assert figures["took [metric=rate, tp=8]"] == 1.5


def test_a_column_of_fractions_can_be_named_as_a_label():
    figures = read("load,rate\n0.5,10\n1.5,30\n", "r.csv", "rate [load=0.5]")
    assert figures == {"rate [load=0.5]": 10, "rate [load=1.5]": 30}


def test_a_blank_in_a_later_run_voids_the_earlier_figure():
    figures = read(REPORT + "café,N/A,128\n")
    assert math.isnan(figures["latency (ms) [input_len=128, model=café]"])


def test_json():
    text = '{"avg": 1.5, "n": 3, "ok": true, "id": "7", "all": [1, 2], "p": {"99": 2e0}}'
    assert read(text, "r.json") == {"avg": 1.5, "n": 3, "p.99": 2}
    assert read('{"avg": 1}\n{"avg": 2}\n', "report") == {"avg": 2}
    assert math.isnan(read('{"avg": null, "n": 1}', "r.json", "avg")["avg"])
    assert read('{"avg": "1.5"}', "r.json", "avg") == {"avg": 1.5}
    assert read('{"runs": [{"tp": 1, "rate": 2.5}]}', "r.json") == {"runs.rate [tp=1]": 2.5}
    assert read('[{"p": {"99": 2.5}, "all": [1], "id": null}]', "r.json") == {"p.99": 2.5}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("r.csv", "", "r.csv: the report holds no figures"),
        ("r.csv", "model,rate\n", "holds no figures"),
        ("r.csv", REPORT + "café,12\n", "r.csv:4: the row has 2 cells"),
        ("r.csv", "model,rate\nx,1,5\n", "r.csv:2: the row has 3 cells"),
        ("r.csv", "model,rate,rate\nx,1,2\n", "two columns are named `rate`"),
        ("r.csv", "model,rate\nx,fast\n", "r.csv:2: `fast` under `rate` is not a"),
        ("r.csv", "t (s),rate\n1,1\n#REF!,2\n", "r.csv:3: `#REF!` under `t (s)`"),
        ("r.csv", "model;rate\nx;1,500\n", "`1,500` under `rate` may be 1.5 or 1500"),
        ("r.csv", "model;rate\nx;1.500\n", "`1.500` under `rate` may be 1.5 or 1500"),
        ("r.csv", 'model,rate\nx,"1,500"\n', "may be 1.5 or 1500"),
        ("r.json", '{\n"rate": 1,', "r.json:2: not valid JSON"),
        ("r.json", '{"rate": NaN}', "holds no figures"),
        ("r.json", '{"a":' * 5000, "nested too deeply"),
        ("r.csv", f"rate\n{'1' * 200_000}", "not valid CSV"),
        ("r.csv", REPORT.encode("latin-1"), "r.csv: save the file as UTF-8"),
        ("r.csv", bytes(MAX_FILE_BYTES + 1), "larger than the limit of 16 MiB"),
    ],
    ids=range(16),
)
def test_a_bad_report_says_why(name, text, message):
    with pytest.raises(ReportError) as caught:
        read(text, name, "rate")
    assert message in str(caught.value)


@given(st.text('ab1 05,;.e-"\n[]{}:()', max_size=40))
def test_any_text_gives_figures_or_a_finding(text):
    with suppress(ReportError):
        assert any(map(math.isfinite, read_reports([("r", text.encode())], ["a"])[0].values()))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('n,rate\na,"1,500"\nb,0.5\n', 1500),
        ("n;rate\na;1.500\nb;0,5\n", 1500),
        ("n;rate\na;1,500\nb;0,5\n", 1.5),
        ("n,rate\na,1.500\n", 1.5),
        ("n;rate\na;15\n", 15),
    ],
)
def test_the_decimal_mark_is_the_one_that_the_file_proves(text, value):
    assert read(text)["rate [n=a]"] == value


def test_a_whole_number_with_a_dot_for_thousands_is_a_label():
    assert read("n;rate\n2.048;0,5\n") == {"rate [n=2048]": 0.5}
