"""A Python project, as its `pyproject.toml`, `setup.py` and `setup.cfg` declare it."""

import posixpath
import re
import sys
from functools import cache
from typing import Any

from packaging.utils import canonicalize_name

from .filetree import FileTree

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_SETUP_NAME = re.compile(r"""(?m)(?:^ *|\()name *= *["']?([\w.-]+)""")
_SETUP_SCRIPT = re.compile(r"""(?m)(?:^ +|["'])([\w.-]+) *= *([\w.]+:[\w.]+) *(?:["']|$)""")


class Project:
    """The project in one folder: its name, console scripts, extras and dependency groups."""

    def __init__(self, tree: FileTree, folder: str) -> None:
        toml, *others = (tree.text_of(posixpath.join(folder, name)) for name in _BUILD_FILES)
        setup = "\n".join(others)
        try:
            data = tomllib.loads(toml)
        except (ValueError, RecursionError):
            data = {}
        declared = _table(data, "tool", "poetry") | _table(data, "project")
        name = declared.get("name") or "".join(_SETUP_NAME.findall(setup)[:1])
        self.name: str = canonicalize_name(str(name))
        self.scripts = dict(_SETUP_SCRIPT.findall(setup.partition("console_scripts")[2]))
        self.scripts |= {name: str(target) for name, target in _table(declared, "scripts").items()}
        self.groups = {"dev", *map(canonicalize_name, _table(data, "dependency-groups"))}
        self.extras: set[str] | None = None  # None if the build works them out
        if "project" in data and "optional-dependencies" not in str(declared.get("dynamic")):
            self.extras = {*map(canonicalize_name, _table(declared, "optional-dependencies"))}
        elif "extras_require={" in setup.replace(" ", "") or ".extras_require]" in setup:
            self.extras = {*map(canonicalize_name, re.findall(r"[\w.-]+", setup))}  # any word


@cache
def project_in(tree: FileTree, folder: str) -> Project | None:
    """The project whose build files are in the folder."""
    return Project(tree, folder) if {*_BUILD_FILES} & {*tree.folders.get(folder, ())} else None


def _table(table: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}
