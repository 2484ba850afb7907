"""Stands in front of `docker`, `podman` and `sudo` in a live scenario's shell.

It sees a command after every alias and variable has been expanded, and keeps the scenario's
containers apart from everyone else's.
"""

import json
import os
import signal
import sys
from pathlib import Path
from typing import Any

from ...hosts.share import OutsideLease, Share
from ...syntax.commands import Command, read_command
from ...syntax.docker import ENGINES, split_verb
from ..processes import unmark
from .isolation import Forbidden, Isolation

SETTINGS_VARIABLE = "EXECDOCS_SHIM"
FOLDER_PREFIX = "execdocs-shims-"
_NOT_STARTED = 125  # as the engines have it
# These print containers' names, which the page must see as it gave them.
_PRINT_NAMES = frozenset(
    "events inspect kill list ls network pause ps remove restart rm stats stop unpause "
    "update".split()
)


def main() -> None:
    fallback, *arguments = sys.argv[1:]
    folders = os.pathsep.join(real_folders(os.environ.get("PATH", os.defpath)))
    command = read_command([_locate(Path(fallback).name, folders) or fallback, *arguments])
    words = [*command.prefix, *command.words]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if command.name in ENGINES and SETTINGS_VARIABLE in os.environ:
        settings = json.loads(os.environ.pop(SETTINGS_VARIABLE))
        os.environ["PATH"] = folders
        unmark()  # podman leaves daemons that other runs rely on
        try:
            words = _isolated(command, settings)
        except (Forbidden, OutsideLease) as refusal:
            print(f"{command.name}: {refusal}", file=sys.stderr)
            sys.exit(_NOT_STARTED)
    os.execv(words[0], words)


def real_folders(path: str) -> list[str]:
    return [folder for folder in path.split(os.pathsep) if FOLDER_PREFIX not in folder]


def _locate(program: str, folders: str) -> str | None:
    paths = (Path(folder, program).absolute() for folder in folders.split(os.pathsep))
    return next((str(path) for path in paths if path.is_file() and os.access(path, os.X_OK)), None)


def _isolated(command: Command, settings: dict[str, Any]) -> list[str]:
    before, verb, rest = split_verb(command.arguments)
    program = [*command.prefix, command.words[0]]
    engine = [*program, *(word for word in before if word != "container")]
    control = Path(settings["control"])
    control.mkdir(exist_ok=True)

    def ask(arguments: list[str]) -> str:
        import subprocess

        return subprocess.run([*engine, *arguments], capture_output=True, text=True).stdout

    isolation = Isolation(settings["run"], Share(*settings["share"]), control, ask)
    words = [*program, *before, *(isolation.rewrite(engine, verb, rest) if verb else ())]
    if verb in _PRINT_NAMES or (verb == "start" and not any(word[:1] == "-" for word in rest)):
        sys.exit(_run_hiding(isolation.suffix.encode(), words))
    return words


def _run_hiding(suffix: bytes, words: list[str]) -> int:
    import subprocess

    with subprocess.Popen(words, stdout=subprocess.PIPE) as engine:
        for line in engine.stdout or ():
            os.write(1, line.replace(suffix, b""))
    return engine.returncode if engine.returncode >= 0 else 128 - engine.returncode
