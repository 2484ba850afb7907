"""`sudo`: root of the pretend host, and of nothing real. Standard input goes to the command."""

from __future__ import annotations

import os
import re

from .mounts import as_root, scenario_mounts
from .world import ROOT, ToolError, World, exec_command, note_unchecked, on_path, spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .arguments import Call


def main(call: Call) -> None:
    """Run the command as the user."""
    user, command = call.get("user") or "root", call.all("command")
    keeps_all = call.get("E") or call.get("preserve_env") == "true"
    kept = os.environ if keeps_all else ",".join(call.all("preserve_env")).split(",")
    env = environment(call.world, user, kept) | {"SUDO_USER": os.environ.get("USER", "root")}
    while command and re.match(r"\w+=", command[0]):
        name, _, value = command.pop(0).partition("=")
        env[name] = value
    if call.get("shell") or call.get("login"):
        # The real one escapes each word for the shell in just this way, and so expands `$X`.
        line = " ".join(re.sub(r"([^\w$-])", r"\\\1", word) or "''" for word in command)
        command = ["bash", "-c", line] if command else ["bash"]
    if call.get("edit"):
        raise ToolError("a rehearsal cannot follow what is typed into an editor")
    if call.get("background") and os.fork():
        return
    if command and not call.get("list"):
        switch(call.world, command, env, env["HOME"] if call.get("login") else call.get("chdir"))
    elif not any(map(call.get, ("validate", "reset_timestamp", "remove_timestamp", "list"))):
        raise ToolError("a command is required")


def environment(world: World, user: str, kept: Iterable[str]) -> dict[str, str]:
    """The variables of a user's new session. Of the caller's it has only `kept`, never PATH."""
    is_root = user in {"root", "#0"}
    home = ("/root" if world.can_mount else f"{world.host}/root") if is_root else os.environ["HOME"]
    env = world.environment(home, os.environ)
    env |= {name: os.environ[name] for name in kept if name in os.environ and name != "PATH"}
    env.pop(ROOT, None)
    return env | {"USER": user, "LOGNAME": user} | ({ROOT: "1"} if is_root else {})


def switch(world: World, command: list[str], env: dict[str, str], folder: str) -> None:
    """Become the command, in a folder if one is given, and as root if the environment says so."""
    if world.can_mount and not world.container and not world.is_root and ROOT in env:
        files = [("--bind", world.host + path, path) for path in world.setup["kernel_files"]]
        sandbox = as_root(world, world.host, scenario_mounts(world) + files)
        exec_command([*sandbox, "--chdir", os.path.abspath(folder), *on_path(command, env)], env)
    os.chdir(folder or ".")
    if world.can_mount or os.geteuid() == 0 or world.standins(command[0]):
        exec_command(command, env)
    # There is no way to be root here, so a failure may not be the page's.
    if spawn(command, env):
        note_unchecked("privilege", " ".join(["sudo", *command]))
