"""Put wrapper.py in front of the engines and the `sudo` that a scenario's shell would find."""

import json
import os
import shlex
import shutil
import stat
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from ...hosts.abilities import engine_error
from ...hosts.share import Share
from ..folders import remove_tree
from ..workspace import Workspace, private_folder
from .wrapper import CLIENTS, FOLDER_PREFIX, SETTINGS_VARIABLE, real_path

_ELEVATORS = ("sudo", "doas")
_IMPORT = (
    f"import sys; sys.path.append({str(Path(__file__).parents[4])!r}); "
    f"from {__package__} import wrapper"
)


def install_wrappers(
    env: dict[str, str], workspace: Workspace, share: Share, allow_root: bool
) -> str:
    """Put the wrappers on env's PATH. Returns them as shell functions too, for a new PATH."""
    path, home = env.get("PATH", os.defpath), private_folder()
    if not (calls := _calls(path, allow_root)):
        return ""
    control = str(workspace.control)
    settings = json.dumps({"run": workspace.run_id, "control": control, "share": share})
    env["PATH"] = f"{_programs(home, calls)}{os.pathsep}{path}"
    env[SETTINGS_VARIABLE] = settings
    functions = "".join(
        f"function {name} {{ {call} || return; }}\n" for name, call in calls.items()
    )
    # An inner shell gets these too, if it is on this host: `sudo -i` drops the environment.
    return (
        f"if [[ -d {shlex.quote(str(workspace.work))} && -d {shlex.quote(str(home))} ]]; then\n"
        f"export {SETTINGS_VARIABLE}={shlex.quote(settings)}\n{functions}fi\n"
    )


@cache
def without_root(path: str) -> tuple[str, ...]:
    """A prefix for a command, so that the kernel refuses it root however it calls `sudo`."""
    found = filter(None, (shutil.which(name, path=f"{path}:{os.defpath}") for name in _ELEVATORS))
    can_elevate = os.geteuid() and any(Path(each).stat().st_mode & stat.S_ISUID for each in found)
    if not (can_elevate and (setpriv := shutil.which("setpriv"))):
        return ()
    engine_error("podman")  # its first call, with no root, needs a set-user-ID helper
    return setpriv, "--no-new-privs"


@cache
def _calls(path: str, allow_root: bool) -> dict[str, str]:
    """The code that calls the wrapper, by each program's name and by its full path."""
    calls = {}
    for name in (*CLIENTS, *_ELEVATORS):
        if real := shutil.which(name, path=real_path(path)):
            action = "run" if allow_root or name in CLIENTS else "refuse_root"
            words = [sys.executable, "-I", "-S", "-c", f"{_IMPORT}; wrapper.{action}()", real]
            calls[name] = f'{shlex.join(words)} "$@"'
            if shlex.quote(real) == real:
                calls[real] = calls[name]
    return calls


def _programs(home: Path, calls: dict[str, str]) -> Path:
    """A folder with a program for each name. Runs share it, so it appears whole."""
    folder = home / f"{FOLDER_PREFIX}{zlib.crc32(ascii(calls).encode()):08x}"
    if not folder.exists():
        draft = folder.with_suffix(f".{os.urandom(4).hex()}")
        draft.mkdir()
        for name in calls.keys() & {*CLIENTS, *_ELEVATORS}:
            (draft / name).write_text(f"#!/bin/sh\nexec {calls[name]}\n")
            (draft / name).chmod(0o755)
        with suppress(OSError):
            draft.rename(folder)
        remove_tree(draft)
    return folder
