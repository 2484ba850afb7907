"""`uv`: real environments, with requirements that are checked and not installed."""

import os
import re

from .arguments import Call
from .modules import WITHOUT_PIP
from .pip import check_requirement, check_requirements
from .venv import add_pip, make_environment
from .world import STAGE, ToolError, exec_command

_NEED_A_PROJECT = {"add", "export", "lock", "remove", "sync", "tree"}


def main(call: Call) -> None:
    """Do what the subcommand leaves behind for later steps."""
    os.chdir(call.world.to_read(call.get("directory") or "."))
    verb = " ".join(call.verbs)
    if verb == "venv":
        make_environment(call, call.get("folder") or ".venv")
    elif verb in {"pip install", "pip uninstall"}:
        _require_environment(call)
        check_requirements(call)
        if verb == "pip install" and _names_pip(call.all("package")):
            _give_pip(call)
    elif verb == "init":
        folder = call.world.to_write(call.get("words") or ".")
        os.makedirs(folder, exist_ok=True)
        open(f"{folder}/pyproject.toml", "a").close()
    elif verb in _NEED_A_PROJECT and not call.get("script"):
        _work_on_project(call, verb)
    elif verb in {"run", "tool run"}:
        _run(call)


def _above(start: str, name: str) -> str | None:
    """The nearest folder, from this one up, that has the name."""
    folder = os.path.abspath(start)
    while not os.path.exists(f"{folder}/{name}"):
        if folder in {"/", os.environ[STAGE]}:
            return None
        folder = os.path.dirname(folder)
    return folder


def _require_environment(call: Call) -> None:
    chosen = any(map(call.get, ("system", "python", "target", "prefix")))
    names = ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_SYSTEM_PYTHON", "UV_PYTHON")
    active = any(map(os.environ.get, names)) or os.path.exists(f"{call.world.state}/conda/active")
    # An image may well have activated one.
    if not (chosen or active or call.world.container or _above(".", ".venv")):
        raise ToolError("No virtual environment found; run `uv venv` first, or pass `--system`", 2)


def _names_pip(requirements: list[str]) -> bool:
    return any(re.match(r"pip(?![\w.-])", each) for each in requirements)


def _give_pip(call: Call) -> None:
    folder = os.environ.get("VIRTUAL_ENV") or f"{_above('.', '.venv')}/.venv"
    if os.path.exists(f"{folder}/{WITHOUT_PIP}"):
        add_pip(call, folder)


def _work_on_project(call: Call, verb: str) -> None:
    project = _above(call.get("project") or ".", "pyproject.toml")
    if not project:
        raise ToolError("No `pyproject.toml` found in current directory or any parent directory", 2)
    if verb == "add":
        for wanted in call.all("words"):
            check_requirement(call.world, wanted)
    if verb in {"add", "sync"}:
        make_environment(call, f"{project}/.venv")
        if _names_pip(call.all("words")):
            add_pip(call, f"{project}/.venv")


def _run(call: Call) -> None:
    command = call.all("command")
    if not command:
        raise ToolError("a command to run is required", 2)
    if call.get("module"):
        command = ["python3", "-m", *command]
    elif command[0].endswith(".py"):
        command = ["python3", *command]
    elif call.verbs != ["run"]:
        command[0] = command[0].partition("@")[0]
    exec_command(command, os.environ)
