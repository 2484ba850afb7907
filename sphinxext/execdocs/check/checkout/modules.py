"""A checkout's Python modules, and what the names in them stand for.

A module is known by its stem: its path, less `.py` or `/__init__.py`.
"""

import ast
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ..block import PythonCode
from .filetree import FileTree
from .project import project_in

Function = ast.FunctionDef | ast.AsyncFunctionDef
_NOT_THE_PROJECT = {"docs", "example", "examples", "test", "tests", "third_party", "templates"}
# With one of these, a module may have names that its text does not show.
_DYNAMIC = ("__getattr__", "globals()", "locals()", "vars()", "sys.modules", "__path__", "exec(")
_BUILDS = ("*setup.py", "*.toml", "*CMakeLists.txt", "*.cmake", "*meson.build", "*BUILD*")


class Import(NamedTuple):
    """A module, with the dots of a relative import, and perhaps a name from it."""

    module: str
    name: str = ""


class Definition(NamedTuple):
    """A module, or a function, class or expression in one."""

    stem: str
    node: ast.AST | None = None
    is_bound: bool = False  # an instance of the class, or a method that has its `self`


_Binding = ast.AST | Import | None  # what a name is bound to, or None if that is not known
Names = Mapping[str, list[_Binding]]
Value = Definition | str | None  # a dotted name from outside the checkout, or None if not known


class Modules:
    """Looks names up as Python would, without importing anything."""

    def __init__(self, tree: FileTree) -> None:
        self.tree = tree
        tops = (each for each in tree.folders if each.count("/") < 2)
        own = (each for each in tops if _NOT_THE_PROJECT.isdisjoint(each.split("/")))
        self.projects = {project: each for each in own if (project := project_in(tree, each))}
        self.scripts = {name: at for each in self.projects for name, at in each.scripts.items()}
        self.packages = self._installed()
        self.code = cache(lambda stem: PythonCode(tree.text_of(self.file_of(stem))))
        self.names_in = cache(lambda stem: names_bound(own_nodes(self.code(stem).tree)))
        self._following: list[object] = []  # so that a circle of names ends

    def _installed(self) -> dict[str, str]:
        """The stems of top-level packages: the only one, or those that the project points to."""
        found = {
            name: posixpath.join(root, name)
            for folder in reversed(self.projects.values())  # so that the outermost wins
            for inner in ("lib", "python", "", "src")
            for root in [posixpath.join(folder, inner).rstrip("/")]
            for name in {*self.tree.folders.get(root, ())} - _NOT_THE_PROJECT
            if posixpath.join(root, name, "__init__.py") in self.tree.paths
        }
        names = [self.tree.folder.name.lower(), *(each.name for each in self.projects)]
        own = {name.replace("-", "_") for name in names}
        own |= {target.replace(":", ".").partition(".")[0] for target in self.scripts.values()}
        own |= {name for name, stem in found.items() if "/src/" in f"/{stem}" or len(found) == 1}
        return {name: stem for name, stem in found.items() if name in own or name.lower() in own}

    def file_of(self, stem: str) -> str:
        """The file that holds a module, or nothing."""
        files = (f"{stem}/__init__.py", f"{stem}.py")
        return next((file for file in files if file in self.tree.paths), "")

    def stem_of(self, module: str, *folders: str) -> str | None:
        """Where a module would be, if it is in one of the folders or its package is installed."""
        top, *rest = module.split(".")
        local = (posixpath.join(folder, top) for folder in folders)
        found = (e for e in local if self.file_of(e) or self.file_of(posixpath.join(e, *rest)))
        stem = next(found, self.packages.get(top))
        return posixpath.join(stem, *rest) if stem else None

    def resolve(self, node: _Binding, stem: str, local: Names | None = None) -> Value:
        """What an expression or import in a module stands for. `local` names hide the module's."""
        match node:
            case Import():
                return self._imported(node, stem)
            case ast.Name(name):
                names = local if local and name in local else self.names_in(stem)
                return self._bound(names[name], stem, local) if name in names else name
            case ast.Attribute(owner, name):
                return self.member(self.resolve(owner, stem, local), name)
            case ast.Call(function):
                match self.resolve(function, stem, local):
                    case Definition(_, ast.ClassDef(), False) as made:
                        return made._replace(is_bound=True)
        return Definition(stem, node) if node else None

    def member(self, owner: Value, name: str) -> Value:
        """What `owner.name` stands for."""
        match owner:
            case str():
                return f"{owner}.{name}"
            case Definition(stem, None):
                inner = Definition(f"{stem}/{name}") if self.file_of(f"{stem}/{name}") else None
                return self._bound(self.names_in(stem).get(name, []), stem) or inner
            case Definition(stem, ast.ClassDef() as node, is_bound):
                match names_bound(own_nodes(node)).get(name):
                    case [ast.FunctionDef() | ast.AsyncFunctionDef() as method]:
                        kinds = [*map(ast.unparse, method.decorator_list)]
                        has_self = is_bound and "staticmethod" not in kinds
                        return Definition(stem, method, has_self or "classmethod" in kinds)
                    case None if base := self.base_of(owner):
                        return self.member(base._replace(is_bound=is_bound), name)
        return None

    def base_of(self, child: Definition) -> Definition | None:
        """The base of a class that has just one, in the checkout."""
        bases = getattr(child.node, "bases", ())
        match [self.resolve(each, child.stem) for each in bases]:
            case [Definition(_, ast.ClassDef() as node) as base] if node is not child.node:
                return base
        return None

    def _bound(self, bindings: list[_Binding], stem: str, local: Names | None = None) -> Value:
        """The value of a name, if all its bindings agree."""
        if any(each is bindings for each in self._following):
            return None
        self._following.append(bindings)
        values = {self.resolve(each, stem, local) for each in bindings}
        self._following.pop()
        return values.pop() if len(values) == 1 else None

    def _imported(self, what: Import, importer: str) -> Value:
        """What an import in a module gives."""
        name, folders = what.module.lstrip("."), self.file_of(importer).split("/")
        if dots := len(what.module) - len(name):
            stem: str | None = "/".join([*folders[:-dots], *name.split(".")]).rstrip("/")
        else:  # A script imports from its own folder too.
            is_script = importer and not importer.startswith(tuple(self.packages.values()))
            stem = self.stem_of(name, *(["/".join(folders[:-1]), ""] if is_script else []))
        module = Definition(stem) if stem else name
        return self.member(module, what.name) if what.name else module

    def lacks(self, stem: str, name: str, depth: int = 0) -> bool:
        """Whether a module surely has no such name, not even one that its build makes."""
        names, beside = self.names_in(stem), self.tree.folders.get(stem, [])
        if name in names or name in {each.partition(".")[0] for each in beside}:
            return False
        code = self.code(stem)
        is_dynamic = "global " in code.text or any(trick in code.text for trick in _DYNAMIC)
        if is_dynamic or code.error or not self.file_of(stem):
            return False
        # A call such as `alias(__name__)` may fill the module.
        calls = "".join(ast.unparse(each) for each in code.tree.body if isinstance(each, ast.Expr))
        if "__name__" in calls or name[0] == "_" or "_pb2" in name:
            return False
        for star in (each for each in names.get("*", ()) if isinstance(each, Import)):
            source = self._imported(Import(star.module), stem)
            if not isinstance(source, Definition) or depth > 8:
                return False
            if not self.lacks(source.stem, name, depth + 1):
                return False
        is_built = bool(beside) and self.tree.mentions(name, *_BUILDS)
        return not (is_built or self.tree.ignores(f"{stem}/{name}", f"{stem}/{name}.py"))

    def first_missing(self, stem: str) -> str | None:
        """The stem of the first module on the way to this one that surely is not there."""
        parent, name = posixpath.split(stem)
        if self.file_of(stem) or self.tree.has(stem):
            return None
        if self.file_of(parent):
            return stem if self.lacks(parent, name) else None
        return self.first_missing(parent)


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Every node of a module, class or function, but for what is inside those that it defines."""
    pending = [*ast.iter_child_nodes(scope)]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, Function | ast.ClassDef):
            pending += ast.iter_child_nodes(node)


def names_bound(nodes: Iterable[ast.AST]) -> Names:
    """The names that the nodes bind. Each node must come after its parent."""
    names: dict[str, list[_Binding]] = {}
    assigned: dict[ast.AST, ast.expr | None] = {}
    for node in nodes:
        match node:
            case ast.Import(aliases):
                for each in aliases:
                    module = each.name if each.asname else each.name.partition(".")[0]
                    names.setdefault(each.asname or module, []).append(Import(module))
            case ast.ImportFrom(source, aliases, level):
                for each in aliases:
                    imported = Import("." * level + (source or ""), each.name)
                    names.setdefault(each.asname or each.name, []).append(imported)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                names.setdefault(name, []).append(node)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value):
                assigned[target] = value
            case ast.Name(name, ast.Store()) | ast.arg(name):
                names.setdefault(name, []).append(assigned.get(node))
    return names


modules_in = cache(Modules)
