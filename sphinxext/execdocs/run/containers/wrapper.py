"""Stands in front of the engines and `sudo` in a live scenario's shell.

It sees a command after every alias and variable has been expanded. It keeps the scenario's
containers apart from everyone else's, and refuses `sudo` unless the run allows root.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, NoReturn

from ...hosts.share import LeaseError, Share
from ...syntax.commands import Command, read_command
from ...syntax.docker import ENGINES, read_engine_line
from ..processes import unmark
from .engine import Engine, IsolationError
from .isolation import Isolation

SETTINGS_VARIABLE = "EXECDOCS_WRAPPER"
FOLDER_PREFIX = "execdocs-wrappers-"
ROOT_WAS_ASKED = "root-was-asked"  # a file in the control folder
CLIENTS = (*ENGINES, "docker-compose")
_NOT_STARTED = 125  # as the engines have it
_ID_LENGTH = 64
# These print names, which the page must see as it gave them.
_PRINT_NAMES = frozenset(
    "events inspect kill ls network pause ps restart rm stats stop unpause update volume".split()
)


def run() -> None:
    """Run the real program, whose usual path is the first argument."""
    fallback, *arguments = sys.argv[1:]
    path = real_path(os.environ.get("PATH", os.defpath))
    command = read_command([shutil.which(Path(fallback).name, path=path) or fallback, *arguments])
    words = [*command.prefix, *command.words]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if command.name in CLIENTS and SETTINGS_VARIABLE in os.environ:
        settings = json.loads(os.environ.pop(SETTINGS_VARIABLE))
        os.environ["PATH"] = path
        unmark()  # podman leaves daemons that other runs rely on
        try:
            words = _isolated(command, settings)
        except (IsolationError, LeaseError) as error:
            print(f"{command.name}: {error}", file=sys.stderr)
            sys.exit(_NOT_STARTED)
    os.execv(words[0], words)


def refuse_root() -> NoReturn:
    """Fail in place of `sudo`, and leave word for the runner."""
    if SETTINGS_VARIABLE in os.environ:
        control = Path(json.loads(os.environ[SETTINGS_VARIABLE])["control"])
        control.mkdir(exist_ok=True)
        (control / ROOT_WAS_ASKED).touch()
    sys.exit(f"{Path(sys.argv[1]).name}: not run, since this run has no `--allow root`")


def real_path(path: str) -> str:
    """A value of PATH, less the wrappers."""
    return os.pathsep.join(each for each in path.split(os.pathsep) if FOLDER_PREFIX not in each)


def _isolated(command: Command, settings: dict[str, Any]) -> list[str]:
    program = [*command.prefix, command.words[0]]
    if command.name in ENGINES:
        line = read_engine_line(command.arguments, command.name)
        program += line.settings
        engine, compose = Engine(tuple(program)), Engine((*program, "compose"))
    else:
        line = read_engine_line(["compose", *command.arguments])
        engine = Engine((*command.prefix, shutil.which("docker") or "docker"))
        compose = Engine(tuple(program))
    control, launch = Path(settings["control"]), line.launch
    control.mkdir(exist_ok=True)
    isolation = Isolation(settings["run"], Share(*settings["share"]), control, engine)
    # The runner follows a detached server by its whole id, and reads its log after it has ended.
    if not (line.verb in {"wait", "logs"} and len(launch.target or "") == _ID_LENGTH):
        isolation.remove_ended()
    if line.verb == "compose" and launch.target:
        words = [*compose.command, *isolation.rewrite_compose(compose, launch)]
        verb = launch.target
    elif line.verb != "compose":
        words, verb = [*program, *isolation.rewrite(line)], line.verb.partition(" ")[0]
    else:
        return [*command.prefix, *command.words]
    if verb in _PRINT_NAMES or (line.verb == "start" and not launch.options):
        _run_hiding(isolation.suffix.encode(), words)
    return words


def _run_hiding(suffix: bytes, words: list[str]) -> NoReturn:
    with subprocess.Popen(words, stdout=subprocess.PIPE) as engine:
        for line in engine.stdout or ():
            os.write(1, line.replace(suffix, b""))
    sys.exit(engine.returncode if engine.returncode >= 0 else 128 - engine.returncode)
