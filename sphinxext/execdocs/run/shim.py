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
from pathlib import Path
from typing import Any

from ..syntax.docker import ENGINES, parse_launch, split_verb
from .frames import ENTERING, frame
from .isolation import Isolation


def main() -> None:
    control, program, *arguments = sys.argv[1:]
    settings = json.loads(Path(control, "shim.json").read_text())
    folders = [folder for folder in os.get_exec_path() if folder != f"{control}/bin"]
    command = [program, *arguments]
    engine_at = _engine_position(command)
    if engine_at is not None:
        # `docker` may itself be a script that calls `podman`.
        os.environ["PATH"] = os.pathsep.join(folders)
        command = _prepare(
            command[: engine_at + 1], command[engine_at + 1 :], Path(control), settings
        )
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(_locate(program, folders) or settings["programs"][Path(program).name], command)


def _locate(program: str, folders: list[str]) -> Path | None:
    paths = (Path(folder, program) for folder in folders)
    return next((path for path in paths if path.is_file() and os.access(path, os.X_OK)), None)


def _engine_position(command: list[str]) -> int | None:
    for index, word in enumerate(command):
        name = Path(word).name
        if name in ENGINES:
            return index
        if not (name == "sudo" or word.startswith("-") or "=" in word):
            break
    return None


def _prepare(
    prefix: list[str], arguments: list[str], control: Path, settings: dict[str, Any]
) -> list[str]:
    before, verb, rest = split_verb(arguments)
    engine = [*prefix, *(word for word in before if word != "container")]
    if len(prefix) == 1:
        engine[0] = str(_locate(prefix[0], os.get_exec_path()) or settings["programs"][prefix[0]])
    enters = _opens_shell(verb, rest) and os.path.samestat(os.fstat(0), Path(os.devnull).stat())
    container = None
    if settings["live"]:
        isolation = Isolation(settings["run"], settings["render_nodes"], control)
        rest, container = isolation.rewrite(engine, verb, rest)
    if enters:
        entry = json.dumps([engine, container] if container else None)
        _hand_over(control, frame(settings["key"], ENTERING, entry))
    return [*prefix, *before, verb, *rest] if verb else [*prefix, *before]


def _opens_shell(verb: str, rest: list[str]) -> bool:
    if verb == "start":
        return bool({"-i", "-ai", "-ia", "--interactive"} & set(rest))
    return verb == "attach" or (verb in {"run", "exec"} and parse_launch(rest).opens_shell())


def _hand_over(control: Path, announcement: bytes) -> None:
    output = os.open(control / "out", os.O_WRONLY)
    os.write(output, announcement)
    os.dup2(os.open(control / "in", os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
