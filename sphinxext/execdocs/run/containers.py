"""The runner's own dealings with container engines."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .isolation import CONTAINER_LOG, LABEL

_ENGINE_TIMEOUT = 120


class Container(NamedTuple):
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


def signal_inside(engine: Sequence[str], container: str, *arguments: object) -> None:
    script = Path(__file__).with_name("signal.sh").read_text()
    _call(engine, "exec", container, "bash", "-c", script, "signal", *map(str, arguments))


def remove_containers(control: Path, run_id: str, grace: float) -> list[str]:
    """Stop and remove what carries this run's label. Returns what went wrong."""
    problems = []
    for engine in {container.engine for container in made(control)}:
        listing = ("ps", "--all", "--quiet", f"--filter=label={LABEL}={run_id}")
        found = _call(engine, *listing)
        if found:
            _call(engine, "stop", "-t", str(round(grace)), *found.split())
            _call(engine, "rm", "--force", "--volumes", *found.split())
            if left := _call(engine, *listing):
                problems.append(f"could not remove container {', '.join(left.split())}")
    return problems


def is_running(container: Container) -> bool:
    state = _call(container.engine, "inspect", "--format={{.State.Running}}", container.name)
    return state == "true"


def last_words(container: Container) -> str:
    return _call(container.engine, "logs", "--tail=25", container.name, stderr=subprocess.STDOUT)


def empty_as_root(control: Path, folder: Path) -> None:
    """What a container's root wrote to a mounted folder, only a container may remove."""
    for engine, image in {each.engine: each.image for each in made(control)}.items():
        options = ("--rm", "--pull=never", "--network=none", "--user=0", "--entrypoint=sh")
        script = "cd /leftovers && rm -rf -- * .[!.]* ..?*"
        _call(engine, "run", *options, f"--volume={folder}:/leftovers", image, "-c", script)


def _call(engine: Sequence[str], *arguments: str, stderr: int = subprocess.DEVNULL) -> str:
    try:
        # In a session of its own, a second Ctrl-C does not cut a removal short.
        return (
            subprocess.run(
                [*engine, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=stderr,
                timeout=_ENGINE_TIMEOUT,
                start_new_session=True,
            )
            .stdout.decode(errors="replace")
            .strip()
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
