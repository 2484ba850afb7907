"""Stands in front of `docker`, `podman` and `sudo` in a scenario's shell.

It sees a command after every alias and variable has been expanded. Where the reader would get a
prompt in a container, it gives that shell to the runner, on a channel of its own: a step meant for
a container has no way to reach the host's shell. In a live run it also keeps the scenario's
containers apart from everyone else's.
"""

import json
import os
import signal
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..syntax.docker import ENGINES, parse_launch, split_verb
from .frames import ENTERING, frame
from .isolation import Isolation
from .processes import unmark

SETTINGS_VARIABLE = "EXECDOCS_SHIM"
FOLDER_PREFIX = "execdocs-shims-"
_FRAMES = 253
_SUDO_VALUES = {"-u", "--user", "-g", "--group"}


def main() -> None:
    fallback, *arguments = sys.argv[1:]
    folders = os.pathsep.join(real_folders(os.environ.get("PATH", os.defpath)))
    command = [_locate(Path(fallback).name, folders) or fallback, *arguments]
    engine_at = _engine_position(command)
    if engine_at is not None and SETTINGS_VARIABLE in os.environ:
        settings = json.loads(os.environ.pop(SETTINGS_VARIABLE))
        os.environ["PATH"] = folders
        command = _prepare(command[: engine_at + 1], command[engine_at + 1 :], settings)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(command[0], command)


def real_folders(path: str) -> list[str]:
    return [folder for folder in path.split(os.pathsep) if FOLDER_PREFIX not in folder]


def _locate(program: str, folders: str) -> str | None:
    paths = (Path(folder, program).absolute() for folder in folders.split(os.pathsep))
    return next((str(path) for path in paths if path.is_file() and os.access(path, os.X_OK)), None)


def _engine_position(command: list[str]) -> int | None:
    for index, (before, word) in enumerate(pairwise(["", *command])):
        name = Path(word).name
        if name in ENGINES:
            return index
        if not (
            name in {"sudo", "env"} or word[:1] == "-" or "=" in word or before in _SUDO_VALUES
        ):
            break
    return None


def _prepare(prefix: list[str], arguments: list[str], settings: dict[str, Any]) -> list[str]:
    before, verb, rest = split_verb(arguments)
    engine = [*prefix, *(word for word in before if word != "container")]
    control = Path(settings["control"])
    control.mkdir(exist_ok=True)
    enters, container = _opens_shell(verb, rest) and _is_typed_by_the_reader(), None
    if settings["live"]:
        isolation = Isolation(settings["run"], settings["render_nodes"], control)
        rest, container = isolation.rewrite(engine, verb, rest)
        unmark()  # podman leaves daemons that other runs rely on
    if enters:
        pipes = control / f"pipes-{os.urandom(4).hex()}"
        _hand_over(
            pipes, frame(settings["key"], ENTERING, json.dumps([str(pipes), engine, container]))
        )
    return [*prefix, *before, verb, *rest] if verb else [*prefix, *before]


def _opens_shell(verb: str, rest: list[str]) -> bool:
    if verb == "start":
        return bool({"-i", "-ai", "-ia", "--interactive"} & set(rest))
    return verb == "attach" or (verb in {"run", "exec"} and parse_launch(rest).opens_shell())


def _is_typed_by_the_reader() -> bool:
    """A step's commands get /dev/null where a reader's would get the terminal."""
    try:
        os.fstat(_FRAMES)
        return os.path.samestat(os.fstat(0), Path(os.devnull).stat())
    except OSError:
        return False


def _hand_over(pipes: Path, announcement: bytes) -> None:
    pipes.mkdir()
    os.mkfifo(pipes / "in")
    os.mkfifo(pipes / "out")
    os.write(_FRAMES, announcement)
    os.dup2(os.open(pipes / "in", os.O_RDONLY), 0)
    os.dup2(os.open(pipes / "out", os.O_WRONLY), 1)
    os.dup2(1, 2)
