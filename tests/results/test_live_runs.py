"""What real live runs of harmless pages record, and what the records then say."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from sphinxext.execdocs.results.store import load_records
from tests.scenarios import wait_for
from tests.support import BIN

# Written by execdocs 0.1.0 for the page beside them, with RATE=100 and then 92. Only the dates were
# moved, into the past. They stand for what users have stored: never edit them.
RELEASE = Path(__file__).parent / "release-0.1"
ALL_FAILED = Path(__file__).parent / "reports/serve-all-failed.json"
LIVE = ("run", "docs", "--live", "--results", "docs/results")


def write(project, *blocks, name="guide.md"):
    fences = (f"```{{exec-block}} shell\n{block}\n```\n" for block in blocks)
    project.write(name, "# Guide\n\n" + "\n".join(fences))


def run(project, status=0, **env):
    result = project.execdocs(*LIVE, env=env)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def due(project):
    jobs = json.loads(project.execdocs("matrix", "docs", "--results", "docs/results").stdout)
    return [id for job in jobs["include"] for id in job["scenarios"]]


def page(project):
    result = project.build()
    assert result.returncode == 0, result.stderr
    return (project.folder / "html/guide.html").read_text()


@pytest.fixture(autouse=True)
def stamped(project):
    project.configure('execdocs_results = "results"')


def test_records_of_the_first_release_open_stamp_and_serve_as_baselines(project):
    shutil.copy(RELEASE / "guide.rst", project.docs)
    shutil.copytree(RELEASE, project.docs / "results", ignore=shutil.ignore_patterns("*.rst"))
    assert due(project) == []
    assert "Verified on" in page(project)
    assert "is 85 (-15.0%) against 100" in run(project, 1, RATE="85", LATENCY="2.5")
    assert "is 5 (+100.0%) against 2.5" in run(project, 1, RATE="95", LATENCY="5")
    assert "first.json]` is new" in run(project, RATE="95", LATENCY="2.5")


def test_a_first_run_in_which_every_request_failed(project):
    write(project, f":metrics: r.json\n:higher: output_throughput\n\ncp {ALL_FAILED} r.json")
    assert "is 0, which is no result" in run(project, 1)
    summary = project.execdocs("report", "docs/results", "--markdown").stdout
    assert "guide.md:7" in summary
    assert "no result" in summary


def test_the_older_of_two_files_is_judged_too(project):
    options = ":metrics: out/*.json\n:higher: rate\n:rows: 2\n\nmkdir out\n"
    files = 'echo "{\\"rate\\": $A}" > out/a.json; sleep 0.05; echo \'{"rate": 9}\' > out/b.json'
    write(project, options + files)
    run(project, A="100")
    assert "a.json]` is 50" in run(project, 1, A="50")


def test_secrets_reach_no_output_log_or_record(project):
    secrets = {"GH_PAT": "made-up-one==", "MYSQL_PWD": "made-up-two", "HF_TOKEN": "made-up-three"}
    write(
        project,
        ":metrics: r.csv\n:higher: rate\n\n"
        'echo "$GH_PAT $MYSQL_PWD $DATABASE_URL"\n'
        'printf "auth,rate\\n$HF_TOKEN,1\\n$GH_PAT,2\\n$DATABASE_URL,3\\n" > r.csv',
        "\nsh -c 'echo \"$MYSQL_PWD $DATABASE_URL\" >&2; exit 2'",
    )
    said = run(project, 1, **secrets, DATABASE_URL="postgres://me:made-up-four@db.invalid/x")
    kept = "".join(path.read_text() for path in (project.docs / "results").iterdir())
    assert "r.csv: rate [auth=***]" in kept
    assert "made-up" not in said + kept


def test_the_summary_has_the_failing_command_and_what_it_said(project):
    write(project, "\ntrue\nls /no/such/model")
    run(project, 1)
    summary = project.execdocs("report", "docs/results", "--markdown").stdout
    assert "$ ls /no/such/model\n" in summary
    assert "No such file or directory" in summary


def test_a_failure_stands_though_its_clean_up_is_interrupted(project):
    began = project.folder / "began"
    clean_up = f':cleanup:\n\nif [ "$BREAK" ]; then touch {began}; sleep 999; fi'
    write(project, clean_up, '\ntest -z "$BREAK"')
    run(project, BREAK="")
    command = [BIN / "execdocs", *LIVE, "--grace=1"]
    with subprocess.Popen(command, cwd=project.folder, env=os.environ | {"BREAK": "1"}) as process:
        wait_for(began.exists)

        def has_given_up():
            process.send_signal(signal.SIGTERM)
            return process.poll() is not None

        wait_for(has_given_up)
    assert due(project) == ["guide"]
    assert "0 passed, 1 failed" in project.execdocs("report", "docs/results").stdout


@pytest.mark.parametrize("front", ["pytest", "execdocs"])
def test_a_killed_worker_is_not_reported_as_a_pass(project, front):
    began = project.folder / "began"
    write(project, f'\nif [ "$STALL" ]; then touch {began}; sleep 999; fi')
    write(project, "\ntrue", name="other.md")
    run(project, STALL="")
    state = project.folder / "state"
    flags = ["--execdocs", "docs", "--execdocs-live", "--execdocs-results=docs/results", "-n2"]
    command = [BIN / front, *(flags if front == "pytest" else [*LIVE, "-j2"])]
    env = {"STALL": "1", "EXECDOCS_STATE": str(state)}
    with subprocess.Popen(command, cwd=project.folder, env=os.environ | env) as process:
        wait_for(began.exists)
        wait_for(lambda: sum(r.conclusive for r in load_records(project.docs / "results")[0]) == 3)
        (note,) = state.glob("runs-*/[0-9]*")
        os.kill(int(note.stem), signal.SIGKILL)
        assert process.wait(120)
    project.execdocs("doctor", "--clear", env=env | {"PATH": str(state)})
    report = project.execdocs("report", "docs/results")
    assert report.returncode == 1
    assert "\n1 passed" in report.stdout


def test_a_changed_download_is_due_again(project):
    project.write("start.sh", "true\n")
    project.write("guide.md", "# Guide\n\n{download}`start.sh`\n\n```shell\ntrue\n```\n")
    run(project)
    assert due(project) == []
    project.write("start.sh", "false\n")
    assert due(project) == ["guide"]


def test_a_pass_that_left_out_an_optional_step_is_not_stamped_as_whole(project):
    write(project, "\ntrue", ":optional:\n:requires: gpus=999\n\ntrue")
    run(project)
    assert "Verified on" not in page(project)
    assert due(project) == ["guide"]


def test_a_torn_record_and_a_future_one_are_named_in_a_quiet_build(project):
    write(project, '\ntest -z "$BREAK"')
    run(project, BREAK="")
    (path,) = (project.docs / "results").glob("*.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"started": "2999-01-01T00:00:00Z"}))
    path.with_name("torn.json").write_text('{"format": 1')
    run(project, 1, BREAK="1")
    result = project.build()
    assert result.returncode == 0
    assert "torn.json:1: torn-record" in result.stdout + result.stderr
    assert f"{path.name}: future-record" in result.stdout + result.stderr
    assert "Failed on" in (project.folder / "html/guide.html").read_text()
    assert due(project) == ["guide"]


def test_two_steps_that_write_one_report_have_a_baseline_each(project):
    measure = ":metrics: r.csv\n:higher: rate\n\nprintf 'rate\\n%s\\n' ${} >r.csv"
    write(project, measure.format("FIRST"), measure.format("SECOND"))
    run(project, FIRST="200", SECOND="100")
    run(project, FIRST="200", SECOND="100")
    assert "is 110 (-45.0%) against 200" in run(project, 1, FIRST="110", SECOND="100")
    accept = ("accept", "docs", "guide", "--results", "docs/results", "--reason", "intended")
    assert project.execdocs(*accept).returncode == 0
    assert "is 50 (-50.0%) against 100" in run(project, 1, FIRST="110", SECOND="50")
    write(project, *map(measure.format, ("NEW", "FIRST", "SECOND")))
    assert "is 90 (-18.2%) against 110" in run(project, 1, NEW="1", FIRST="90", SECOND="100")
