"""The GPU workflow's own `run:` commands, played on a harmless project with a local remote."""

import json
import os
import shutil
import subprocess
from itertools import count

import pytest
import yaml

from sphinxext.execdocs.syntax.docker import ENGINES
from tests.support import BIN, ROOT, Project, tool

JOBS = {
    name: job
    for file in ("gpu.yml", "gpu-stage.yml", "docs.yml")
    for name, job in yaml.safe_load((ROOT / ".github/workflows" / file).read_text())["jobs"].items()
}
DATA = "sizes:\n  - {id: small, name: Small, n: 1}\n  - {id: large, name: Large, n: %d}\n"
GUIDE = """
Guide
=====

%s

.. catalog:: data.yaml

.. variants:: size in sizes

.. code-block:: shell

   test {{ size.n }} -lt 10
"""


def shell(script, folder, **env):
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    identity = {
        f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
    }
    env = os.environ | identity | env
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def step(job, name):
    return next(each for each in JOBS[job]["steps"] if each.get("name", "").startswith(name))


def play(job, name, folder, status=0, **env):
    """GitHub would fill in the step's variables. Those not given here are empty."""
    found = step(job, name)
    declared = dict.fromkeys(found.get("env", ()), "")
    assert {name for name in env if not name.startswith("GITHUB_")} <= set(declared)
    result = shell(found["run"], folder, **declared | env)
    assert result.returncode == status, result.stdout + result.stderr


class Repository:
    def __init__(self, folder):
        self.folder, self.numbers = folder, count()
        self.project = Project(folder / "origin")
        self.project.configure('execdocs_results = "results"')
        self.project.write("data.yaml", DATA % 2)
        shutil.copytree(ROOT / ".github", self.project.folder / ".github")
        (self.project.folder / ".venv").symlink_to(BIN.parent)
        shell("git init", self.project.folder).check_returncode()
        self.commit("guide.rst", GUIDE % "Prose.")

    def commit(self, name, text):
        self.project.write(name, text)
        shell("git add . && git commit -m Edit", self.project.folder).check_returncode()

    def checkout(self):
        name = f"job-{next(self.numbers)}"
        shell(f"git clone origin {name}", self.folder).check_returncode()
        return self.folder / name

    def plan(self):
        work = self.checkout()
        play("plan", "Fetch", work)
        play("plan", "List", work, RUNNERS="1,8", EVENT="schedule", GITHUB_OUTPUT="output")
        outputs = dict(line.split("=", 1) for line in (work / "output").read_text().splitlines())
        assert outputs.keys() == {"small", "large"}
        return [job for text in outputs.values() if text for job in json.loads(text)["include"]]

    def run(self, jobs, status=0):
        """Each job, then the two that merge their artifacts. Gives the summary."""
        merged = self.checkout()
        (merged / "results").mkdir()
        for job in jobs:
            work = self.checkout()
            play("run", "Check", work, GPUS=str(job["gpus"]))
            play("run", "Fetch", work)
            play("run", "Run", work, status, SCENARIOS=json.dumps(job["scenarios"], indent=2))
            records, logs = (s["with"]["path"].split() for s in JOBS["run"]["steps"][-2:])
            assert all(list(work.glob(pattern)) for pattern in records + logs)
            for path in work.glob(*records):
                shutil.copy(path, merged / "results")
        play("keep", "Publish", merged)
        play("keep", "Publish", merged)  # as when the job is run again
        play("summary", "Report", merged, status, GITHUB_STEP_SUMMARY="summary")
        return (merged / "summary").read_text()

    def page(self):
        work = self.checkout()
        play("site", "Fetch", work)
        shell(".venv/bin/sphinx-build -W docs html", work).check_returncode()
        return (work / "html/guide.html").read_text()


@pytest.fixture
def no_engine(tmp_path, monkeypatch):
    """Keeps `doctor` from asking this host's own container engines."""
    (tmp_path / "bin").mkdir()
    for name in ENGINES:
        (tmp_path / "bin" / name).symlink_to(tool("false"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)


@pytest.mark.usefixtures("no_engine")
def test_from_plan_to_stamped_page_and_round_again(tmp_path):
    repository = Repository(tmp_path)
    jobs = repository.plan()
    assert sorted(job["scenarios"] for job in jobs) == [["guide[large]"], ["guide[small]"]]
    assert "2 passed, 0 failed" in repository.run(jobs)

    repository.commit("guide.rst", GUIDE % "Other prose,\non more lines.")
    assert repository.plan() == []

    repository.commit("data.yaml", DATA % 20)
    jobs = repository.plan()
    assert [job["scenarios"] for job in jobs] == [["guide[large]"]]
    assert "0 passed, 1 failed" in repository.run(jobs, status=1)
    page = repository.page()
    assert (page.count("Verified on"), page.count("Failed on")) == (1, 1)

    history = shell("git log --format= --name-only execdocs-records", repository.project.folder)
    assert len(history.stdout.split()) == 4  # two passes, a failure and its retry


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
    play("required", "Decide", tmp_path, status, RESULTS=results, DUE=due, TRUSTED=trusted)


def test_a_remote_that_cannot_be_read_is_not_taken_for_no_records(tmp_path):
    script = f"git init && git remote add origin absent && '{ROOT}/.github/records.sh' fetch out"
    assert shell(script, tmp_path).returncode
