"""The runner's own dealings with container engines."""

import json
import re
import signal
import subprocess
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from .. import processes
from .isolation import CONTAINER_LOG, LABEL

_ENGINE_TIMEOUT = 120


class Container(NamedTuple):
    """One that a run asked for. `engine` is the command that reaches its engine."""

    engine: tuple[str, ...]
    name: str
    image: str


def made(control: Path) -> list[Container]:
    """What the run has asked an engine to create, oldest first."""
    try:
        entries = map(json.loads, (control / CONTAINER_LOG).read_text().splitlines())
        return [Container(tuple(engine), name, image) for engine, name, image in entries]
    except (OSError, ValueError):
        return []


def remove_containers(control: Path, run_id: str, grace: float) -> list[str]:
    """Stop and remove what carries this run's label. Returns what went wrong."""
    problems, containers = [], made(control)
    for engine in {container.engine for container in containers}:
        listing = ("ps", "--all", "--quiet", f"--filter=label={LABEL}={run_id}")
        found = _call(engine, *listing)
        if found:
            _call(engine, "stop", "-t", str(round(grace)), *found.split())
            _call(engine, "rm", "--force", "--volumes", *found.split())
            if left := _call(engine, *listing):
                problems.append(f"could not remove container {', '.join(left.split())}")
    if containers:
        processes.send(_lost({container.name for container in containers}), signal.SIGKILL)
    return problems


def _lost(names: set[str]) -> list[processes.Process]:
    """What is left of containers whose podman died in mid-start, and so never noted their process.

    Each is below a conmon that bears the container's name, which holds the run's id.
    """
    every = processes.running()
    monitors = {
        process.pid
        for process in every
        if (words := process.words) and words[0].endswith("conmon") and names.intersection(words)
    }
    return [each for each in every if each.parent in monitors and "cleanup" not in each.words]


def unlabelled_since(engine: str, moment: float) -> list[str]:
    """The names of containers made since then that no run has claimed."""
    ids = _call([engine], "ps", "--all", "--quiet").split()
    try:
        found = json.loads(_call([engine], "container", "inspect", *ids)) if ids else []
        return [
            each["Name"].lstrip("/")
            for each in found
            if _seconds(each["Created"]) >= moment
            if LABEL not in (each["Config"]["Labels"] or {})
        ]
    except (ValueError, LookupError, TypeError):
        return []


def _seconds(created: str) -> float:
    """Python 3.10 reads neither the nanoseconds that engines give nor a `Z`."""
    fraction = "".join(re.findall(r"\.\d+", created))
    whole = datetime.fromisoformat(created.replace(fraction, "").replace("Z", "+00:00"))
    return whole.timestamp() + float(fraction or 0)


def empty_as_root(control: Path, folder: Path) -> None:
    """What a container's root wrote to a mounted folder, only a container may remove."""
    for engine, image in {each.engine: each.image for each in made(control)}.items():
        options = ("--rm", "--pull=never", "--network=none", "--user=0", "--entrypoint=sh")
        script = "cd /leftovers && rm -rf -- * .[!.]* ..?*"
        _call(engine, "run", *options, f"--volume={folder}:/leftovers", image, "-c", script)


def _call(engine: Sequence[str], *arguments: str) -> str:
    try:
        # In a session of its own, a second Ctrl-C does not cut a removal short.
        return (
            subprocess.run(
                [*engine, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                timeout=_ENGINE_TIMEOUT,
                start_new_session=True,
            )
            .stdout.decode(errors="replace")
            .strip()
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
