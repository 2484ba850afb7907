"""`make`: checks that there is a makefile with these targets. No recipe is run."""

import os
import re

from .arguments import Call
from .world import ToolError

_NAMES = ("GNUmakefile", "makefile", "Makefile")


def main(call: Call) -> None:
    """Refuse a missing makefile, or a target missing from one that spells out all its rules."""
    for folder in call.all("directory"):
        os.chdir(call.world.to_read(folder))
    paths = call.all("file") or [name for name in _NAMES if os.path.exists(name)][:1]
    if not paths:
        raise ToolError("*** No makefile found.  Stop.", 2)
    text = ""
    for path in paths:
        with open(call.world.to_read(path), errors="replace") as file:
            text += file.read().replace("\\\n", " ")
    heads = " ".join(re.findall(r"(?m)^([^\t#=:\n][^#=:\n]*)::?(?!=)", text))
    if (
        not heads
        or re.search("[$%]", heads)
        or re.search(r"(?m)^\s*(-|s)?include\s|\$\(eval", text)
    ):
        return
    for target in call.all("target"):
        is_job_count = target.isdigit() and call.get("jobs")
        if not ("=" in target or is_job_count or target in heads.split() or os.path.exists(target)):
            raise ToolError(f"*** No rule to make target '{target}'.  Stop.", 2)
