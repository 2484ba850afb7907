"""The names that a checkout's modules define, and the parameters of their functions."""

import ast
import posixpath
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from .packages import Packages, module_statements

_Function = ast.FunctionDef | ast.AsyncFunctionDef
# With one of these, a module may have names that its text does not show.
_DYNAMIC = ("__getattr__", "globals()", "locals()", "vars()", "sys.modules", "__path__", "exec(")
_BUILDS = ("*setup.py", "*.toml", "*CMakeLists.txt", "*.cmake", "*meson.build", "*BUILD*")
_KEEP_THE_SIGNATURE = {"staticmethod", "classmethod", "abstractmethod"}
_DEEPEST = 12  # imports of imports, or bases of bases


class Definition(NamedTuple):
    """A module, or a function or class in one."""

    stem: str
    node: _Function | ast.ClassDef | None = None
    is_instance: bool = False  # an instance of the class


class Signature(NamedTuple):
    """What a function or class takes."""

    positional: list[str]
    keywords: list[str] | None  # None if it takes any
    required: list[str]


class Api:
    """Looks names up as Python would. Where the source does not settle one, the answer is None."""

    def __init__(self, packages: Packages) -> None:
        self.packages = packages
        self._bindings: dict[str, dict[str, list[ast.AST]]] = {}

    def names_in(self, stem: str, depth: int = 0) -> set[str] | None:
        """Every name that can be imported from a module."""
        tree, file = self.packages.tree, self.packages.file_of(stem)
        if not file or not (module := self.packages.parse(file)) or depth > _DEEPEST:
            return None
        if any(map(_hands_itself_over, module.body)):
            return None
        text, bindings = tree.text_of(file), self._bound_in(stem)
        if any(trick in text for trick in _DYNAMIC) or "global " in text:
            return None
        names = {*bindings, *(name.partition(".")[0] for name in tree.names_in(stem))}
        for node in bindings.get("*", ()):
            assert isinstance(node, ast.ImportFrom)
            source = self.packages.imported_stem(node, file)
            if source is None or (more := self.names_in(source, depth + 1)) is None:
                return None
            names |= more
        return names

    def lacks(self, stem: str, name: str) -> bool:
        """Whether a module surely has no such name, not even one that its build makes."""
        names, tree = self.names_in(stem), self.packages.tree
        if names is None or name in names or name.startswith("_") or "_pb2" in name:
            return False
        if tree.ignores(f"{stem}/{name}", f"{stem}/{name}.py"):
            return False
        return not (tree.is_folder(stem) and tree.mentions(name, _BUILDS))

    def first_missing(self, stem: str) -> str | None:
        """The stem of the first module on the way to this one that surely is not there."""
        parent, name = posixpath.split(stem)
        if self.packages.file_of(stem) or self.packages.tree.has(stem):
            return None
        if self.packages.file_of(parent):
            return stem if self.lacks(parent, name) else None
        return self.first_missing(parent)

    def member(self, owner: Definition, name: str, depth: int = 0) -> Definition | None:
        """What `owner.name` is."""
        if depth > _DEEPEST or isinstance(owner.node, _Function):
            return None
        if owner.node:
            return self._inherited(owner, name)
        match self._bound_in(owner.stem).get(name):
            case [ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() as node]:
                return Definition(owner.stem, node)
            case [ast.ImportFrom(names=aliases) as node]:
                stem = self.packages.imported_stem(node, self.packages.file_of(owner.stem) or "")
                real = next(each.name for each in aliases if name == (each.asname or each.name))
                if stem != owner.stem:
                    return self.member(Definition(stem), real, depth + 1) if stem else None
            case [_, *_]:
                return None
        stem = f"{owner.stem}/{name}"
        return Definition(stem) if self.packages.file_of(stem) else None

    def signature(self, callee: Definition) -> Signature | None:
        """The parameters that a call has to match."""
        node = callee.node
        if isinstance(node, _Function):
            decorators = {ast.unparse(each) for each in node.decorator_list}
            is_bound = callee.is_instance and "staticmethod" not in decorators
            return _signature(node.args, is_bound) if decorators <= _KEEP_THE_SIGNATURE else None
        if not node or callee.is_instance or not (lineage := self._lineage(callee)):
            return None
        fields: dict[str, bool] = {}  # of dataclasses, and whether each is required
        for _, each, _ in lineage:
            assert isinstance(each, ast.ClassDef)
            decorators = {
                ast.unparse(one).rpartition("dataclasses.")[2] for one in each.decorator_list
            }
            methods = {one.name for one in each.body if isinstance(one, _Function)}
            if each.keywords or "__new__" in methods or decorators - {"dataclass"}:
                return None
            if "__init__" in methods:
                init = None if fields or decorators else self.member(callee, "__init__")
                return self.signature(init._replace(is_instance=True)) if init else None
            if decorators:
                fields = _fields(each) | fields
        if not fields or len(lineage[-1].node.bases):  # type: ignore[union-attr]
            return None
        return Signature([*fields], [*fields], [name for name in fields if fields[name]])

    def _lineage(self, owner: Definition) -> list[Definition]:
        """The class and its bases, for as long as each has one base, in the checkout."""
        lineage: list[Definition] = []
        base: Definition | None = owner
        while base and isinstance(base.node, ast.ClassDef) and len(lineage) < _DEEPEST:
            lineage.append(base)
            match base.node.bases:
                case [ast.Name(name)]:
                    base = self.member(Definition(base.stem), name, len(lineage))
                case _:
                    break
        return lineage

    def _inherited(self, owner: Definition, name: str) -> Definition | None:
        for stem, node, _ in self._lineage(owner):
            assert node
            match _bindings(node.body).get(name):
                case [ast.FunctionDef() | ast.AsyncFunctionDef() as method]:
                    is_of_class = "classmethod" in map(ast.unparse, method.decorator_list)
                    return Definition(stem, method, owner.is_instance or is_of_class)
                case [_, *_]:
                    break
        return None

    def _bound_in(self, stem: str) -> dict[str, list[ast.AST]]:
        if stem not in self._bindings:
            file = self.packages.file_of(stem)
            module = self.packages.parse(file) if file else None
            self._bindings[stem] = _bindings(module.body) if module else {}
        return self._bindings[stem]


def _hands_itself_over(statement: ast.stmt) -> bool:
    """Whether this is a call such as `alias(__name__)`, which may fill or replace the module."""
    match statement:
        case ast.Expr(ast.Call(args=arguments)):
            return "__name__" in map(ast.unparse, arguments)
    return False


def _bindings(body: list[ast.stmt]) -> dict[str, list[ast.AST]]:
    """The nodes that bind each name in a body."""
    bindings: dict[str, list[ast.AST]] = defaultdict(list)
    for node in module_statements(body):
        for name in names_bound_by(node):
            bindings[name].append(node)
    return bindings


def names_bound_by(node: ast.AST) -> list[str]:
    """The names that one node binds."""
    match node:
        case ast.Import(aliases) | ast.ImportFrom(names=aliases):
            return [each.asname or each.name.partition(".")[0] for each in aliases]
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Name(name, ast.Store()) | ast.arg(name):
            return [name]
    return []


def _signature(arguments: ast.arguments, is_bound: bool) -> Signature:
    positional = [each.arg for each in arguments.posonlyargs + arguments.args]
    required = positional[: len(positional) - len(arguments.defaults)]
    named = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    keywords = [each.arg for each in arguments.args + arguments.kwonlyargs]
    if is_bound:
        positional, required = positional[1:], required[1:]
    required += [each.arg for each, default in named if default is None]
    return Signature(positional, None if arguments.kwarg else keywords, required)


def _fields(dataclass: ast.ClassDef) -> dict[str, bool]:
    annotated = (each for each in dataclass.body if isinstance(each, ast.AnnAssign))
    return {
        ast.unparse(each.target): each.value is None
        for each in annotated
        if not any(mark in ast.unparse(each.annotation) for mark in ("ClassVar", "KW_ONLY"))
    }


api_of = cache(Api)
