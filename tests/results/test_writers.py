"""Steps whose reports have one name keep their own baselines, whatever is done to the page."""

from dataclasses import replace
from pathlib import Path

import pytest

from sphinxext.execdocs.cli import compare, main
from sphinxext.execdocs.extract import load_plan
from sphinxext.execdocs.plan import Metrics, Scenario, Step
from sphinxext.execdocs.results.baselines import baselines, earlier_passes
from sphinxext.execdocs.results.standing import History
from sphinxext.execdocs.results.store import load_records
from sphinxext.execdocs.results.writers import reporting_steps, writers
from tests.records import NODE, record
from tests.support import Project

# Written by execdocs 0.1.0 for the page beside them: a pass with 300, 100 and 5, a failure with
# 200 for the first, and its acceptance. Only the date and the host were changed. Never edit them.
RELEASE = Path(__file__).parent / "release-0.1-one-name"


def step(code, file="r.csv"):
    return Step("/guide.rst", 3, "shell", code, metrics=Metrics(file, higher=("rate",)))


def code(letter):
    """A small letter is an edit of its capital."""
    return f"bench --load {letter.upper()} --image {'new' if letter.islower() else 'old'}"


def page(letters):
    """A step for each letter. The report of `X` has a name of its own."""
    steps = (step(code(each), "x.csv" if each == "X" else "r.csv") for each in letters)
    return Scenario("guide", tuple(steps))


def baselines_of(scenario, records, host=NODE):
    passes, steps = earlier_passes(records, scenario, host), reporting_steps(scenario)
    found = (baselines([*m.higher, *m.lower], m, passes[name]).values for name, _, m in steps)
    return [next(iter(each.values()), None) for each in found]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("AB", "AB", [1, 2]),
        ("AB", "CAB", [None, 1, 2]),
        ("AB", "XAB", [None, 1, 2]),
        ("AB", "ACB", [1, None, 2]),
        ("AB", "ABC", [1, 2, None]),
        ("A", "AC", [1, None]),
        ("AB", "BA", [2, 1]),
        ("AB", "A", [1]),
        ("AB", "CA", [None, 1]),
        ("A", "a", [1]),
        ("AB", "ab", [1, 2]),
        ("AB", "CAb", [None, 1, 2]),
        ("ABC", "aB", [1, 2]),
        ("AB", "Cab", [None, 1, 2]),
        ("AB", "ba", [2, 1]),
        ("AB", "ca", [None, 1]),
        ("AA", "aa", [1, 2]),
        ("AA", "aaa", [None, None, None]),
        ("AB", "aB", [1, 2]),
        ("AB", "Ba", [2, 1]),
        ("AB", "XaB", [None, 1, 2]),
        ("AA", "CAA", [None, 1, 2]),
        ("AAB", "ABB", [None, None, None]),
        ("AA", "AAA", [None, None, None]),
        ("AAB", "CAB", [None, None, 3]),
    ],
)
def test_each_step_keeps_its_own_baseline_or_has_none(before, after, expected):
    old = page(before)
    reports = enumerate(reporting_steps(old), 1)
    figures = {f"{report.name}: rate": number for number, report in reports}
    run = record(old, metrics=figures, reports=writers(old))
    assert baselines_of(page(after), [run]) == expected


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("released"))
    project.write("guide.rst", (RELEASE / "guide.rst").read_text())
    (scenario,) = load_plan(project.docs).scenarios
    records, findings = load_records(RELEASE)
    assert (len(records), findings) == (3, [])
    return scenario, records


def edited(steps):
    return tuple(replace(each, code=f"{each.code} # edited") for each in steps)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda steps: steps, [200, 100, 5]),
        (lambda steps: (step("new"), *steps), [None, 200, 100, 5]),
        (lambda steps: (step("new", "x.csv"), *steps), [None, 200, 100, 5]),
        (lambda steps: (*steps, step("new"), step("newer")), [200, 100, 5, None, None]),
        (edited, [200, 100, 5]),
        (lambda steps: (step("new"), *edited(steps)), [None] * 4),
    ],
)
def test_so_it_does_with_the_records_of_release_0_1(released, change, expected):
    scenario, records = released
    changed = replace(scenario, steps=change(scenario.steps))
    assert baselines_of(changed, records, records[0].host) == expected


def test_release_0_1_numbered_a_report_if_a_later_step_judged_a_row_of_it():
    row = replace(step("b"), metrics=Metrics("r.csv", higher=("rate [tp=1]",)))
    guide = Scenario("guide", (step("a"), row))
    run = record(guide, metrics={"r.csv (1): rate": 1, "r.csv: rate [tp=1]": 2})
    assert baselines_of(guide, [run]) == [1, 2]


def test_those_records_still_stamp(released):
    scenario, records = released
    assert History.on_hardware(records[:1]).standing(scenario).state == "verified"
    assert History.on_hardware(records).standing(scenario).state == "failed"


@pytest.mark.parametrize(
    ("path", "figure", "status"),
    [("a/r.json", "rate", 1), ("b/r.json", "rate", 0), ("r.json", "rate", 2), ("r.json", "tps", 0)],
)
def test_compare_holds_a_report_against_its_own_step(monkeypatch, tmp_path, path, figure, status):
    wanted = [("c/r.json", "tps", 10), ("a/r.json", "rate", 100), ("b/r.json", "rate", 10)]
    reports = (Metrics(file, (name,), references=((name, value),)) for file, name, value in wanted)
    guide = Scenario("guide", tuple(replace(step("bench"), metrics=each) for each in reports))
    monkeypatch.setattr(compare, "scenario_named", lambda *_: guide)
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).write_text(f'{{"{figure}": 10}}')
    assert main(["compare", "docs", "guide", str(tmp_path / path)]) == status


def test_a_step_that_is_skipped_writes_no_report():
    assert writers(Scenario("guide", (replace(step("a"), skip="why"),))) == {}
