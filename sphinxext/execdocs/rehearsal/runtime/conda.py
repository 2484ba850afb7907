"""`conda`: knows which environments the page has made. Their programs are the rehearsal's own."""

import os
import re

from .arguments import Call
from .files import write_files
from .world import ToolError, exec_command

_USE_AN_ENVIRONMENT = {"activate", "install", "list", "remove", "run", "update"}
# Pages source these so that `conda activate` works. Here it works without them.
_SHELL_HOOKS = {"etc/profile.d/conda.sh": "", "bin/activate": 'conda activate "$@"\n'}


def main(call: Call) -> None:
    """Make an environment, or refuse one that nothing made."""
    verb, folder = " ".join(call.verbs), f"{call.world.state}/conda"
    if verb == "info" and call.get("base"):
        write_files(call.world.setup, folder, _SHELL_HOOKS)
        print(folder)
    name = call.get("name") or call.get("prefix")
    if verb in {"env create", "env update"}:
        with open(
            call.world.to_read(call.get("file") or "environment.yml"), errors="replace"
        ) as file:
            # A stand-in's empty file does not say what it would make.
            name = name or "".join(re.findall(r"(?m)^name:\W*([\w.-]+)", file.read())[:1]) or "*"
    if verb == "create" and not name and not call.get("file"):
        raise ToolError("one of the arguments -n/--name -p/--prefix is required", 2)
    os.makedirs(f"{folder}/made", exist_ok=True)
    own = os.path.basename(name.rstrip("/"))
    if verb in {"create", "env create", "env update"}:
        open(f"{folder}/made/{own or '*'}", "a").close()
    # An image may come with environments of its own.
    known = (
        own in {"", "base"} or call.world.container or {own, "*"} & {*os.listdir(f"{folder}/made")}
    )
    if verb in _USE_AN_ENVIRONMENT and not known:
        raise ToolError(f"Could not find conda environment: {name}")
    removes = verb == "env remove" or (verb == "remove" and call.get("all"))
    if removes and own in os.listdir(f"{folder}/made"):
        os.remove(f"{folder}/made/{own}")
    if verb == "activate":
        open(f"{folder}/active", "a").close()
    if verb == "run":
        exec_command(call.all("command"), os.environ)
