"""`sudo`: root of the pretend host, and of nothing real."""

from __future__ import annotations

import os
import re

from .mounts import as_root, scenario_mounts
from .world import DEVICES, ROOT, Refused, World, become, found, note, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Call


def main(call: Call) -> None:
    world, command = call.world, list(call.all("command"))
    env = _environment(call)
    while command and re.match(r"\w+=", command[0]):
        name, _, value = command.pop(0).partition("=")
        env[name] = value
    if call.get("shell") or call.get("login"):
        command = ["bash", "-c", " ".join(command)] if command else ["bash"]
    if not command:
        if any(map(call.get, ("validate", "reset_timestamp", "remove_timestamp", "list"))):
            return
        raise Refused("a command is required")
    if world.mounts and not world.container and not world.is_root:
        files = [("--bind", world.host + path, path) for path in world.setup["kernel_files"]]
        sandbox = as_root(world, world.host, scenario_mounts(world) + files)
        command = [*sandbox, "--chdir", os.getcwd(), *found(command, env)]
    elif not world.mounts and (path := _real_path_in(world, command)):
        note(f"`sudo {command[0]}` was not run: with no sandbox, it could change the real {path}")
        return
    become(command, env)


def _environment(call: Call) -> dict[str, str]:
    """Like the real one, it drops the caller's variables and search path."""
    world = call.world
    home = "/root" if world.mounts else f"{world.host}/root"
    names = os.environ if call.get("E") else ",".join(call.all("preserve_env")).split(",")
    if call.get("preserve_env") == "true":
        names = os.environ
    kept = {name: os.environ[name] for name in names if name in os.environ and name != "PATH"}
    user = {"USER": "root", "LOGNAME": "root", "SUDO_USER": os.environ.get("USER", "root")}
    return world.environment(home, os.environ) | kept | user | {ROOT: "1"}


def _real_path_in(world: World, command: list[str]) -> str | None:
    """An absolute path outside the scenario that a real utility would be given."""
    if world.standins(command[0]):
        return None
    paths = re.findall(r"(?<![^\s'\"=<>])/[^\s'\";|&)]*", " ".join(command[1:]))
    outside = (path for path in paths if not within(os.path.normpath(path), world.folder))
    return next((path for path in outside if not re.fullmatch(DEVICES, path)), None)
