"""Remove a run's containers, and the files that they left to root."""

import signal
from pathlib import Path

from .. import processes
from .engine import LABEL, Engine, noted_labels

_SYSTEM_FOLDERS = ("/bin", "/lib", "/lib64", "/usr")
_EMPTY_TAR = "\0" * 10240
# The container is given every mount below the folder, and would empty those too.
_REMOVE_WORK = "grep -q ' /leftovers/' /proc/self/mountinfo; [ $? = 1 ] && rm -rf /leftovers/work"


def remove_containers(control: Path, run_id: str, grace: float) -> list[str]:
    """Stop and remove what carries one of the run's labels. Returns what is left."""
    left, labels = [], noted_labels(control)
    for engine, label in labels:
        if found := engine.containers(label):
            engine.call("stop", "-t", str(round(grace)), *found)
            if engine.call("rm", "--force", "--volumes", *found).returncode:
                left += engine.containers(label)
        if not label.startswith(LABEL):  # a Compose project, which no later run can use again
            for kind in ("network", "volume", "image"):
                if made := engine.ask(kind, "ls", "--quiet", f"--filter=label={label}").split():
                    engine.call(kind, "rm", *made)
    if labels:
        processes.send(_lost(run_id), signal.SIGKILL)
    return [f"could not remove container {id[:12]}" for id in left]


def remove_machine(control: Path, run_id: str) -> list[str]:
    """Remove the container of an `--image` run. Returns what could not be removed."""
    for engine, _ in noted_labels(control):
        if engine.call("rm", "--force", "--volumes", f"execdocs-{run_id}").returncode:
            return remove_containers(control, run_id, 0)
    return []


def _lost(run_id: str) -> list[processes.Process]:
    """What is left of containers whose podman died in mid-start, and so never noted their process.

    Each is below a conmon that bears the container's name, which ends with the run's id.
    """
    every = processes.running()
    monitors = {
        process.pid
        for process in every
        if (words := process.words) and words[0].endswith("conmon")
        if any(word.endswith(f"-{run_id}") for word in words)
    }
    return [each for each in every if each.parent in monitors and "cleanup" not in each.words]


def unclaimed(engines: list[Engine]) -> set[str]:
    """The names of the containers that belong to no run."""
    names: set[str] = set()
    for engine in engines:
        listing = engine.ask("ps", "--all", "--format={{.Names}} {{.Labels}}").splitlines()
        names.update(line.split()[0] for line in listing if LABEL not in line)
    return names


def remove_work_as_root(control: Path, folder: Path) -> None:
    """Remove `work` from within a container, since a container's root wrote to it.

    The page may have removed its image, so this one is empty, and borrows the host's programs.
    """
    options = ["--rm", "--network=none", "--security-opt=label=disable"]
    options += [f"--volume={path}:{path}:ro" for path in _SYSTEM_FOLDERS if Path(path).exists()]
    options += [f"--volume={folder}:/leftovers", "--env=PATH=/usr/bin:/bin"]
    image = f"localhost/{folder.name}"
    for engine in {engine for engine, _ in noted_labels(control)}:
        if not engine.call("import", "-", image, stdin=_EMPTY_TAR).returncode:
            engine.call("run", *options, image, "/bin/sh", "-c", _REMOVE_WORK)
            engine.call("rmi", image)
