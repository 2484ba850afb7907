"""`docker` and `podman`: what the subcommands do once their words are accepted.

Standard input is handed on just where the real client hands it on, whatever the command is.
"""

from __future__ import annotations

import os
import re
import sys

from . import containers, listing, resources
from .containers import exists, find, is_running, records, update
from .creation import create, real_path, variables
from .world import ToolError, exec_command, save, spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .arguments import Call
    from .world import Data

_GRACE = 2  # Docker waits ten seconds, which a rehearsal cannot spare
_RUNNER_INPUT = 252  # where a step's shell keeps the runner's channel


def hands_words_on(call: Call) -> bool:
    """Whether another program judges the words, as Compose does for `podman compose`."""
    return call.name == "podman" and call.verbs == ["compose"]


def main(call: Call) -> None:
    """Run the subcommand. One that leaves nothing for a later step is only checked."""
    if call.world.container:
        raise ToolError("there is no Docker daemon in the container; leave it first with `exit`")
    # Paths that were moved for the host's shell may be meant for the container.
    for words in call.values.values():
        words[:] = [word.replace(call.world.host, "") for word in words]
    verb = " ".join(call.verbs)
    if call.verbs[:1] == ["compose"]:
        from . import compose

        compose.main(call)
    elif verb in _SUBCOMMANDS:
        _SUBCOMMANDS[verb](call)
    else:
        resources.manage(call)
        names = call.all("container")
        if not names and call.get("all") and verb in _CHANGES:
            names = [record["name"] for record in records(call.world)]
        for name in names:
            _manage(call, verb, name)


def _run(call: Call) -> None:
    record = create(call)
    if call.get("detach"):
        print(record["id"])
    else:
        _hand_over_input(call, record, bool(call.get("interactive")), record["command"])
    sys.exit(containers.start(call.world, record, detach=bool(call.get("detach"))))


def _running(call: Call, name: str) -> Data:
    record = find(call.world, name)
    if not is_running(record):
        raise ToolError(f"container {record['name']} is not running")
    return record


def _exec(call: Call) -> None:
    world, record = call.world, _running(call, call.get("container"))
    if record.get("paused"):
        raise ToolError(f"container {record['name']} is paused; unpause it first")
    env, workdir = record["env"] | variables(call), call.get("workdir") or record["workdir"]
    command = containers.prepare(world, record, call.all("command"), env, workdir)
    if not call.get("detach"):
        _hand_over_input(call, record, bool(call.get("interactive")), call.all("command"))
        sys.exit(spawn(*command))
    if containers.detached(os.devnull, os.devnull, os.devnull) is not None:
        exec_command(*command)


def _attach(call: Call, with_input: bool) -> None:
    record = _running(call, call.get("container"))
    with_input &= record["interactive"]
    _hand_over_input(call, record, with_input, record["command"])
    sys.exit(containers.attach(record, with_input))


def _hand_over_input(call: Call, record: Data, wanted: bool, command: list[str]) -> None:
    """Leave standard input unread for the container, or take it away."""
    if not wanted:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    elif not call.world.can_mount:
        from ...syntax.commands import ends_at_prompt, read_command

        save(f"{call.world.state}/entered", record["id"])
        # With no mounts, the paths in a script for the container's shell have to be moved.
        if ends_at_prompt(read_command(command)) and not call.get("tty") and _is_script():
            script = call.world.relocate(sys.stdin.read(), record)
            os.dup2(os.memfd_create("script"), 0)
            os.pwrite(0, os.fsencode(script), 0)


def _is_script() -> bool:
    """Whether standard input is a here-document, a file or a page's own pipe."""
    path, channel = "/proc/self/fd/0", f"/proc/self/fd/{_RUNNER_INPUT}"
    if os.path.exists(channel) and os.path.samefile(path, channel):
        return False
    return os.path.isfile(path) or os.readlink(path).startswith("pipe:")


def _manage(call: Call, verb: str, name: str) -> None:
    """Do something to one of the containers that the command names."""
    forgiving = call.get("ignore") or (verb == "rm" and call.get("force"))
    if forgiving and not exists(call.world, name):
        return
    record = _running(call, name) if verb in {"kill", "pause", "top"} else find(call.world, name)
    if verb == "rm" and is_running(record) and not call.get("force"):
        raise ToolError(f"cannot remove container {name}: it is running; stop it first")
    if verb in {"pause", "unpause", "stop", "restart", "kill"}:
        record["paused"] = verb == "pause"
        update(record)
    if verb in {"stop", "restart", "kill", "rm"}:
        containers.stop(record, _GRACE if verb in {"stop", "restart"} else 0)
    if verb == "rm":
        containers.remove(record)
    elif verb in {"start", "restart"}:
        _start(call, record)
    elif verb == "update" and call.get("restart"):
        _change_restart(record, call.get("restart"))
    elif verb == "rename":
        _rename(call, record)
    if verb in _CHANGES:
        print(containers.exit_status(record) if verb == "wait" else name)


def _start(call: Call, record: Data) -> None:
    interactive = bool(call.get("interactive"))
    attached = bool(call.get("attach")) or interactive
    if is_running(record):
        if attached:
            _attach(call, interactive)
        return
    if attached:
        _hand_over_input(call, record, interactive and record["interactive"], record["command"])
    client = os.getpid()
    status = containers.start(call.world, record, detach=not attached)
    if attached or os.getpid() != client:
        sys.exit(status)


def _change_restart(record: Data, policy: str) -> None:
    if not re.fullmatch(r"no|always|unless-stopped|on-failure(:\d+)?", policy):
        raise ToolError(f"invalid restart policy: unknown policy '{policy}'")
    if record["rm"] and policy != "no":
        raise ToolError("Restart policy cannot be updated because AutoRemove is enabled")
    update(record, restart=policy)


def _rename(call: Call, record: Data) -> None:
    if any(other["name"] == call.get("new") for other in records(call.world)):
        raise ToolError(f'the container name "{call.get("new")}" is already in use')
    update(record, name=call.get("new"))


def _prune(call: Call) -> None:
    for record in records(call.world):
        filters = (each.partition("=") for each in call.all("filter"))
        if not is_running(record) and all(listing.passes(record, k, v) for k, _, v in filters):
            containers.remove(record)


def _logs(call: Call) -> None:
    record = find(call.world, call.get("container"))
    containers.show_logs(record, follow=bool(call.get("follow")))


def _copy(call: Call) -> None:
    paths = []
    for text, place in (("source", call.world.to_read), ("target", call.world.to_write)):
        inside = re.fullmatch(r"(\w[\w.-]*):(.+)", call.get(text))
        path = real_path(find(call.world, inside[1]), inside[2]) if inside else call.get(text)
        paths.append(place(path) + ("/." if inside and inside[2].endswith("/.") else ""))
    exec_command([f"{call.world.setup['tools']}/cp", "-R", "--", *paths], os.environ)


# The subcommands that act on each container named, and print its name.
_CHANGES = {"kill", "pause", "restart", "rm", "start", "stop", "unpause", "update", "wait"}
_SUBCOMMANDS: dict[str, Callable[[Call], None]] = {
    "attach": lambda call: _attach(call, not call.get("no_stdin")),
    "container inspect": listing.inspect,
    "container prune": _prune,
    "cp": _copy,
    "create": lambda call: print(create(call)["id"]),
    "exec": _exec,
    "image inspect": listing.inspect,
    "images": listing.images,
    "inspect": listing.inspect,
    "logs": _logs,
    "port": listing.ports,
    "ps": listing.ps,
    "run": _run,
    "system prune": _prune,
}
