"""`pip`: checks what it is asked to install, and installs nothing."""

import os
import re

from .arguments import Call
from .world import Refused, World

_NAME = r"[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?"
_EXTRAS = rf"\[\s*{_NAME}(\s*,\s*{_NAME})*\s*\]"
_VERSION = r"(===?|[~!<>]=|[<>])\s*v?\d[\w.*+!-]*"
_URL = r"(\w+\+)?(https?|ssh|file|git)://\S+"
_REQUIREMENT = rf"{_NAME}\s*({_EXTRAS})?\s*({_VERSION}(\s*,\s*{_VERSION})*|@\s*{_URL})?\s*(;.+)?"


def main(call: Call) -> None:
    if call.verbs not in (["install"], ["download"], ["wheel"]):
        return
    wanted = call.all("package") + call.all("editable")
    if not wanted and not call.get("requirement"):
        raise Refused(f"You must give at least one requirement to {call.verbs[0]}")
    for each in wanted:
        _check(call.world, each)


def _check(world: World, wanted: str) -> None:
    if re.fullmatch(_URL, wanted):
        return
    path = world.to_read(re.sub(rf"{_EXTRAS}$", "", wanted))
    is_path = wanted.startswith(".") or ("/" in wanted and "://" not in wanted)
    if wanted.endswith((".whl", ".tar.gz", ".zip")) and "://" not in wanted:
        if not os.path.isfile(path):
            raise Refused(f"{wanted}: No such file or directory")
    elif is_path:
        if not any(os.path.exists(f"{path}/{name}") for name in ("pyproject.toml", "setup.py")):
            raise Refused(f"'{wanted}' is not a folder that holds pyproject.toml or setup.py")
    elif not re.fullmatch(_REQUIREMENT, wanted):
        raise Refused(f"Invalid requirement: '{wanted}'")
