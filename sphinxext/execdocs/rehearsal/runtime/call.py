"""The entry point: `KEY WORD...` runs the stand-in of that key."""

from __future__ import annotations

import os
import sys

from .arguments import Call
from .effects import perform
from .world import CONTAINER, NOT_FOUND, STAGE, Refused, World, become, matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .world import Data


def main() -> None:
    _, key, *words = sys.argv
    name = key
    if STAGE not in os.environ:
        sys.exit(f"{name}: a stand-in cannot run once ${STAGE} is unset")
    try:
        world = World(os.environ[STAGE], os.environ.get(CONTAINER))
        spec = _choose(world, key, words)
        name = spec.get("file", key)
        _run(name, spec, _accept(world, spec, words))
        sys.stdout.flush()
    except Refused as refusal:
        print(f"{name}: {refusal}", file=sys.stderr)
        sys.exit(refusal.status)
    except BrokenPipeError:
        os._exit(141)
    except OSError as error:
        sys.exit(f"{name}: {error.filename}: {error.strerror}")
    except KeyboardInterrupt:
        sys.exit(130)


def _choose(world: World, key: str, words: list[str]) -> Data:
    """The first stand-in that applies here. They are stored in order of precedence."""
    for spec in world.standins(key):
        images = spec.get("images")
        if not images or (world.container and matches(world.container["image"], images)):
            return spec
    utility = f"{world.setup['tools']}/{key}"
    if os.path.exists(utility):
        become([utility, *words], os.environ)
    raise Refused(NOT_FOUND, 127)


def _accept(world: World, spec: Data, words: list[str]) -> Call:
    try:
        return Call(world, spec, words)
    except Refused as refusal:
        # The stand-in may be the one that is wrong.
        raise Refused(
            f"{refusal}\n(says the stand-in at {spec['place']})", refusal.status
        ) from None


def _run(name: str, spec: Data, call: Call) -> None:
    if call.wants_help:
        print("usage:", name, *call.verbs)
        for each in call.spec["options"] + call.spec["arguments"]:
            print(" ", ", ".join(each["names"]))
        for verb in call.spec["commands"]:
            print(" ", verb)
        return
    perform(call, call.spec["does"])
    if "module" in spec:
        __import__(spec["module"], globals(), fromlist=["main"], level=1).main(call)
