"""What a stand-in `does` once its command line is accepted."""

from __future__ import annotations

import os
import re
import sys

from .world import ToolError, matches, spawn, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Call
    from .world import Data, World

PLACEHOLDER = r"\$(\$?)\{([^{}|]*)(?:\|([^{}]*))?\}"  # `$${x}` is the text `${x}`
_DEPTH, _MAX_DEPTH = "EXECDOCS_STANDIN_DEPTH", 10
FILTERS = {"basename": os.path.basename, "dirname": os.path.dirname}


def perform(call: Call, effects: list[Data]) -> None:
    """Do each effect whose conditions hold, in order."""
    for effect in effects:
        wanted = all(_holds(call, test) for test in effect.get("if", ()))
        barred = "unless" in effect and all(_holds(call, test) for test in effect["unless"])
        if wanted and not barred:
            _perform(call, effect)


def _perform(call: Call, effect: Data) -> None:
    action, world = effect["action"], call.world
    value = effect[action]
    text = _fill(call, value) if isinstance(value, str) else ""
    match action:
        case "then":
            perform(call, value)
        case "needs":
            _require(world, text)
        case "prints":
            print(text.removesuffix("\n"), flush=True)
        case "fails":
            print(text.removesuffix("\n"), file=sys.stderr)
            sys.exit(effect.get("status", 1))
        case "makes":
            os.makedirs(world.to_write(text or "."), exist_ok=True)
        case "writes":
            with open(world.to_write(text), "a" if effect.get("append") else "w") as file:
                file.write(_fill(call, effect.get("text", "")))
        case "runs":
            _run(call, value)
        case _:
            _network(call, effect, text)


def _network(call: Call, effect: Data, text: str) -> None:
    from . import network

    if effect["action"] == "connects":
        network.connect(call.world, text)
    else:
        routes = {route: _fill(call, body) for route, body in effect.get("routes", {}).items()}
        network.serve(call.world, text, routes)


def _run(call: Call, words: list[str]) -> None:
    command: list[str] = []
    for word in words:
        whole = re.fullmatch(r"\$\{(\w+)\}", word)
        command += call.all(whole[1]) if whole else [_fill(call, word)]
    if not command:
        raise ToolError("a command to run is required", 2)
    depth = int(os.environ.get(_DEPTH, "0")) + 1
    if depth > _MAX_DEPTH:
        raise ToolError(f"stand-ins run one another more than {_MAX_DEPTH} deep")
    if "file" in call.spec and command[0] == call.name:
        # A file that runs the command of its own name may be first on the path.
        command[0] = f"{call.world.setup['launchers']}/{call.name}"
    if status := spawn(command, {**os.environ, _DEPTH: str(depth)}):
        sys.exit(status)


def _require(world: World, need: str) -> None:
    kind, _, name = need.partition("=")
    if kind == "root" and not world.is_root:
        raise ToolError("Permission denied: this needs root")
    if kind == "env" and not os.environ.get(name):
        where = " in the container; pass it in with -e" if world.container else ""
        raise ToolError(f"{name} is not set{where}")
    if kind == "path" and not os.path.exists(world.to_read(name)):
        raise ToolError(f"{name}: No such file or directory")
    if kind == "device" and world.container:
        passed = world.container["devices"]
        if not any(within(name, device) or within(device, name) for device in passed):
            raise ToolError(f"{name} is not in the container; pass it in with --device")


def _holds(call: Call, test: str) -> bool:
    name, equals, globs = test.partition("=")
    values = _lookup(call, name)
    if not equals:
        return any(values)
    return any(matches(value, globs.split("|")) for value in values or [""])


def _lookup(call: Call, name: str) -> list[str]:
    owner, _, fact = name.partition(".")
    if fact:
        return [(os.environ if owner == "env" else call.facts.get(owner, {})).get(fact, "")]
    return call.all(name) if name in call.lists else call.all(name)[-1:]


def _fill(call: Call, text: str) -> str:
    def value(match: re.Match[str]) -> str:
        escaped, name, how = match.groups()
        if escaped:
            return match[0][1:]
        return " ".join(FILTERS[how](each) if how else each for each in _lookup(call, name))

    return re.sub(PLACEHOLDER, value, text) if "${" in text else text
