"""The Python packages of a checkout, as its build files declare them."""

import ast
import posixpath
import re
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from packaging.utils import canonicalize_name

from ..block import PythonCode
from .filetree import FileTree

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_NOT_THE_PROJECT = {"docs", "example", "examples", "test", "tests", "third_party", "templates"}
_SETUP_NAME = re.compile(r"""(?m)(?:^ *|\()name *= *["']?([\w.-]+)""")
_SETUP_SCRIPT = re.compile(r"""(?m)(?:^ +|["'])([\w.-]+) *= *([\w.]+:[\w.]+) *(?:["']|$)""")


class BuildFiles:
    """The `pyproject.toml`, `setup.py` and `setup.cfg` of one folder."""

    def __init__(self, tree: FileTree, folder: str) -> None:
        self.folder = folder
        toml, *setup = (tree.text_of(posixpath.join(folder, name)) for name in _BUILD_FILES)
        self._setup = "\n".join(setup).strip()
        try:
            self._toml = tomllib.loads(toml)
        except (ValueError, RecursionError):
            self._toml = {}
        self.exist = bool(self._toml or self._setup)

    def _table(self, *keys: str) -> dict[str, Any]:
        table: Any = self._toml
        for key in keys:
            table = table.get(key) if isinstance(table, dict) else None
        return table if isinstance(table, dict) else {}

    @property
    def name(self) -> str:
        """The name under which it is installed, in its canonical form."""
        declared = (self._table("tool", "poetry") | self._table("project")).get("name")
        return canonicalize_name(str(declared or "".join(_SETUP_NAME.findall(self._setup)[:1])))

    @property
    def scripts(self) -> dict[str, str]:
        """Each console script's `module:function`."""
        declared = self._table("tool", "poetry", "scripts") | self._table("project", "scripts")
        if "console_scripts" in self._setup:
            declared |= dict(_SETUP_SCRIPT.findall(self._setup.partition("console_scripts")[2]))
        return {name: target for name, target in declared.items() if isinstance(target, str)}

    @property
    def extras(self) -> set[str] | None:
        """The names of its extras, or None if the build works them out."""
        project = self._table("project")
        if project and "optional-dependencies" not in str(project.get("dynamic")):
            names = [*self._table("project", "optional-dependencies")]
        elif re.search(r"extras_require *= *\{|\[options.extras_require]", self._setup):
            names = re.findall(r"[\w.-]+", self._setup)  # Any word of the script may be one.
        else:
            return None
        return {*map(canonicalize_name, names)}

    @property
    def groups(self) -> set[str]:
        """The names of its dependency groups."""
        names = [*self._table("dependency-groups")]
        if "dev-dependencies" in self._table("tool", "uv"):
            names.append("dev")
        return {*map(canonicalize_name, names)}


class Packages:
    """What a checkout installs, and where its modules are.

    A module is named by its stem: its path, less `.py` or `/__init__.py`.
    """

    def __init__(self, tree: FileTree) -> None:
        self.tree = tree
        self._parsed: dict[str, ast.Module | None] = {}
        folders = {posixpath.dirname(p) for name in _BUILD_FILES for p in tree.ending_in(name)}
        self.builds = [
            build_files(tree, folder)
            for folder in sorted(folders)
            if folder.count("/") < 2 and _NOT_THE_PROJECT.isdisjoint(folder.split("/"))
        ]
        self.scripts = {name: at for each in self.builds for name, at in each.scripts.items()}

    @cached_property
    def stems(self) -> dict[str, str]:
        """The top-level packages that are installed, by name.

        Of several, those count that are in `src`, named after the project, or hold a script.
        """
        found = {
            name: posixpath.join(root, name)
            for each in self.builds
            for inner in ("lib", "python", "", "src")
            for root in [posixpath.join(each.folder, inner).rstrip("/")]
            for name in self.tree.names_in(root)
            if name not in _NOT_THE_PROJECT
            and "__init__.py" in self.tree.names_in(posixpath.join(root, name))
        }
        names = {each.name.replace("-", "_") for each in self.builds}
        names |= {target.partition(":")[0].partition(".")[0] for target in self.scripts.values()}
        names.update(name for name, stem in found.items() if f"/{stem}".endswith(f"/src/{name}"))
        names.add(self.tree.folder.name.lower().replace("-", "_"))
        return {
            name: stem for name, stem in found.items() if name.lower() in names or len(found) == 1
        }

    def stem_of(self, module: str, *folders: str) -> str | None:
        """Where a module would be, if its top-level name is in one of the folders or installed."""
        top, *rest = module.split(".")
        local = (posixpath.join(folder, top) for folder in folders)
        found = (stem for stem in local if self.file_of(stem) or self._is_namespace(stem, rest))
        stem = next(found, self.stems.get(top))
        return posixpath.join(stem, *rest) if stem else None

    def _is_namespace(self, stem: str, inner: list[str]) -> bool:
        return bool(inner and self.file_of(posixpath.join(stem, *inner)))

    def file_of(self, stem: str) -> str | None:
        """The file that holds a module."""
        files = (f"{stem}/__init__.py".lstrip("/"), f"{stem}.py")
        return next((file for file in files if self.tree.known_part(file) == file), None)

    def parse(self, file: str) -> ast.Module | None:
        """A file's syntax tree, or None if it does not parse."""
        if file not in self._parsed:
            self._parsed[file] = PythonCode(self.tree.text_of(file)).tree
        return self._parsed[file]

    def imported_stem(self, node: ast.ImportFrom, file: str, *folders: str) -> str | None:
        """The module of a `from` import in a file. None if it is not the checkout's."""
        if not node.level:
            return self.stem_of(node.module or "", *folders)
        package = file.split("/")[: -node.level]
        return "/".join([*package, *filter(None, (node.module or "").split("."))])


def module_statements(body: list[ast.stmt]) -> Iterator[ast.AST]:
    """Every node of a body, but for what is inside its functions and classes."""
    pending: list[ast.AST] = [*reversed(body)]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            pending += reversed(list(ast.iter_child_nodes(node)))


build_files = cache(BuildFiles)
packages_in = cache(Packages)
