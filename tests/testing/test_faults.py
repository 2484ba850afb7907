"""Signals, full disks and floods of output, against the real pytest process."""

import json
import os
import signal
import subprocess
import sys

import pytest

from sphinxext.execdocs.results import store
from tests.engine import IMAGE
from tests.scenarios import is_running, outcomes, run_live, step, unique_sleep, wait_for
from tests.support import BIN, ROOT


@pytest.fixture
def long_run(project, engine, tmp_path, monkeypatch):
    """Starts a scenario with a container and a stray process, and returns once it is busy."""
    monkeypatch.setenv("EXECDOCS_STATE", str(tmp_path / "state"))
    (tmp_path / "tmp").mkdir()
    started = []

    def start(name, *arguments):
        sleep = unique_sleep()
        project.write(
            f"{name}.md",
            f"""
            # Long
            ```shell
            docker run -d --name {name} {IMAGE} sleep 999
            setsid {sleep} &
            {sleep}1
            ```
            ```{{exec-block}} shell
            :cleanup:

            sleep 0.2; touch {tmp_path}/cleaned
            ```
            """,
        )
        command = ["--execdocs", f"docs/{name}.md", "--execdocs-live", "--execdocs-grace=1"]
        process = subprocess.Popen(
            [BIN / "pytest", *command, "--execdocs-results=results", *arguments],
            cwd=tmp_path,
            env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        started.append(process)
        wait_for(lambda: is_running(sleep + "1"))
        return process, sleep

    yield start
    for process in started:
        process.terminate()
        process.communicate()


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)],
    ids=["ctrl-c", "term"],
)
def test_a_signal_cleans_up_and_records(long_run, engine, tmp_path, workers, send, number):
    process, sleep = long_run("guide", workers)
    send(process.pid, number)
    assert process.wait(100) == pytest.ExitCode.INTERRUPTED
    assert (tmp_path / "cleaned").exists()
    assert not is_running(sleep)
    assert engine.containers() == []
    assert list((tmp_path / "tmp").glob("execdocs-*")) == []
    [record] = [json.loads(path.read_text()) for path in tmp_path.glob("results/*.json")]
    assert [step["outcome"] for step in record["steps"]] == ["interrupted", "passed"]


def test_the_next_run_clears_a_killed_one_and_only_that(long_run, engine, tmp_path):
    _, living = long_run("living")
    process, dead = long_run("dead")
    process.kill()
    process.wait()
    assert is_running(dead)
    heard = []
    run_live("true", grace=1, announce=heard.append)
    assert len(heard) == 1
    assert (is_running(dead), is_running(dead + "1"), is_running(living)) == (False, False, True)
    assert [name.split("-")[0] for name in engine.containers()] == ["living"]
    assert len(list((tmp_path / "tmp").glob("execdocs-*"))) == 1


def test_a_full_disk_stops_the_step_and_says_so(tmp_path, monkeypatch):
    (tmp_path / "full.log").symlink_to("/dev/full")
    monkeypatch.setattr(store, "log_path", lambda *_: tmp_path / "full.log")
    result = run_live("sleep 999", step("true", cleanup=True), results=tmp_path)
    assert outcomes(result) == ["failed", "passed"]
    assert "full.log: No space left on device" in result.report


def test_a_gigabyte_of_output_takes_little_memory():
    program = """
import resource
from tests.scenarios import console, run_live
def peak(size):
    flood = f"$ yes $(seq -s, 99) | head -c {size}; echo; echo end\\n1,2...\\nend"
    assert run_live(console(flood, timeout=500), announce=len).record.outcome == "passed"
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(-peak(1000) + peak(10**9))
"""
    env = os.environ | {"SOME_TOKEN": "not-in-the-output"}
    grown_kib = int(subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=env))
    assert grown_kib < 50_000
