"""A page's `-t` asks for a terminal, which would echo and garble the steps that follow it."""

import json

from ...syntax.docker import Launch, Option
from .engine import Engine, IsolationError

_MERGING = ("-c", 'exec "$@" 2>&1', "sh")


def without_terminal(engine: Engine, verb: str, launch: Launch) -> Launch:
    """Drop `-t` from `run`, `create` or `exec`, unless it holds a detached container open."""
    if launch.has("-d", "--detach") or not launch.has("-t", "--tty") or not launch.target:
        return launch
    launch = launch.without("-t", "--tty")
    return launch if verb == "create" or launch.opens_shell() else _merged(engine, verb, launch)


def refuse_attaching(engine: Engine, launch: Launch) -> None:
    """Refuse `attach` or `start -i` for a container that has a terminal."""
    asked = ("container", "inspect", "--format={{.Config.Tty}}", *launch.operands[:1])
    if not launch.has("--no-stdin") and engine.ask(*asked) == "true":
        raise IsolationError(
            "cannot follow into a container's own terminal; write `docker exec -it NAME bash`"
        )


def _merged(engine: Engine, verb: str, launch: Launch) -> Launch:
    """Have `sh` join the two streams as a terminal does. The engine would lose their order."""
    target, *command = launch.operands
    if verb == "exec":
        has_sh = command and not engine.call("exec", target, "sh", "-c", ":").returncode
        return Launch(launch.options, [target, "sh", *_MERGING, *command]) if has_sh else launch
    options = [
        f"{name}={value}" for name, value in launch.options if name in {"--platform", "--pull"}
    ]
    trial = ("run", "--rm", "--network=none", "--entrypoint=sh", *options, target, "-c", ":")
    if engine.call(*trial, timeout=None).returncode:  # it may first have to pull the image
        return launch
    image = json.loads(engine.ask("image", "inspect", "--format={{json .Config}}", target) or "{}")
    entry, given = image.get("Entrypoint") or [], launch.values("--entrypoint")[-1:]
    if given:
        entry = json.loads(given[0]) if given[0].startswith("[") else list(filter(None, given))
    elif not command:
        command = image.get("Cmd") or []
    if not entry:
        return Launch(launch.options, [target, "sh", *_MERGING, *command]) if command else launch
    if not launch.has("--rm"):  # `docker commit` would keep the changed entry point
        return launch
    launch = launch.without("--entrypoint").adding(Option("--entrypoint", "sh"))
    return Launch(launch.options, [target, *_MERGING, *entry, *command])
