"""Put wrapper.py in front of the engines that a scenario's shell would find."""

import json
import os
import shlex
import shutil
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from ...syntax.docker import ENGINES
from ..workspace import Workspace
from .wrapper import FOLDER_PREFIX, SETTINGS_VARIABLE, real_folders

_START = (
    f"import sys; sys.path.append({str(Path(__file__).parents[4])!r}); "
    f"import {__package__}.wrapper as s; s.main()"
)


def install_shim(
    home: Path, env: dict[str, str], workspace: Workspace, share: Callable[[], object]
) -> str:
    """Changes env, for scripts. Returns shell functions, which also survive a new PATH."""
    path = env.get("PATH", os.defpath)
    calls = _calls(path)
    if calls.keys().isdisjoint(ENGINES):
        return ""
    control = str(workspace.control)
    settings = json.dumps({"run": workspace.run_id, "control": control, "share": share()})
    env["PATH"] = f"{_programs(home, path)}{os.pathsep}{path}"
    env[SETTINGS_VARIABLE] = settings
    functions = "".join(
        f"function {name} {{ {call} || return; }}\n" for name, call in calls.items()
    )
    # An inner shell gets these too, if it is on this host: `sudo -i` drops the environment.
    return (
        f"if [[ -d {shlex.quote(str(workspace.work))} && -d {shlex.quote(str(home))} ]]; then\n"
        f"export {SETTINGS_VARIABLE}={shlex.quote(settings)}\n{functions}fi\n"
    )


def _programs(home: Path, path: str) -> Path:
    calls = _calls(path)
    folder = home / f"{FOLDER_PREFIX}{zlib.crc32(ascii(calls).encode()):08x}"
    if not folder.exists():
        _write_programs(folder, calls)
    return folder


@cache
def _calls(path: str) -> dict[str, str]:
    """How to call the shim, by each program's name and by its full path."""
    calls = {}
    for name in (*ENGINES, "sudo"):
        if real := shutil.which(name, path=os.pathsep.join(real_folders(path))):
            calls[name] = shlex.join([sys.executable, "-I", "-S", "-c", _START, real]) + ' "$@"'
            if shlex.quote(real) == real:
                calls[real] = calls[name]
    return calls


def _write_programs(folder: Path, calls: dict[str, str]) -> None:
    """Runs share the folder, so it appears whole."""
    draft = folder.with_suffix(f".{os.urandom(4).hex()}")
    draft.mkdir()
    for name in calls.keys() & {*ENGINES, "sudo"}:
        (draft / name).write_text(f"#!/bin/sh\nexec {calls[name]}\n")
        (draft / name).chmod(0o755)
    with suppress(OSError):
        draft.rename(folder)
    shutil.rmtree(draft, ignore_errors=True)
