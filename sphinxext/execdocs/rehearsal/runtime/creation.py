"""Turn the options of `docker run` or `docker create` into a container's record."""

from __future__ import annotations

import os
import re
import time

from . import containers, resources
from .containers import find, is_running, records
from .files import write_files
from .mounts import make_root_folder
from .resources import NOT_STARTED, image_name
from .world import HOW_TO_ADD, ToolError, World, matches, save, survey_goes_past, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Call
    from .mounts import Mount
    from .world import Data

_NO_PROGRAM = 127
# A rehearsal counts hardware as present. Other devices need a `host` stand-in.
_HARDWARE = (
    r"/dev/(kfd|dxg|fuse|kvm|mem|snd|net/tun|nvidia[\w-]*|(infiniband|accel|vfio|bus/usb)(/.*)?"
    r"|dri(/|/card\d+|/renderD\d+)?)|[\w.-]+/[\w-]+=.+"
)


def create(call: Call) -> Data:
    """Make the container, and give its record."""
    world, name = call.world, image_name(call.get("image"))
    image = world.standin_for("image", name, lambda each: matches(name, each["image"]))
    identity = os.urandom(32).hex()
    folder = f"{world.state}/containers/{identity}"
    entrypoint, command = image.get("entrypoint", []), image.get("cmd", [])
    if call.all("entrypoint"):
        entrypoint, command = list(filter(None, [call.get("entrypoint")])), []
    record = {
        "id": identity,
        "name": call.get("name") or f"rehearsal_{identity[:6]}",
        "hostname": call.get("hostname") or identity[:12],
        "created": time.time(),
        "folder": folder,
        "root": f"{folder}/root",
        "image": name,
        "reference": call.get("image"),
        "command": _runnable(call, name, entrypoint + (call.all("command") or command)),
        "env": image.get("env", {}) | variables(call),
        "workdir": call.get("workdir") or image.get("workdir", "/"),
        "labels": call.all("label"),
        "devices": _devices(call),
        "network": _network(call, identity),
        "networks": call.all("network") or ["bridge"],
        "aliases": call.all("network_alias") + call.all("net_alias"),
        "links": [each.partition(":")[0] for each in call.all("link")],
        "ports": {} if call.get("network") == "host" else _ports(call),
        "tty": bool(call.get("tty")),
        "interactive": bool(call.get("interactive")),
        "restart": call.get("restart") or "no",
        "rm": bool(call.get("rm")),
    }
    _check_conflicts(call, record)
    _check_clashes(call, record)
    record["volumes"] = _volumes(call)
    _lay_out(world, record, image.get("files", {}))
    resources.add(world, "images", name)
    save(f"{folder}/record", record)
    return record


def variables(call: Call) -> dict[str, str]:
    """The variables that `--env-file` and `--env` pass in."""
    lines: list[str] = []
    for path in call.all("env_file"):
        with open(call.world.to_read(path), errors="replace") as file:
            lines += (line.lstrip() for line in file.read().splitlines())
    env = {}
    for line in [each for each in lines if each and not each.startswith("#")] + call.all("env"):
        name, equals, value = line.partition("=")
        if not re.fullmatch(r"\S+", name):
            raise ToolError(f"invalid environment variable: '{name}'", NOT_STARTED)
        if equals or name in os.environ:
            env[name] = value if equals else os.environ[name]
    return env


def _runnable(call: Call, image: str, command: list[str]) -> list[str]:
    """The command to run. One that starts with an option needs a stand-in's entry point."""
    if not command or not command[0].startswith("-"):
        return command or ["bash"]
    if misplaced := next(iter(call.reading.sure_findings), None):
        raise ToolError(misplaced.message, _NO_PROGRAM)
    if survey_goes_past("image", image):
        return ["true"]
    message = f"{command[0]}: command not found. If {image} has an entry point that takes it"
    raise ToolError(f"{message}, add an `image` stand-in: {HOW_TO_ADD}", _NO_PROGRAM)


def _devices(call: Call) -> list[str]:
    devices = [each.partition(":")[0] for each in call.all("device")]
    for device in devices:
        if not re.fullmatch(_HARDWARE, device) and not os.path.exists(call.world.to_read(device)):
            raise ToolError(f"cannot add device '{device}': no such file or directory", NOT_STARTED)
    everything = call.get("privileged") or call.get("gpus") or call.get("runtime") == "amd"
    return ["/dev"] if everything or any("=" in device for device in devices) else devices


def _ports(call: Call) -> dict[str, str]:
    """Each published port of the host, and the container's port behind it."""
    pairs = (each.partition("/")[0].split(":")[-2:] for each in call.all("publish"))
    return {pair[0]: pair[1] for pair in pairs if len(pair) == 2 and pair[0].isdigit()}


def _network(call: Call, identity: str) -> str:
    """The network whose localhost the container sees: its own, the host's or another's."""
    for name in call.all("network"):
        if name.startswith("container:"):
            return str(find(call.world, name.partition(":")[2])["network"])
        resources.require_network(call, re.sub(r"^name=|,.*", "", name), NOT_STARTED)
    return "host" if call.get("network") == "host" else identity


def _check_conflicts(call: Call, record: Data) -> None:
    """Refuse options that are sound alone, but that the engine refuses together."""
    allowed = ("no", "never", "on-failure") if call.name == "podman" else ("no",)
    if record["rm"] and record["restart"].partition(":")[0] not in allowed:
        raise ToolError("conflicting options: cannot specify both --restart and --rm", NOT_STARTED)
    if call.get("detach") and call.get("attach"):
        raise ToolError(
            "conflicting options: cannot specify both --attach and --detach", NOT_STARTED
        )
    if call.get("replace") and not call.get("name"):
        raise ToolError("cannot replace container without --name being set", NOT_STARTED)
    for name in call.all("volumes_from") + record["links"]:
        find(call.world, name.partition(":")[0])


def _check_clashes(call: Call, record: Data) -> None:
    for other in records(call.world):
        if other["name"] == record["name"] and call.get("replace"):
            containers.stop(other, 0)
            containers.remove(other)
        elif other["name"] == record["name"]:
            raise ToolError(f'the container name "{other["name"]}" is already in use', NOT_STARTED)
        if (taken := other["ports"].keys() & record["ports"].keys()) and is_running(other):
            raise ToolError(f"port {min(taken)} is already allocated", NOT_STARTED)


def _volumes(call: Call) -> list[Mount]:
    wanted: list[tuple[str, str, bool]] = []
    for text in call.all("volume"):
        source, target, flags = [*text.split(":"), ""][:3] if ":" in text else ("", text, "")
        if ":" in text and not source:
            raise ToolError(f"invalid volume '{text}': nothing before the colon", NOT_STARTED)
        wanted.append((source, target, "ro" in flags.split(",")))
    for text in call.all("mount"):
        keys = {key: value for key, _, value in (each.partition("=") for each in text.split(","))}
        source = keys.get("source") or keys.get("src", "")
        if keys.get("type") == "bind" and not os.path.exists(call.world.to_read(source)):
            raise ToolError(f"bind source path does not exist: {source}", NOT_STARTED)
        target = keys.get("target") or keys.get("dst") or keys.get("destination", "")
        wanted.append((source, target, keys.get("readonly", keys.get("ro")) in {"", "true", "1"}))
    wanted += [("", text.partition(":")[0], False) for text in call.all("tmpfs")]
    targets = [os.path.normpath(target) for _, target, _ in wanted]
    if twice := {each for each in targets if len({w for w in wanted if w[1] == each}) > 1}:
        raise ToolError(f"Duplicate mount point: {min(twice)}", NOT_STARTED)
    volumes = []
    for source, target, read_only in wanted:
        if not target.startswith("/") or os.path.normpath(target) == "/":
            raise ToolError(f"invalid mount path '{target}': it must be absolute", NOT_STARTED)
        option = "--ro-bind" if read_only else "--bind"
        volumes.append((option, _source(call.world, source), os.path.normpath(target)))
    return volumes


def _source(world: World, source: str) -> str:
    """The real folder behind a volume. Like the daemon, this makes one that is missing."""
    if source.startswith(("/", ".")):
        path = os.path.realpath(source)
        pretend = world.host + path
        lent = world.can_mount and os.path.exists(path) and not _same(path, pretend)
        path = path if lent or within(path, world.folder) else pretend
    elif re.fullmatch(r"(\w[\w.-]+)?", source):
        path = f"{world.state}/volumes/{source or os.urandom(8).hex()}"
    else:
        raise ToolError(f"'{source}' is not a volume's name; use an absolute path", NOT_STARTED)
    if not os.path.exists(path):
        os.makedirs(path)
    return path


def _same(one: str, other: str) -> bool:
    return os.path.exists(other) and os.path.samefile(one, other)


def _lay_out(world: World, record: Data, files: Data) -> None:
    root = record["root"]
    make_root_folder(world.setup, root)
    write_files(world.setup, root, world.setup["image_files"] | files)
    volumes = sorted((target, source) for _, source, target in record["volumes"])
    workdir = record["workdir"] = os.path.normpath(record["workdir"])
    # With no mounts, a volume is a link in the root folder, and these paths are moved there.
    tops = ("/" + path.split("/")[1] for path in (*files, workdir))
    record["paths"] = [target for target, _ in volumes] + [
        *files,
        workdir,
        *(top for top in tops if top not in {"/usr", "/bin", "/etc", "/lib"}),
    ]
    for target, source in [] if world.can_mount else volumes:
        nested = any(within(target, other) and target != other for other, _ in volumes)
        if os.path.isdir(root + target) and not nested:
            os.rename(root + target, f"{record['folder']}/hidden-{os.urandom(4).hex()}")
        os.makedirs(os.path.dirname(root + target), exist_ok=True)
        if not os.path.lexists(root + target):
            os.symlink(source, root + target)
    os.makedirs(real_path(record, workdir), exist_ok=True)


def real_path(record: Data, path: str) -> str:
    """Where a path of the container lies, seen from outside."""
    path = os.path.normpath("/" + path.lstrip("/"))
    for _, source, target in sorted(record["volumes"], key=lambda mount: -len(mount[2])):
        if within(path, target):
            return str(source + path.removeprefix(target))
    return str(record["root"] + path)
