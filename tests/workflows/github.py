"""As much of GitHub as it takes to play the workflows' own `run:` commands on this machine."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import yaml

from tests.support import BIN, ROOT, Project

JOBS = {
    name: job
    for file in ("gpu.yml", "gpu-stage.yml", "docs.yml", "accept.yml")
    for name, job in yaml.safe_load((ROOT / ".github/workflows" / file).read_text())["jobs"].items()
}
IDENTITY = {
    f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
}


def start(script, folder, **env):
    """Its output is in `.output`: what a killed step leaves behind would hold a pipe open."""
    output = tempfile.TemporaryFile("w+")  # noqa: SIM115 (closed by `finish`)
    process = subprocess.Popen(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | IDENTITY | env,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.STDOUT,
    )
    process.output = output
    return process


def finish(process, status=0):
    """Gives its output. A status of None stands for any but 0."""
    process.wait(600)
    with process.output as output:
        output.seek(0)
        said = output.read()
    assert process.returncode if status is None else process.returncode == status, said
    return said


def start_step(job, name, folder, **env):
    """GitHub would fill in the step's variables. Those not given here are empty."""
    step = next(each for each in JOBS[job]["steps"] if each.get("name", "").startswith(name))
    declared = dict.fromkeys(step.get("env", ()), "")
    assert {name for name in env if not name.startswith(("GITHUB_", "RUNNER_"))} <= set(declared)
    return start(step["run"], folder, **declared | env)


def play(job, name, folder, status=0, **env):
    return finish(start_step(job, name, folder, **env), status)


def cancel(process):
    """On GitHub's schedule."""
    for number, seconds in ((signal.SIGINT, 7.5), (signal.SIGTERM, 2.5)):
        process.send_signal(number)
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
            return
    process.kill()


def mark(records, *, simulated):
    """A simulated run earns no stamp. So, off the runner, this test's records pass for real."""
    for path in records:
        record = json.loads(path.read_text())
        record["host"]["simulated"] = simulated
        path.write_text(json.dumps(record))


class Repository:
    """A project with the real `.github`, a hosted machine and one self-hosted runner."""

    def __init__(self, folder):
        self.folder = folder
        self.project = Project(folder / "origin")
        self.project.configure('execdocs_results = "results"')
        shutil.copytree(ROOT / ".github", self.project.folder / ".github")
        (self.project.folder / ".venv").symlink_to(BIN.parent)
        self.git("init --initial-branch main")
        self.artifacts = []

    def git(self, arguments):
        return finish(start(f"git {arguments}", self.project.folder))

    def commit(self, name, text):
        self.project.write(name, text)
        self.git("add . && git commit --message Edit")

    def checkout(self, machine):
        """As actions/checkout does it: into the machine's one workspace, which it cleans."""
        script = f"""[ -d {machine} ] || git clone origin {machine}
            cd {machine} && git fetch && git reset --hard origin/main && git clean -ffdx"""
        finish(start(script, self.folder))
        return self.folder / machine

    def plan(self, event="schedule", **settings):
        """Gives the jobs, the number deferred and the job's summary."""
        work, scratch = self.checkout("hosted"), Path(tempfile.mkdtemp(dir=self.folder))
        play("plan", "Fetch", work)
        env = {"RUNNERS": "8", "AT_ONCE": "1", "HOURS": "10", "RUNNER_TEMP": str(scratch)}
        env |= {"GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary"}
        play("plan", "List", work, EVENT=event, **env | settings)
        outputs = dict(line.split("=", 1) for line in (work / "output").read_text().splitlines())
        assert {*outputs, "trusted"} == JOBS["plan"]["outputs"].keys()
        stages = filter(None, (outputs["small"], outputs["large"]))
        jobs = [job for stage in stages for job in json.loads(stage)["include"]]
        return jobs, int(outputs["deferred"]), (work / "summary").read_text()

    def run(self, job, status=0, meanwhile=None, runner_survives=True):
        """One job of a stage. Gives the output of its steps."""
        work = self.checkout("runner")
        said = play("run", "Check", work, GPUS=str(job["gpus"]))
        play("run", "Fetch", work)
        mark(work.glob("results/**/*.json"), simulated=True)
        process = start_step("run", "Run", work, SCENARIOS=json.dumps(job["scenarios"], indent=2))
        try:
            if meanwhile:
                meanwhile(process)
            said += finish(process, status)
        finally:
            process.kill()
        if runner_survives:
            said += play("run", "Clear up", work) if status != 0 else ""
            records, logs = (s["with"]["path"].split() for s in JOBS["run"]["steps"][-2:])
            assert list(work.glob(logs[0]))
            self.artifacts += [(path.name, path.read_text()) for path in work.glob(*records)]
        return said

    def download(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.artifacts:
            (folder / name).write_text(text)
        self.artifacts = []
        mark(folder.glob("*.json"), simulated=False)

    def conclude(self, status=0):
        """The two jobs that merge the artifacts. Gives the summary."""
        work = self.checkout("hosted")
        self.download(work / "results")
        play("keep", "Publish", work)
        play("keep", "Publish", work)  # as when the job is run again
        play("summary", "Report", work, status, GITHUB_STEP_SUMMARY="summary")
        return (work / "summary").read_text()

    def accept(self, scenario, reason):
        work = self.checkout("hosted")
        play("accept", "Fetch", work)
        self.download(work / "results/earlier/of-a-pull-request")
        play("accept", "Accept", work, SCENARIOS=scenario, REASON=reason, WHO="maintainer")
        play("accept", "Publish", work)

    def page(self):
        work = self.checkout("hosted")
        play("site", "Fetch", work)
        finish(start(".venv/bin/sphinx-build -W docs html", work))
        return (work / "html/guide.html").read_text()
