import errno
import json
import os
import shutil
from dataclasses import asdict, fields, replace
from datetime import datetime, timedelta, timezone
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sphinxext.execdocs.plan import InputError
from sphinxext.execdocs.results.parsing import parse_record
from sphinxext.execdocs.results.record import HostRecord, Record, StepRecord
from sphinxext.execdocs.results.standing import History
from sphinxext.execdocs.results.store import load_records, log_path, write_record
from sphinxext.execdocs.schedule.fleet import Fleet
from sphinxext.execdocs.schedule.selection import due
from tests.records import record, scenario

SCHEMA = json.loads((files("sphinxext.execdocs.results") / "record.schema.json").read_text())
FORMAT_1 = Path(__file__).parent / "format-1"
FULL = record(
    scenario("how-to/é guide"),
    steps=(StepRecord("guide.rst", 3, "skipped", reason="why"),),
    metrics={"r.json: rate": 1.5},
    images={"app:1": None},
)
PLAIN = json.loads(json.dumps(asdict(FULL)))


def test_a_record_comes_back_as_written_and_fits_the_schema(tmp_path):
    path = write_record(tmp_path / "new", FULL)
    assert load_records(tmp_path) == ([FULL], [])
    assert list(path.parent.iterdir()) == [path]
    assert log_path(path.parent, FULL.scenario, FULL.started) == path.with_suffix(".log")
    jsonschema.validate(json.loads(path.read_text()), SCHEMA)


def test_the_schema_names_every_field_and_choice():
    top = SCHEMA["properties"]
    described = {
        Record: top,
        HostRecord: top["host"]["properties"],
        StepRecord: top["steps"]["items"]["properties"],
    }
    for kind, properties in described.items():
        assert set(properties) == {field.name for field in fields(kind)}
        for field in fields(kind):
            if "enum" in properties[field.name]:
                assert tuple(properties[field.name]["enum"]) == get_args(field.type)


def test_format_1_still_opens():
    """The fixture stands for what users have stored. Never edit it."""
    (loaded,), passed_over = load_records(FORMAT_1)
    assert (loaded.mode, loaded.steps[1].reason, passed_over) == (
        "rehearsal",
        "opens an editor",
        [],
    )
    jsonschema.validate(json.loads((FORMAT_1 / "rehearsal.json").read_text()), SCHEMA)


def test_only_the_required_fields_are_needed_and_unknown_ones_are_ignored():
    least = {key: PLAIN[key] for key in SCHEMA["required"]} | {"host": {}, "later": [1]}
    assert parse_record(json.dumps(least), "r.json").outcome == "passed"
    assert parse_record(json.dumps(least | {"host": "a"}), "r.json").host == HostRecord("a")
    for key in SCHEMA["required"]:
        with pytest.raises(InputError, match=key):
            parse_record(json.dumps({k: v for k, v in least.items() if k != key}), "r.json")


def test_folders_merge_by_copying(tmp_path):
    pages = ("a/b", "a-b", "A/b", "x" * 400, "../..")
    for page in pages:
        write_record(tmp_path / "one", record(scenario(page)))
    shutil.copytree(tmp_path / "one", tmp_path / "two/deep")
    assert sorted(each.scenario for each in load_records(tmp_path)[0]) == sorted(pages)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (json.dumps(PLAIN)[:-9], "torn-record"),
        ("", "torn-record"),
        ("[" * 100_000, "torn-record"),
        ('{"format": 2}', "newer-record"),
        ("[1]", "not-a-record"),
        ('{"format": 0}', "not-a-record"),
        ('{"avg_latency": 1}', "not-a-record"),
        (json.dumps(PLAIN | {"started": "yesterday"}), "bad-record"),
        (json.dumps(PLAIN | {"seconds": float("nan")}), "bad-record"),
        (json.dumps(PLAIN | {"outcome": "fine"}), "bad-record"),
        (json.dumps(PLAIN | {"host": {"simulated": "no"}}), "bad-record"),
    ],
    ids=range(11),
)
def test_a_file_that_is_no_record_is_named_and_kept(tmp_path, text, rule):
    write_record(tmp_path, FULL)
    (tmp_path / "odd.json").write_text(text)
    records, (finding,) = load_records(tmp_path)
    assert (records, finding.rule, finding.source) == ([FULL], rule, str(tmp_path / "odd.json"))
    assert (tmp_path / "odd.json").read_text() == text


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
CHANGES = st.one_of(
    st.builds(lambda k, v: {k: v}, st.sampled_from(sorted(PLAIN)), JSON),
    st.builds(lambda k, v: {"host": {k: v}}, st.sampled_from(sorted(PLAIN["host"])), JSON),
    st.builds(
        lambda k, v: {"steps": [PLAIN["steps"][0] | {k: v}]},
        st.sampled_from(sorted(PLAIN["steps"][0])),
        JSON,
    ),
)


@given(CHANGES)
def test_what_fits_the_schema_loads_and_nothing_else(change):
    text = json.dumps(PLAIN | change)
    fits = VALIDATOR.is_valid(PLAIN | change)
    try:
        parse_record(text, "r.json")
    except InputError:
        assert not fits or "started" in change or "NaN" in text or "Infinity" in text
    else:
        assert fits


def test_a_full_disk_is_a_clear_error_and_leaves_nothing(tmp_path, monkeypatch):
    def fail(descriptor):
        assert os.fstat(descriptor).st_size  # it is all written before it is synced
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left on device"):
        write_record(tmp_path, FULL)
    assert not list(tmp_path.iterdir())


def dated(days, outcome):
    started = (datetime.now(timezone.utc) + timedelta(days=days)).isoformat()
    return record(scenario(), outcome, started=started)


def test_a_pass_from_the_future_is_named_and_hides_no_failure(tmp_path):
    path = write_record(tmp_path, dated(365, "passed"))
    write_record(tmp_path, dated(0, "failed"))
    records, (finding,) = load_records(tmp_path)
    assert (finding.source, finding.rule) == (str(path), "future-record")
    assert History(records).standing(scenario()).state == "failed"
    assert due([scenario()], records, None, Fleet()) == [scenario()]


def test_a_failure_from_the_future_counts_until_the_next_run(tmp_path):
    write_record(tmp_path, dated(-1, "passed"))
    write_record(tmp_path, dated(365, "failed"))
    records, (finding,) = load_records(tmp_path)
    assert finding.rule == "future-record"
    assert History(records).standing(scenario()).state == "failed"
    assert History([*records, dated(0, "passed")]).standing(scenario()).state == "verified"


@pytest.mark.parametrize(
    "started",
    ["2026-01-01T12:00:00Z", "2026-01-01T14:00:00.0+02:00", "2026-01-01T12:00:00.0000001Z"],
)
def test_a_time_as_other_programs_write_it(started):
    loaded = parse_record(json.dumps(PLAIN | {"started": started}), "r.json")
    assert loaded.moment == datetime(2026, 1, 1, 12, tzinfo=timezone.utc)


def test_two_hosts_name_a_record_differently_but_not_a_copy_for_sending(tmp_path, monkeypatch):
    for host in "ab":
        monkeypatch.setattr(os, "uname", lambda host=host: SimpleNamespace(nodename=host))
        write_record(tmp_path / "own", FULL)
        write_record(tmp_path / "sent", replace(FULL, contributed=True))
    assert [len(list((tmp_path / each).iterdir())) for each in ("own", "sent")] == [2, 1]
