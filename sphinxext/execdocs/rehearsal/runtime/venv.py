"""`python3 -m venv`: a real environment, made at once, whose pip is the stand-in."""

import os
import shutil
from venv import EnvBuilder

from ...syntax.environments import gets_pip
from .arguments import Call
from .files import write_files
from .modules import WITHOUT_PIP
from .world import SITE_PACKAGES, append


def main(call: Call) -> None:
    """Make each environment."""
    for folder in call.all("folder"):
        make_environment(call, folder)


def make_environment(call: Call, name: str) -> None:
    """Make an environment that sees this interpreter's packages, as nothing gets installed."""
    world = call.world
    folder, prompt = world.to_write(name), call.get("prompt") or None
    EnvBuilder(symlinks=True, clear=bool(call.get("clear")), prompt=prompt).create(folder)
    ours = os.path.join(os.path.dirname(world.setup["tools"]), SITE_PACKAGES)
    shutil.copytree(ours, os.path.join(folder, SITE_PACKAGES), dirs_exist_ok=True)
    if gets_pip(call.reading):
        add_pip(call, folder)
    else:
        append(f"{folder}/{WITHOUT_PIP}", "")


def add_pip(call: Call, folder: str) -> None:
    """Put the stand-in in an environment."""
    write_files(call.world.setup, f"{folder}/bin", {n: {"key": n} for n in ("pip", "pip3")})
