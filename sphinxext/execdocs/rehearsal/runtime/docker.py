"""`docker` and `podman`: what the subcommands do once their flags are accepted."""

from __future__ import annotations

import os
import re
import sys

from . import containers
from .containers import find, is_running
from .creation import create, image_name, real_path, variables
from .world import Refused, World, become, save, spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Call
    from .world import Data

_GRACE = 2  # Docker waits ten seconds, which a rehearsal cannot spare


def main(call: Call) -> None:
    if call.world.container:
        raise Refused("there is no Docker daemon in the container; leave it first with `exit`")
    # Paths that were moved for the host's shell may be meant for the container.
    for words in call.values.values():
        words[:] = [word.replace(call.world.host, "") for word in words]
    verb = " ".join(call.verbs).removeprefix("container ")
    for reference in call.all("image") + call.all("tag"):
        image_name(reference)
    if verb in _WHOLE:
        _WHOLE[verb](call)
    else:
        for name in call.all("container"):
            _manage(call, verb, name)


def _run(call: Call) -> None:
    record = create(call)
    if call.get("detach"):
        print(record["id"])
    else:
        _attach(call, record)
    sys.exit(containers.start(call.world, record, detach=bool(call.get("detach"))))


def _exec(call: Call) -> None:
    world, record = call.world, find(call.world, call.get("container"))
    if not is_running(record):
        raise Refused(f"container {record['name']} is not running")
    env, workdir = record["env"] | variables(call), call.get("workdir") or record["workdir"]
    command = containers.prepare(world, record, call.all("command") or ["bash"], env, workdir)
    if not call.get("detach"):
        _attach(call, record)
        sys.exit(spawn(*command))
    if containers.detached(os.devnull, keep_input=False) is not None:
        become(*command)


def _attach(call: Call, record: Data) -> None:
    """Leave standard input unread for the container, or with no `-i` take it away."""
    if not call.get("interactive") and "attach" not in call.verbs:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    elif not call.world.mounts:
        save(f"{call.world.state}/entered", record["id"])
        shell = re.fullmatch(r"(\S*/)?(ba)?sh( -\w+)*", " ".join(call.all("command") or ["bash"]))
        if shell and not call.get("tty") and _is_script(0):
            script = call.world.relocate(sys.stdin.read(), record)
            os.dup2(os.memfd_create("script"), 0)
            os.pwrite(0, os.fsencode(script), 0)


def _is_script(descriptor: int) -> bool:
    """A here-document or a file. The runner's channel is a named pipe."""
    path = f"/proc/self/fd/{descriptor}"
    return os.path.isfile(path) or os.readlink(path).startswith("pipe:")


def _manage(call: Call, verb: str, name: str) -> None:
    if verb == "rm" and call.get("force") and not _exists(call.world, name):
        return
    record = find(call.world, name)
    if verb == "rm" and is_running(record) and not call.get("force"):
        raise Refused(f"cannot remove container {name}: it is running; stop it first")
    if verb in {"stop", "restart", "kill", "rm"}:
        containers.stop(record, _GRACE if verb in {"stop", "restart"} else 0)
    if verb == "rm":
        containers.remove(record)
    if verb in {"start", "restart"} and not is_running(record):
        attached = call.get("attach") or call.get("interactive")
        if attached:
            _attach(call, record)
        supervisor = os.getpid()
        status = containers.start(call.world, record, detach=not attached)
        if attached or os.getpid() != supervisor:
            sys.exit(status)
    print(containers.exit_status(record) if verb == "wait" else name)


def _exists(world: World, name: str) -> bool:
    try:
        return bool(find(world, name))
    except Refused:
        return False


def _logs(call: Call) -> None:
    record = find(call.world, call.get("container"))
    with open(f"{record['folder']}/log", "ab+") as log:
        # A real container has usually said its first words by the time `run -d` returns.
        containers.wait_until(lambda: os.path.getsize(log.name) or not is_running(record), 1)
        log.seek(0)
        while True:
            more = call.get("follow") and is_running(record)
            sys.stdout.buffer.write(log.read())
            sys.stdout.flush()
            if not more:
                return
            containers.wait_until(lambda: not is_running(record), 0.1)


def _list(call: Call) -> None:
    if not call.get("quiet") and not call.get("format"):
        print("CONTAINER ID   IMAGE   STATUS   NAMES")
    row = "{{.ID}}" if call.get("quiet") else "{{.ID}}   {{.Image}}   {{.Status}}   {{.Names}}"
    for record in reversed(containers.records(call.world)):
        wanted = all(_passes(record, *each.split("=", 1)) for each in call.all("filter"))
        if wanted and (call.get("all") or is_running(record)):
            print(_format(call.get("format").removeprefix("table ") or row, record))


def _passes(record: Data, key: str, value: str) -> bool:
    if key == "label":
        return any(value in (label, label.partition("=")[0]) for label in record["labels"])
    if key == "status":
        return value == ("running" if is_running(record) else "exited")
    if key == "ancestor":
        return bool(image_name(value) == record["image"])
    return key not in {"name", "id"} or value.strip("^/$") in record[key]


def _inspect(call: Call) -> None:
    for name in call.all("name"):
        if _exists(call.world, name):
            shape = '[{"Id": "{{.Id}}", "Name": "{{.Name}}"}]'
            print(_format(call.get("format") or shape, find(call.world, name)))
        elif call.verbs[0] == "container" or not re.search("[:/]", name):
            raise Refused(f"No such object: {name}")
        else:
            image_name(name)


def _format(template: str, record: Data) -> str:
    """Fill in the fields that a rehearsal knows. The others come out empty."""
    running = is_running(record)
    fields = {
        "Id": record["id"],
        "ID": record["id"][:12],
        "Name": f"/{record['name']}",
        "Names": record["name"],
        "Image": record["image"],
        "Config.Image": record["image"],
        "Status": "Up" if running else "Exited",
        "State.Status": "running" if running else "exited",
        "State.Running": str(running).lower(),
    }
    text = template.replace("\\t", "\t")
    return re.sub(r"\{\{\s*\.?(.*?)\s*\}\}", lambda field: fields.get(field[1], ""), text)


def _copy(call: Call) -> None:
    paths = []
    for text, place in (("source", call.world.to_read), ("target", call.world.to_write)):
        inside = re.fullmatch(r"(\w[\w.-]*):(.+)", call.get(text))
        path = real_path(find(call.world, inside[1]), inside[2]) if inside else call.get(text)
        paths.append(place(path) + ("/." if inside and inside[2].endswith("/.") else ""))
    become([f"{call.world.setup['tools']}/cp", "-R", "--", *paths], os.environ)


def _build(call: Call) -> None:
    context = call.get("context_path")
    if context != "-" and not re.match(r"\w+://|git@", context):
        for path in (context, call.get("file") or f"{context}/Dockerfile"):
            if path != "-" and not os.path.exists(call.world.to_read(path)):
                raise Refused(f"{path}: no such file or directory")


_WHOLE = {
    "run": _run,
    "create": lambda call: print(create(call)["id"]),
    "exec": _exec,
    "attach": _exec,  # a new shell stands in for the container's own
    "logs": _logs,
    "inspect": _inspect,
    "cp": _copy,
    **dict.fromkeys(("ps", "ls"), _list),
    **dict.fromkeys(("build", "image build", "buildx build"), _build),
}
