"""An engine's images, networks and volumes. Each is a file or folder in the scenario's state."""

from __future__ import annotations

import os
import re

from .containers import find, records, update
from .world import ToolError, World, append

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Call

NOT_STARTED = 125
BUILT_IN_NETWORKS = ("bridge", "host", "none")
_PODMAN_NETWORKS = r"podman|private|(pasta|slirp4netns|bridge|ns)(:.*)?"


def image_name(reference: str) -> str:
    """The short name and tag by which Docker knows an image."""
    from ...syntax.images import parse_image

    if not (image := parse_image(reference)):
        raise ToolError(f"invalid reference format: '{reference}'", NOT_STARTED)
    return image.short


def names(world: World, kind: str) -> list[str]:
    """The names of the `images`, `networks` or `volumes` that the page has made or fetched."""
    folder = f"{world.state}/{kind}"
    listed = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(name.replace("%", "/") for name in listed)


def add(world: World, kind: str, name: str) -> None:
    """Note that an image, network or volume exists now."""
    os.makedirs(f"{world.state}/{kind}/{name.replace('/', '%')}", exist_ok=True)


def discard(world: World, kind: str, name: str) -> None:
    """Forget an image, network or volume. Its files are removed with the scenario's folder."""
    if name in names(world, kind):
        path = f"{world.state}/{kind}/{name.replace('/', '%')}"
        os.rename(path, f"{world.state}/removed-{os.urandom(8).hex()}")


def require_network(call: Call, name: str, status: int = 1) -> None:
    """Refuse a network that nothing created."""
    known = [*BUILT_IN_NETWORKS, "default", *names(call.world, "networks")]
    if name not in known and not (call.name == "podman" and re.fullmatch(_PODMAN_NETWORKS, name)):
        raise ToolError(f"network {name} not found; create it with `network create`", status)


def manage(call: Call) -> None:
    """Do what the command does to images, networks and volumes, if anything."""
    group, *verbs = call.verbs
    if group == "network" and verbs[0] in {"connect", "disconnect"}:
        _connect(call, verbs[0] == "connect")
    elif group in {"network", "volume"}:
        _handle_networks_or_volumes(call, group, verbs[0])
    else:
        _handle_images(call, call.verbs[-1])


def _connect(call: Call, joins: bool) -> None:
    name, record = call.get("name"), find(call.world, call.get("container"))
    require_network(call, name)
    others = [each for each in record["networks"] if each != name]
    update(record, networks=[*others, name] if joins else others)


def _handle_networks_or_volumes(call: Call, kind: str, verb: str) -> None:
    world, store = call.world, f"{kind}s"
    built_in = BUILT_IN_NETWORKS if kind == "network" else ()
    known = [*built_in, *names(world, store)]
    if verb in {"ls", "list"}:
        heading = [] if call.get("quiet") or call.get("format") else ["NAME"]
        print(*heading, *known, sep="\n")
    for name in call.all("name"):
        if verb == "create":
            if not re.fullmatch(r"[a-zA-Z0-9][\w.-]*", name):
                raise ToolError(f"'{name}' is not a name for a {kind}")
            if kind == "network" and name in known and not call.get("ignore"):
                raise ToolError(f"network with name {name} already exists")
            add(world, store, name)
        elif name not in known and not call.get("force"):
            raise ToolError(f"{kind} {name} not found")
        elif verb == "rm":
            discard(world, store, name)
        print(f'[{{"Name": "{name}"}}]' if verb == "inspect" else name)


def _handle_images(call: Call, verb: str) -> None:
    """Pull, build, tag, save or remove images. Every registry is taken to have every image."""
    world = call.world
    given, tags = (list(map(image_name, call.all(name))) for name in ("image", "tag"))
    if verb == "build":
        _check_context(call)
    for name in [*tags, *given] if verb == "pull" else tags:
        add(world, "images", name)
    if verb == "tag":
        for name in given + tags:
            add(world, "retagged", name)
    elif verb == "rmi":
        for name in given:
            _remove_image(call, name)
    elif verb in {"save", "export"} and call.get("output"):
        append(world.to_write(call.get("output")), "")


def _remove_image(call: Call, name: str) -> None:
    """Remove an image, unless a container uses it and it has no other name."""
    is_last_name = name not in names(call.world, "retagged")
    users = [record["name"] for record in records(call.world) if record["image"] == name]
    if users and is_last_name and not call.get("force"):
        raise ToolError(f"cannot remove {name}: container {users[0]} uses it; remove that first")
    discard(call.world, "images", name)


def _check_context(call: Call) -> None:
    context, read = call.get("context") or ".", call.world.to_read
    if context == "-" or re.match(r"\w+://|git@", context):
        return
    if not os.path.exists(read(context)):
        raise ToolError(f"{context}: no such file or directory")
    recipes = ["Dockerfile", "dockerfile"]
    if call.name == "podman":
        recipes.append("Containerfile")
    if not call.get("file") and not any(os.path.exists(read(f"{context}/{n}")) for n in recipes):
        raise ToolError(f"{context}/Dockerfile: no such file or directory")
