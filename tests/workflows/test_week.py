"""A week of the workflows on a simulated 8-GPU node, with real containers. No figure is real."""

import time
from contextlib import contextmanager
from threading import Event, Thread

import pytest

from tests.engine import IMAGE
from tests.scenarios import is_running, unique_sleep, wait_for
from tests.topology import Topology
from tests.workflows.github import Repository, cancel, play

DATA = """
sizes:
  - {id: small, name: Small, gpus: 1, rate: %d}
  - {id: medium, name: Medium, gpus: 1, rate: 50}
  - {id: large, name: Large, gpus: 8, rate: 10}
"""
GUIDE = """
Guide
=====

.. scenario-status::

.. catalog:: data.yaml

.. variants:: size in sizes

.. exec-block:: shell
   :requires: gpus={{ size.gpus }}, vram=192G

   if [ -e "$STALL" ]; then docker run --rm %s sh -c "trap '' INT TERM; $SERVER; :"; fi

.. exec-block:: shell
   :metrics: report.json
   :higher: rate
   :equals: failed=0

   echo '{"rate": {{ size.rate }}, "failed": 0}' > report.json
"""
GATED = ".. exec-block:: shell\n   :requires: env=HF_TOKEN\n\n   true\n"


@contextmanager
def holding_memory(topology, command):
    """For as long as the command runs, it has most of a GPU's memory."""
    done = Event()

    def follow():
        while not done.wait(0.2):
            topology.use(0, 0.9 * is_running(command))

    (thread := Thread(target=follow)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def ids(jobs):
    return sorted(id for job in jobs for id in job["scenarios"])


@pytest.mark.long
def test_a_week(tmp_path, engine, monkeypatch):
    node, server, stall = Topology(tmp_path / "sys"), unique_sleep(), tmp_path / "stall"
    state, scratch = tmp_path / "state", tmp_path / "tmp"
    scratch.mkdir()
    settings = {"EXECDOCS_STATE": state, "TMPDIR": scratch, "SERVER": server, "STALL": stall}
    for name, value in (node.env | settings).items():
        monkeypatch.setenv(name, str(value))
    github = Repository(tmp_path)
    github.project.write("data.yaml", DATA % 100)
    github.project.write("gated.rst", GATED)
    github.commit("guide.rst", GUIDE % IMAGE)

    def plan(**settings):
        return github.plan(NO_TOKEN="true", **settings)

    def once_serving(action):
        def meanwhile(process):
            wait_for(lambda: is_running(server) or process.poll() is not None)
            time.sleep(0.5)
            action(process)

        return meanwhile

    # Monday: there are no records, and the night is too short for everything.
    (job,), deferred, summary = plan(HOURS="0.4")
    assert (ids([job]), deferred) == (["guide[medium]", "guide[small]"], 1)
    assert "left out: gated: needs the environment variable HF_TOKEN" in summary
    assert "Still due: 1 scenario, 1.3 GPU hours" in summary
    github.run(job)
    assert "2 passed, 0 failed" in github.conclude()

    with holding_memory(node, server):
        # Tuesday: the rest is cancelled, in a container that ignores signals.
        stall.touch()
        (job,), deferred, _ = plan()
        assert (ids([job]), job["gpus"], deferred) == (["guide[large]"], 8, 0)
        github.run(job, None, once_serving(cancel))
        assert engine.containers() == []
        assert "0 passed, 0 failed, 0 skipped, 1 interrupted" in github.conclude(status=1)

        # Wednesday: the runner itself dies, and the container keeps its GPU.
        github.run(job, None, once_serving(lambda process: process.kill()), runner_survives=False)
        assert is_running(server)

        # Thursday: the next job clears that up, and passes.
        stall.unlink()
        assert plan()[0][0]["scenarios"] == job["scenarios"]
        assert "Removed what the killed run" in github.run(job)
        assert "1 passed, 0 failed" in github.conclude()

    # Friday: a change makes one size slower. It alone runs, and fails, with its retry.
    github.commit("data.yaml", DATA % 70)
    (job,), _, _ = plan()
    assert ids([job]) == ["guide[small]"]
    assert "::error file=docs/guide.rst" in github.run(job, status=1)
    assert "is 70 (-30.0%) against 100" in github.conclude(status=1)
    assert "2 of 4 verified, 1 failed" in github.page()

    # Saturday: a maintainer accepts that. Only the pass that follows verifies it.
    github.accept("guide[small]", "The faster kernel gave wrong answers")
    (job,), _, _ = plan()
    github.run(job)
    assert "1 passed, 0 failed" in github.conclude()

    # Sunday: new prose makes nothing due, and nothing is left behind.
    github.commit("guide.rst", GUIDE.replace("=====", "=====\n\nProse.") % IMAGE)
    assert plan()[:2] == ([], 0)
    assert "3 of 4 verified, 0 failed" in github.page()  # all but the one that needs a token
    assert (engine.containers(), is_running(server)) == ([], False)
    assert list(scratch.glob("execdocs-*")) == list(state.glob("runs-*/[0-9]*")) == []
    kept = github.git("log --format= --name-status execdocs-records").split()[::2]
    assert kept == ["A"] * 8  # four passes, the cancelled run, two failures and the acceptance


def test_a_pull_request_answers_only_for_what_it_changes(tmp_path):
    github = Repository(tmp_path)
    github.project.write("data.yaml", DATA % 100)
    github.commit("guide.rst", GUIDE % IMAGE)
    github.commit("data.yaml", DATA % 70)
    assert ids(github.plan("pull_request")[0]) == ["guide[small]"]
    assert len(ids(github.plan()[0])) == 3


@pytest.mark.parametrize(
    ("results", "due", "trusted", "status"),
    [
        ("success success success success", "true", "true", 0),
        ("success skipped skipped skipped", "false", "true", 0),
        ("success skipped skipped skipped", "false", "false", 0),
        ("success skipped skipped skipped", "true", "false", 1),
        ("success failure skipped success", "true", "true", 1),
        ("success success cancelled success", "true", "true", 1),
        ("failure skipped skipped skipped", "false", "", 1),
    ],
)
def test_the_required_check(tmp_path, results, due, trusted, status):
    env = {"RESULTS": results, "DUE": due, "TRUSTED": trusted, "DEFERRED": "0"}
    assert "::warning::" not in play("required", "Decide", tmp_path, status, **env)


def test_the_required_check_says_what_the_budget_left(tmp_path):
    env = {"RESULTS": "success", "DUE": "true", "TRUSTED": "true", "DEFERRED": "3"}
    assert "::warning::3 scenarios" in play("required", "Decide", tmp_path, **env)
