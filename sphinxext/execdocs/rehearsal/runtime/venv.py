"""`python3 -m venv`: a real environment, made at once, whose pip is the stand-in."""

import os
import shutil
from venv import EnvBuilder

from .arguments import Call
from .files import write_files
from .world import SITE_PACKAGES


def main(call: Call) -> None:
    setup = call.world.setup
    builder = EnvBuilder(
        symlinks=True, clear=bool(call.get("clear")), prompt=call.get("prompt") or None
    )
    for folder in map(call.world.to_write, call.all("folder")):
        builder.create(folder)
        ours = os.path.join(os.path.dirname(setup["tools"]), SITE_PACKAGES)
        shutil.copytree(ours, os.path.join(folder, SITE_PACKAGES), dirs_exist_ok=True)
        if not call.get("without_pip"):
            write_files(setup, f"{folder}/bin", {name: {"key": name} for name in ("pip", "pip3")})
