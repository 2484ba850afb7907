"""`cmake`: finds the project and marks the build folder. Nothing is compiled."""

import os

from .arguments import Call
from .files import write_files
from .world import ToolError

_CACHE = "CMakeCache.txt"
# It includes others, so `make` cannot tell which targets it lacks.
_MAKEFILE = "include CMakeFiles/*.make\n"


def main(call: Call) -> None:
    """Configure, or check that the folder to build was configured."""
    world = call.world
    if call.verbs in (["--build"], ["--install"]) and "--preset" not in call.words:
        folder = "".join(call.words[1:2])
        if not os.path.exists(world.to_read(f"{folder}/{_CACHE}")):
            raise ToolError(f"could not load cache: {folder} is not a configured build folder")
    if call.verbs:
        return
    source = call.get("S") or call.get("H") or call.get("folder") or "."
    if not any(os.path.exists(world.to_read(f"{source}/{n}")) for n in ("CMakeLists.txt", _CACHE)):
        raise ToolError(
            f'The source directory "{source}" does not appear to contain CMakeLists.txt'
        )
    if not call.get("preset"):
        files = {_CACHE: "", "build.ninja" if "Ninja" in call.get("G") else "Makefile": _MAKEFILE}
        write_files(world.setup, world.to_write(call.get("B") or "."), files)
