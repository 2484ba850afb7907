"""doctor, matrix, report, compare and accept, called as the program calls them."""

import json
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from sphinxext.execdocs.cli import compare, doctor, main
from sphinxext.execdocs.extract import load_plan
from sphinxext.execdocs.hosts.leases import lease
from sphinxext.execdocs.plan import Metrics, Needs
from sphinxext.execdocs.results.record import StepRecord
from sphinxext.execdocs.results.store import write_record
from tests.records import SIMULATED, record, scenario
from tests.support import Project
from tests.topology import Topology

NEEDS = {
    "none": "",
    "three": "gpus=3",
    "huge": "gpus=16",
    "newer": "arch=gfx950",
    "tune": "root",
    "boot": "reboot",
}
BENCH = """
.. catalog:: data.yaml

.. exec-block:: shell
   :metrics: out/rate.csv
   :higher: rate
   :reference: reference

   docker run bench

.. exec-block:: shell
   :metrics: out/latency.json
   :lower: latency

   ./bench
"""


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("fleet"))
    for page, needs in NEEDS.items():
        option = f"   :requires: {needs}\n" if needs else ""
        project.write(f"needs/{page}.rst", f".. exec-block:: shell\n{option}\n   true\n")
    project.write("bench.rst", BENCH)
    rows = "".join(f"  - {{id: v{number}, name: V}}\n" for number in range(300))
    project.write("data.yaml", f'reference: {{"rate [tp=8]": 100}}\nrows:\n{rows}')
    project.write(
        "many.rst",
        ".. catalog:: data.yaml\n\n.. variants:: row in rows\n\n"
        ".. code-block:: shell\n\n   echo {{ row.id }}\n",
    )
    return project.docs


def planned(docs, id):
    return next(each for each in load_plan(docs).scenarios if each.id == id)


def test_matrix_names_what_no_runner_can_take(execdocs, docs):
    fleet = ("--runners", "1,4", "--arch", "gfx942", "--no-root")
    out, err = execdocs("matrix", docs / "needs", *fleet)
    jobs = [(job["gpus"], job["runner"], job["scenarios"]) for job in json.loads(out)["include"]]
    assert jobs == [(0, 1, ["needs/none"]), (3, 4, ["needs/three"])]
    named = [line.split(": ")[1] for line in err.splitlines() if line.startswith("left out")]
    assert named == ["needs/boot", "needs/huge", "needs/newer", "needs/tune"]
    assert "left out" not in execdocs("matrix", docs, "--only=bench", "--lacks=vram=9G").err


def test_an_empty_matrix(execdocs, docs, tmp_path):
    write_record(tmp_path, record(planned(docs, "needs/none")))
    command = ("matrix", docs, "--results", tmp_path, "--only", "needs/none")
    assert json.loads(execdocs(*command).out) == {"include": []}
    assert execdocs(*command, "--stages").out == "small=\nlarge=\n"
    assert "needs/none" in execdocs(*command, "--all").out
    assert "needs/none" in execdocs(*command, "--max-age", "0").out


def test_matrix_keeps_to_githubs_limit(execdocs, docs):
    jobs = json.loads(execdocs("matrix", docs, "--only", "many", "--max-jobs", 999).out)["include"]
    assert (len(jobs), sum(len(job["scenarios"]) for job in jobs)) == (256, 300)


def test_matrix_takes_brackets_as_they_are_and_refuses_a_slip(execdocs, docs):
    (job,) = json.loads(execdocs("matrix", docs, "--only", "*[v12]").out)["include"]
    assert job["scenarios"] == ["many[v12]"]
    assert "did you mean `bench`?" in execdocs("matrix", docs, "--only", "bnech", status=2).err


def test_doctor_shows_each_gpu_and_checks_free_memory(execdocs, tmp_path, monkeypatch):
    Topology(tmp_path, 3).use(1, 0.5)
    monkeypatch.setenv("EXECDOCS_SYSFS", str(tmp_path))
    monkeypatch.setenv("EXECDOCS_BUSY_WAIT", "0")
    monkeypatch.setenv("PATH", str(tmp_path))
    with lease(Needs(gpus=1), on_wait=print):
        assert execdocs("doctor").out.splitlines()[:4] == [
            "GPUs: 3 x MI300X (gfx942, SPX, 192 GiB), simulated by EXECDOCS_SYSFS",
            "  GPU 0 (renderD128): leased, 0% of memory in use",
            "  GPU 1 (renderD136): busy, 50% of memory in use",
            "  GPU 2 (renderD144): free, 0% of memory in use",
        ]
    assert "passed" in execdocs("doctor", "--gpus", 2).out
    last = execdocs("doctor", "--gpus", 3, status=1).out.splitlines()[-1]
    assert last.startswith("Free-memory check: failed: waited 0s for 3 of 3 GPUs: GPU 1 (")


@pytest.mark.parametrize(
    ("status", "engine", "bench"), [(0, "docker", "can run"), (1, "none", "needs a working docker")]
)
def test_doctor_says_what_can_run(execdocs, docs, tmp_path, monkeypatch, status, engine, bench):
    (tmp_path / "docker").write_text(f"#!/bin/sh\nexit {status}\n")
    (tmp_path / "docker").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("EXECDOCS_SYSFS", str(tmp_path))
    lines = execdocs("doctor", docs, "--allow", "root").out.splitlines()
    assert f"Container engine: {engine}" in lines
    assert f"  bench: {bench}" in lines
    assert "  needs/tune: can run" in lines
    assert "  needs/three: needs 3 GPUs; this host has no AMD GPU" in lines


def test_doctor_sums_up_by_need(execdocs, project, tmp_path, monkeypatch):
    for page, needs in enumerate(["command=absent", "command=absent, env=UNSET", "gpus=2", "root"]):
        project.write(f"{page}.rst", f".. exec-block:: shell\n   :requires: {needs}\n\n   true\n")
    project.write("hidden.rst", ".. code-block:: shell\n\n   sudo -E docker ps\n")
    project.write("skip.rst", ".. exec-block:: shell\n   :skip: Why.\n\n   true\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("EXECDOCS_SYSFS", str(tmp_path))
    lines = execdocs("doctor", project.docs).out.splitlines()
    assert "Scenarios: 0 of 6 can run here" in lines
    assert [" ".join(line.split()) for line in lines[-9:]] == [
        "Scenarios Held back by",
        "2 needs the command absent",
        "1 needs the environment variable UNSET",
        "1 needs 2 GPUs; this host has no AMD GPU",
        "1 needs root; `--allow root` (or --execdocs-allow=root) lets it change this host",
        "1 needs a working docker",
        "1 all its steps are skipped",
        "",
        "To plan without what you will not add: "
        "matrix --lacks command=absent,command=docker,env=UNSET",
    ]
    out, err = execdocs("matrix", project.docs, "--lacks", lines[-1].split()[-1])
    assert [job["scenarios"] for job in json.loads(out)["include"]] == [["3"], ["2"]]
    assert "left out: hidden: needs the command docker, which the runners lack" in err


def test_report_merges_runners_and_passes_over_a_torn_record(execdocs, tmp_path):
    flaky, broken, steady = scenario("flaky"), scenario("z-broken"), scenario("steady")
    optional = (StepRecord("steady.rst", 3, "skipped", reason="needs root"),)
    write_record(tmp_path / "a", record(flaky, "failed"))
    write_record(tmp_path / "b", record(flaky, attempt=2))
    write_record(tmp_path / "a", record(broken))
    write_record(tmp_path / "b", record(broken, "failed", 2, reason="exit 3"))
    write_record(tmp_path / "a", record(steady, host=SIMULATED, steps=optional))
    write_record(tmp_path / "b", record(steady, "skipped", 2, host=SIMULATED))
    (tmp_path / "torn.json").write_text('{"format": 1')
    out, err = execdocs("report", tmp_path, status=1)
    assert [" ".join(line.split()) for line in out.splitlines()[1:]] == [
        "z-broken failed live 8 x MI300X 2026-01-02 1m exit 3",
        "flaky passed (flaky) live 8 x MI300X 2026-01-01 1m",
        "steady passed live (simulated) 8 x MI300X 2026-01-01 1m skipped steady.rst:3 (needs root)",
        "",
        "2 passed (1 flaky), 1 failed, 0 skipped in 3m",
    ]
    assert "torn.json:1: torn-record" in err


@pytest.mark.parametrize(
    ("seconds", "text"), [(0.5, "0.5s"), (12.34, "12s"), (59.9, "1m"), (3920.4, "1h5m20s")]
)
def test_report_rounds_a_time(execdocs, tmp_path, seconds, text):
    write_record(tmp_path, record(scenario(), seconds=seconds))
    assert execdocs("report", tmp_path).out.endswith(f" in {text}\n")


def test_report_keeps_a_failure_that_only_a_skip_or_an_interruption_follows(execdocs, tmp_path):
    write_record(tmp_path, record(scenario(), "failed"))
    write_record(tmp_path, record(scenario(), "skipped", 2))
    write_record(tmp_path, record(scenario(), day=3).unfinished())
    assert "1 failed, 0 skipped in" in execdocs("report", tmp_path, status=1).out
    write_record(tmp_path, record(scenario(code="edited"), "skipped", 4))
    assert "0 failed, 1 skipped in" in execdocs("report", tmp_path).out


def test_matrix_plans_only_what_differs_from_a_base_that_can_be_read(execdocs, docs, tmp_path):
    command = ("matrix", docs, "--only", "bench", "--base")
    assert "bench" not in execdocs(*command, docs).out
    out, err = execdocs(*command, tmp_path)
    assert ("bench" in out, "the base cannot be read" in err) == (True, True)


def test_report_of_nothing(execdocs, tmp_path):
    assert execdocs("report", tmp_path).out == "No records.\n"
    assert "not a folder" in execdocs("report", tmp_path / "absent", status=2).err


@pytest.mark.parametrize(
    "text", ["a | b", "<img src=x>", "[a](b) *c* @d", "`a` \\", "www.a.b", "&lt;"]
)
def test_a_logs_text_stays_text_in_markdown(execdocs, tmp_path, text):
    write_record(tmp_path, record(scenario(), "skipped", reason=text))
    out = execdocs("report", tmp_path, "--markdown").out
    cells = [token for token in MarkdownIt().enable("table").parse(out) if token.type == "inline"]
    note = [part for part in cells[-2].children if part.content not in ("<code>", "</code>")]
    assert [(part.type, part.content) for part in note] in (
        [("text", text)],
        [("code_inline", text)],
    )


def test_a_logs_text_cannot_drive_the_terminal(execdocs, tmp_path):
    write_record(tmp_path, record(scenario(), "skipped", reason="a\x1b[2J\n::error::b\ud800"))
    assert "a\\x1b[2J ::error::b?\n" in execdocs("report", tmp_path).out


@pytest.mark.parametrize(
    ("row", "options", "status", "verdict"),
    [
        ("8,95", [], 0, "95 100 the reference -5.0% ok"),
        ("8,80", [], 1, "80 100 the reference -20.0% worse"),
        ("8,80", ["--tolerance", "25%"], 0, "-20.0% ok"),
        ("1,80", [], 1, "rate [tp=8] higher missing"),
    ],
)
def test_compare(execdocs, docs, tmp_path, row, options, status, verdict):
    (tmp_path / "mine.csv").write_text(f"tp,rate\n{row}\n")
    out = execdocs("compare", docs, "bench", tmp_path / "mine.csv", *options, status=status).out
    assert verdict in " ".join(out.split())


def test_compare_says_when_the_records_give_it_nothing(execdocs, docs, tmp_path):
    (tmp_path / "mine.csv").write_text("tp,rate\n8,100\n")
    err = execdocs("compare", docs, "bench", tmp_path / "mine.csv", "--results", "reslts").err
    assert "reslts holds no pass of bench" in err


def test_compare_with_a_recorded_run(execdocs, docs, tmp_path):
    report = tmp_path / "latency.json"
    report.write_text('{"latency": 3}')
    assert "no-baseline" in execdocs("compare", docs, "bench", report, status=2).err
    earlier = record(planned(docs, "bench"), metrics={"latency.json: latency": 2})
    write_record(tmp_path / "results", earlier)
    command = ("compare", docs, "bench", report, "--results", tmp_path / "results")
    out, err = execdocs(*command, status=1)
    assert ("+50.0%" in out, err) == (True, "")
    assert "judges no figures" in execdocs("compare", docs, "needs/none", report, status=2).err
    assert "did you mean `bench`?" in execdocs("compare", docs, "bnech", report, status=2).err


def test_matrix_keeps_to_a_budget_and_says_what_it_costs(execdocs, docs):
    only = ("--only", "many[v1]", "many[v2]", "needs/three")
    out, err = execdocs("matrix", docs, *only, "--hours", "0.4", "--stages")
    assert out.endswith("\ndeferred=1\n")
    assert err.splitlines() == [
        "deferred: many[v2]: about 10m",
        "Planned: 2 jobs, 2 scenarios, 0.5 GPU hours expected",
        "Still due: 1 scenario, 0.0 GPU hours expected",
    ]
    assert "Still due" not in execdocs("matrix", docs, *only, "--hours=0.4", "--runner-count=2").err
    assert "more than the whole budget" in execdocs("matrix", docs, *only, "--hours", "0.1").err
    assert "GitHub cancels a job" in execdocs("matrix", docs, *only, "--hours", "24").err
    assert ["needs/three" in line for line in out.splitlines()] == [False, True, False]


@pytest.mark.parametrize(
    "option",
    [
        "--hours=0",
        "--hours=soon",
        "--hours=-1",
        "--max-jobs=x",
        "--runner-count=0",
        "--lacks=rvs",
        "--lacks=gpus=8",
    ],
)
def test_matrix_refuses_a_bad_option(docs, option, capsys):
    with pytest.raises(SystemExit):
        main(["matrix", str(docs), option])
    assert f"error: argument {option.partition('=')[0]}" in capsys.readouterr().err


def test_report_does_not_hide_a_killed_run_behind_an_earlier_pass(execdocs, tmp_path):
    write_record(tmp_path, record(scenario()))
    write_record(tmp_path, record(scenario(), day=2, seconds=0).unfinished())
    out = execdocs("report", tmp_path, status=1).out
    assert "did not finish" in out
    assert out.endswith("0 passed, 0 failed, 0 skipped, 1 interrupted in 0s\n")
    write_record(tmp_path / "copied later", record(scenario(), day=2))
    assert "1 passed" in execdocs("report", tmp_path).out


def test_markdown_gives_the_step_and_its_message_as_text(execdocs, tmp_path):
    said = "```\n# No such model\x1b[2J\n<img src=x>"
    step = StepRecord("a.rst", 7, "failed", 1, 1, "exit status 2", "bench --model x", said)
    write_record(tmp_path, record(scenario(), "failed", steps=(step,)))
    out = execdocs("report", tmp_path, "--markdown", status=1).out
    assert "The step at `a.rst:7`: exit status 2" in out
    assert "The step at" not in execdocs("report", tmp_path, status=1).out
    (listing,) = (token.content for token in MarkdownIt().parse(out) if token.type == "fence")
    assert listing == "$ bench --model x\n```\n# No such model\\x1b[2J\n<img src=x>\n"


def test_markdown_gives_only_failed_steps_that_have_something_to_show(execdocs, tmp_path):
    steps = (
        StepRecord("a.rst", 1, "passed", command="true"),
        StepRecord("a.rst", 2, "failed"),
        StepRecord("a.rst", 3, "timed-out", command="sleep 9"),
        StepRecord("a.rst", 4, "failed", message="no disk"),
    )
    write_record(tmp_path, record(scenario(), "failed", steps=steps))
    out = execdocs("report", tmp_path, "--markdown", status=1).out
    assert [line for line in out.splitlines() if line.startswith("The step")] == [
        "The step at `a.rst:3`: timed-out",
        "The step at `a.rst:4`: failed",
    ]


def test_doctor_on_partitions_with_no_engine_and_no_sandbox(execdocs, tmp_path, monkeypatch):
    Topology(tmp_path, 1, "DPX").cards[0][0].joinpath("mem_info_vram_used").unlink()
    (tmp_path / "docker").write_text("#!/bin/sh\necho no daemon >&2; exit 3\n")
    (tmp_path / "docker").chmod(0o755)
    monkeypatch.setenv("EXECDOCS_SYSFS", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(doctor, "clear_abandoned", lambda *_: ["removed a folder"])
    assert execdocs("doctor", "--clear").out.splitlines() == [
        "Removed a folder",
        "GPUs: 2 x MI300X (gfx942, DPX, 96 GiB), partitions of 1 physical, "
        "simulated by EXECDOCS_SYSFS",
        "  GPU 0 (renderD128): free, memory use unknown",
        "  GPU 1 (renderD129): free, memory use unknown",
        "Container engine: none",
        "  docker: `docker info` fails: no daemon",
        "  podman: not installed",
        "Sandbox for rehearsals: none (bubblewrap (bwrap) is not installed)",
    ]
    assert execdocs("doctor").out.startswith("GPUs")
    assert execdocs("doctor", "--gpus=1").out.startswith("Removed")
    monkeypatch.setattr(doctor, "simulated", lambda: False)
    monkeypatch.setattr(doctor.os, "access", lambda *_: False)
    assert "cannot open /dev/kfd" in execdocs("doctor").out


def test_compare_judges_each_report_alone_but_those_of_a_pattern_as_one(
    execdocs, tmp_path, monkeypatch
):
    reports = (Metrics("r.json", ("rate",), references=(("rate", 10),)), Metrics("*.csv", rows=2))
    steps = tuple(replace(scenario().steps[0], metrics=each) for each in reports)
    monkeypatch.setattr(compare, "scenario_named", lambda *_: replace(scenario(), steps=steps))
    monkeypatch.chdir(tmp_path)
    files = {"r.json": '{"rate": 5}', "mine": '{"rate": 10}', "a.csv": "x\n1", "b.csv": "x\n2"}
    for name, text in (files | {"bad.csv": "x,x"}).items():
        (tmp_path / name).write_text(text)
    parts = execdocs("compare", "docs", "guide", *files, "--markdown", status=1).out.split("\n\n")
    assert parts[0].endswith("| rate | higher | 5 | 10 | the reference | -50.0% | worse |")
    assert parts[1::2] == [
        "r.json: failed 1 of 1 comparisons, with a tolerance of 10%",
        "mine: passed, with a tolerance of 10%",
        "a.csv, b.csv: passed, with a tolerance of 10%\n",
    ]
    assert "bad.csv:1: bad-report" in execdocs("compare", "docs", "guide", "bad.csv", status=2).err


def test_accept_shows_what_it_sets_aside_or_why_it_cannot(execdocs, docs, tmp_path):
    command = ("accept", docs, "bench", "--results", tmp_path, "--reason")
    assert "bench: it has no live run" in execdocs(*command, "why", status=2).err
    for day, (outcome, value) in enumerate([("passed", 2), ("failed", 2), ("failed", 3)], 1):
        figures = {"latency.json: latency": value}
        write_record(tmp_path, record(planned(docs, "bench"), outcome, day, metrics=figures))
        if day == 2:
            assert "no figure is worse" in execdocs(*command, "why", status=2).err
    out = execdocs(*command, "why").out
    assert ("+50.0%" in out, "bench: accepted in " in out) == (True, True)
    assert "1 failed, 0 skipped" in execdocs("report", tmp_path, status=1).out
    with pytest.raises(SystemExit):
        execdocs(*command, " ")


def test_share_names_each_copy(execdocs, docs, tmp_path):
    write_record(tmp_path / "mine", record(planned(docs, "bench")))
    out = execdocs("share", docs, tmp_path / "mine", tmp_path / "out").out
    (copy,) = (tmp_path / "out").iterdir()
    assert out.endswith(f"{copy.name}: bench passed\n")
    assert "new folder" in execdocs("share", docs, tmp_path / "mine", tmp_path, status=2).err
