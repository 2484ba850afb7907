"""The entry point: `KEY WORD...` runs the stand-in of that key."""

from __future__ import annotations

import os
import sys

from .arguments import Call
from .effects import perform
from .world import (
    CONTAINER,
    STAGE,
    ToolError,
    World,
    append,
    exec_command,
    exit_not_found,
    matches,
    note_unchecked,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .world import Data


def main() -> None:
    """Run the stand-in, and end as its tool would."""
    _, key, *words = sys.argv
    name = key
    if STAGE not in os.environ:
        sys.exit(f"{name}: a stand-in cannot run once ${STAGE} is unset")
    try:
        world = World(os.environ[STAGE], os.environ.get(CONTAINER))
        spec = _choose(world, key, words)
        name = spec.get("file", key)
        image = world.container["image"] if world.container else None
        append(f"{world.state}/calls", ascii((key, words, image)))
        run(Call(world, spec, [*spec.get("verbs", ()), *words], name))
        sys.stdout.flush()
        os._exit(0)  # taking the interpreter down in good order costs a tenth of a call
    except ToolError as error:
        print(f"{name}: {error}", file=sys.stderr)
        sys.exit(error.status)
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
        exec_command([utility, *words], os.environ)
    return exit_not_found(key)


def run(call: Call) -> None:
    """Check the command line, and do what the stand-in does."""
    spec, level = call.spec, call.reading.level
    module = spec.get("module") and __import__(spec["module"], globals(), None, ["main"], 1)
    if spec.get("draft"):
        note_unchecked("draft", call.name)
    # A program that gets the words, such as the real git, is the judge of them.
    if not getattr(module, "hands_words_on", lambda _: False)(call):
        call.check()
        if call.get("help") == "true":
            print("usage:", call.name, *call.verbs)
            for each in level.own_options + level.arguments:
                print(" ", ", ".join(each.names))
            for verb in level.commands:
                print(" ", verb)
            return
        if "grammar" in spec and call.reading.only_asks:
            print(f"{spec['grammar']} version {level.version}, a stand-in")
            return
    perform(call, level.data.get("does", []))
    if module:
        module.main(call)
