"""`sysctl`: reads and writes the pretend host's files below /proc/sys."""

import os

from .arguments import Call
from .world import ToolError


def main(call: Call) -> None:
    """Print or set each key. One that neither the pretend host nor this kernel has is refused."""
    world = call.world
    if (call.get("load") or call.get("system")) and not world.is_root:
        raise ToolError("permission denied: this needs root")
    if call.get("load"):
        _require_files(call)
        return
    for setting in call.all("setting"):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if call.get("write") and not equals:
            raise ToolError(f'"{setting}" must be of the form name=value')
        path = "/proc/sys/" + (key if "/" in key else key.replace(".", "/"))
        if not os.path.isfile(world.to_read(path)):
            raise ToolError(f"cannot stat {path}: No such file or directory")
        if equals and not world.is_root:
            raise ToolError(f'permission denied on key "{key}": this needs root')
        if equals and path in world.setup["kernel_files"]:
            with open(world.host + path, "w") as file:
                file.write(f"{value}\n")
        if not equals:
            with open(world.to_read(path)) as file:
                value = file.read().strip()
        if not (equals and call.get("quiet")):
            print(value if call.get("values") else f"{key} = {value}")


def _require_files(call: Call) -> None:
    """Refuse a file for `-p` that is missing. A bare `-p` has the value `true`."""
    for path in {*call.all("load"), *call.all("setting")} - {"true", "-"}:
        if not os.path.isfile(call.world.to_read(path)):
            raise ToolError(f'cannot open "{path}": No such file or directory')
