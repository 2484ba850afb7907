"""Live runs of harmless pages on a runner that others use too."""

import os
import subprocess

import pytest

from tests.engine import IMAGE
from tests.scenarios import is_running, unique_sleep, wait_for
from tests.support import BIN, tool

LIVE = ("run", "docs", "--live", "--grace=1")


def write(project, code, requires="gpus=1", name="guide.md"):
    project.write(
        name, f"# Guide\n\n```{{exec-block}} shell\n:requires: {requires}\n\n{code}\n```\n"
    )


def program(folder, name, text):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{text}\n")
    (folder / name).chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def calls(tmp_path):
    """A `docker` that only notes its arguments: the variables to run with, and the notes."""
    notes = tmp_path / "calls"
    notes.touch()
    return program(tmp_path / "bin", "docker", f'echo "$*" >> {notes}'), notes


def test_a_launch_is_held_to_the_lease_or_refused(project, simulate, calls, monkeypatch):
    simulate()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "6,7")
    env, notes = calls
    options = [
        "--privileged",
        "-v /dev/dri:/dev/dri",
        "--device amd.com/gpu=all",
        "--gpus all",
        "-e AMD_VISIBLE_DEVICES=all",
        "--device /dev/dri/renderD128",
    ]
    write(project, "\n".join(f"docker run {option} image true" for option in options))
    result = project.execdocs(*LIVE, env=env)
    assert result.returncode == 1
    assert "write `--device /dev/dri`" in result.stdout + result.stderr
    launches = [line for line in notes.read_text().splitlines() if line.endswith("image true")]
    assert len(launches) == len(options) - 1
    for launch in launches:
        assert "/dev/dri/renderD176" in launch
        assert not any(word in launch for word in ("privileged", "=all", "dri:", "renderD128"))


@pytest.mark.parametrize("what", ["system prune -af", "image prune -af", "builder prune -f"])
def test_a_prune_is_refused_or_kept_to_the_runs_own(project, calls, what):
    env, notes = calls
    write(project, f"docker {what}", "command=docker")
    said = project.execdocs(*LIVE, env=env).stdout
    prunes = [line for line in notes.read_text().splitlines() if "prune" in line]
    assert prunes or "would remove what others on this host use" in said
    assert all("label=execdocs.run=" in line for line in prunes)


@pytest.mark.parametrize("start", ["sudo bash start.sh", 'PATH="$BARE_PATH" bash start.sh'])
def test_a_container_that_slips_past_the_wrapper_is_removed_or_named(
    project, engine, tmp_path, start
):
    # As the real one does, this `sudo` sets a PATH of its own. It grants nothing.
    env = program(tmp_path / "bin", "sudo", 'PATH="$BARE_PATH" exec "$@"')
    script = f"echo 'docker run -d --name stray {IMAGE} sleep 999' > start.sh"
    write(project, f"{script}\n{start}", "command=docker")
    engine("run", "--detach", "--name=neighbour", IMAGE, "sleep", "999")
    try:
        result = project.execdocs(
            *LIVE, "--allow=root", env=env | {"BARE_PATH": os.environ["PATH"]}
        )
        said, left = result.stdout + result.stderr, set(engine.containers())
        assert result.returncode == 0, said
        assert "neighbour" in left
        assert "neighbour" not in said  # though it was made just before the run
        assert left == {"neighbour"} or "stray" in said
    finally:
        # The run has stopped the stray's processes, and podman takes a moment to see that.
        remove = ["podman", "rm", "--all", "--force", "--time=0"]
        wait_for(lambda: subprocess.run(remove, capture_output=True).returncode == 0)


def test_a_waiting_run_clears_a_killed_runs_container_before_it_starts(project, simulate, engine):
    simulate(1)
    server = unique_sleep()
    write(project, f"docker run -d {IMAGE} {server}\nsleep 999", name="first.md")
    # By its full path, the engine shows every container and not just the scenario's.
    write(project, f'test -z "$({tool("podman")} ps --quiet)"', name="second.md")

    def start(name):
        command = [BIN / "execdocs", "run", project.docs / name, "--live", "--grace=1"]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL)

    with start("first.md") as first:
        try:
            wait_for(lambda: is_running(server))
            second = start("second.md")
            wait_for(lambda: any((project.folder / "state").glob(f"*-{second.pid}.ticket")))
        finally:
            first.kill()
    assert second.wait(120) == 0
    assert engine.containers() == []
