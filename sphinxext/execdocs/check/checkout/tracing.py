"""Trace how a Python program builds its command-line parser, by walking its syntax tree.

The tracer takes every branch, and follows calls and imports within the checkout. A value is a
`Traced` object, or None if it is not known. A value that reaches code which cannot be followed is
*lost*: that code may have added anything to it.
"""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from .api import names_bound_by
from .packages import Packages

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_MARKS = ("parser", "Parser", "add_argument", "click", "typer")  # Other modules are not read.
_MOST_NODES = 200_000
_BRANCHES = (ast.If, ast.For, ast.AsyncFor, ast.While, ast.Match, ast.ExceptHandler)


class UnsettledError(Exception):
    """The source does not settle what the program accepts."""


class Traced:
    """A value that the tracer knows."""

    def attribute(self, name: str) -> "Traced | None":
        return None

    def call(self, arguments: "Arguments") -> "Traced | None":
        arguments.lose()
        return None

    def lose(self) -> None:
        """Code that cannot be followed has got hold of it."""


Value = Traced | None


def lose(*values: Value) -> None:
    """Lose those of the values that are known."""
    for value in filter(None, values):
        value.lose()


class Arguments(NamedTuple):
    """The arguments of a call."""

    positional: list[Value]
    named: dict[str, Value]
    is_whole: bool = True  # False if `*` or `**` adds more

    def constant(self, name: str, default: Any = None) -> Any:
        """A keyword's value: the default if it is not given, and `...` if it is not a constant."""
        value = self.named.get(name, Constant(default))
        return value.value if isinstance(value, Constant) else ...

    def strings(self) -> list[str] | None:
        """The positional arguments, if all are known strings and none can be missing."""
        values = [each.value if isinstance(each, Constant) else None for each in self.positional]
        strings = [value for value in values if isinstance(value, str)]
        return strings if self.is_whole and len(strings) == len(values) else None

    def lose(self) -> None:
        lose(*self.positional, *self.named.values())


@dataclass
class Constant(Traced):
    """A literal."""

    value: Any

    def attribute(self, name: str) -> Value:
        if not isinstance(self.value, str):
            self.value = ...  # The method may change it.
        return None


@dataclass
class Elements(Traced):
    """The elements of a list or tuple, or the parts of a type such as `Annotated[int, ...]`."""

    values: list[Value]

    def attribute(self, name: str) -> Value:
        self.lose()
        self.values = [None]  # The method may change it.
        return None

    def lose(self) -> None:
        lose(*self.values)


@dataclass
class Callback(Traced):
    """A function or method of a library, which the tracer imitates."""

    function: Callable[[Arguments], Value]

    def call(self, arguments: Arguments) -> Value:
        return self.function(arguments)


@dataclass
class External(Traced):
    """A name from outside the checkout, such as `argparse.ArgumentParser` or `int`."""

    tracer: "Tracer"
    name: str

    def attribute(self, name: str) -> Value:
        self.lose()
        return External(self.tracer, f"{self.name}.{name}")

    def call(self, arguments: Arguments) -> Value:
        if imitation := self.tracer.libraries.get(self.name):
            return imitation(self.tracer, arguments)
        if self.name == "dict" and arguments.is_whole and not arguments.positional:
            arguments.lose()
            return Constant(dict.fromkeys(arguments.named))
        return None if self.name == "len" else super().call(arguments)

    def lose(self) -> None:
        if self.name == "sys.argv":  # The program reads or changes its arguments by itself.
            raise UnsettledError


@dataclass
class Scope:
    """The names of a module, a class or a running function."""

    file: str
    names: ChainMap[str, "Value | Callable[[], Value]"]  # An import is read when it is first used.
    branches: int = 0  # how many the tracer was inside when the scope began
    returned: list[Value] = field(default_factory=list)

    def get(self, name: str) -> Value:
        value = self.names.get(name)
        return value() if callable(value) else value

    def inner(self, names: dict[str, Any], branches: int) -> "Scope":
        return Scope(self.file, self.names.new_child(names), branches)


@dataclass
class ModuleValue(Traced):
    """A module of the checkout."""

    tracer: "Tracer"
    stem: str

    def attribute(self, name: str) -> Value:
        file, inner = self.tracer.packages.file_of(self.stem), f"{self.stem}/{name}".lstrip("/")
        scope = self.tracer.load(file) if file else None
        if scope and name in scope.names:
            return scope.get(name)
        return ModuleValue(self.tracer, inner) if self.tracer.packages.file_of(inner) else None


@dataclass
class FunctionValue(Traced):
    """A function of the checkout. `notes` are what decorators have attached to it."""

    tracer: "Tracer"
    node: _Function
    scope: Scope
    owner: Value = None  # the `self` or `cls` of a method
    notes: tuple[Value, ...] = ()  # None stands for a decorator that is not known.

    def call(self, arguments: Arguments) -> Value:
        return self.tracer.run_function(self, arguments)

    def lose(self) -> None:
        lose(self.owner)


@dataclass
class ClassValue(Traced):
    """A class of the checkout, or an instance of one."""

    members: dict[str, Any]
    bases: list[Value]
    is_instance: bool = False  # Its one base is then its class.

    def attribute(self, name: str) -> Value:
        inherited = (base.attribute(name) for base in self.bases if isinstance(base, ClassValue))
        value = self.members.get(name) or next(filter(None, inherited), None)
        if not isinstance(value, FunctionValue):
            return value if isinstance(value, Traced) else None
        kinds = [ast.unparse(each) for each in value.node.decorator_list]
        is_bound = "classmethod" in kinds or (self.is_instance and "staticmethod" not in kinds)
        return replace(value, owner=self if is_bound else None)

    def call(self, arguments: Arguments) -> Value:
        instance = self if self.is_instance else ClassValue({}, [self], is_instance=True)
        method = instance.attribute("__call__" if self.is_instance else "__init__")
        (method or Traced()).call(arguments)
        return None if self.is_instance else instance

    def lose(self) -> None:
        lose(*(each for each in self.members.values() if isinstance(each, Traced)))


class Tracer:
    """Walks one program. `libraries` imitates calls by their dotted names."""

    def __init__(
        self,
        packages: Packages,
        folders: list[str],
        libraries: dict[str, Callable[["Tracer", Arguments], Value]],
    ) -> None:
        self.packages, self.libraries, self._folders = packages, libraries, folders
        self.branches = 0  # how many conditions and loops are around the code being walked
        self.importing = 0  # how many modules are being imported
        self.not_run: dict[_Function, Scope] = {}  # functions that no call has reached
        self._modules: dict[str, Scope | None] = {}
        self._running: list[ast.AST] = []
        self._nodes = 0

    def load(self, file: str, name: str = "") -> Scope | None:
        """Walk a module, once. It is imported unless its `name` is `__main__`."""
        if file not in self._modules:
            self._modules[file] = None
            text = self.packages.tree.text_of(file)
            is_relevant = name or file.endswith("__init__.py") or any(m in text for m in _MARKS)
            if is_relevant and (module := self.packages.parse(file)):
                scope = Scope(file, ChainMap({"__name__": Constant(name)}), self.branches)
                self._modules[file] = scope
                self.importing += not name
                self._run(module.body, scope)
                self.importing -= not name
        return self._modules[file]

    def run_function(self, function: FunctionValue, arguments: Arguments) -> Value:
        """Walk a function's body, and return what it returns."""
        node, spec = function.node, function.node.args
        if node in self._running:
            return Traced().call(arguments)
        self.not_run.pop(node, None)
        names: dict[str, Value] = dict.fromkeys(
            n for a in ast.walk(spec) for n in names_bound_by(a)
        )
        positional = [each.arg for each in spec.posonlyargs + spec.args]
        if arguments.is_whole:
            for name, default in zip(positional[::-1], spec.defaults[::-1], strict=False):
                names[name] = self.evaluate(default, function.scope)
        given = [function.owner, *arguments.positional] if function.owner else arguments.positional
        lose(*given[len(positional) :], *(v for k, v in arguments.named.items() if k not in names))
        names |= dict(zip(positional, given, strict=False)) | arguments.named
        scope = function.scope.inner(names, self.branches)
        self._running.append(node)
        self._run(node.body, scope)
        self._running.pop()
        if all(each is scope.returned[0] for each in scope.returned):
            return scope.returned[0] if scope.returned else None
        lose(*scope.returned)
        return None

    def _run(self, body: list[Any], scope: Scope) -> None:  # noqa: C901 (a case for each node)
        for node in body:
            match node:
                case ast.Import() | ast.ImportFrom():
                    self._import(node, scope)
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._bind(scope, node.name, self._define(node, scope))
                case ast.ClassDef():
                    self._run(node.body, (inner := scope.inner({}, self.branches)))
                    bases = [self.evaluate(base, scope) for base in node.bases]
                    self._bind(scope, node.name, ClassValue({**inner.names.maps[0]}, bases))
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    self._bind(scope, name, self.evaluate(value, scope) if value else None)
                case ast.Assign([ast.Attribute(ast.Name("self"), name)], value):
                    self._store(scope.get("self"), name, self.evaluate(value, scope))
                case ast.Return(value) if value:
                    scope.returned.append(self.evaluate(value, scope))
                case ast.Expr(value):
                    self.evaluate(value, scope)
                case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()])):
                    is_main = scope.get("__name__") == Constant("__main__")
                    self._run(node.body if is_main else node.orelse, scope)
                case ast.Global(names) if any("parser" in name for name in names):
                    raise UnsettledError
                case ast.expr():
                    lose(self.evaluate(node, scope))
                case _:
                    with self._branch(isinstance(node, _BRANCHES)):
                        self._run(list(ast.iter_child_nodes(node)), scope)

    def evaluate(self, node: ast.expr, scope: Scope) -> Value:
        """The value of an expression."""
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise UnsettledError
        match node:
            case ast.Constant(value):
                return Constant(value)
            case ast.Name(name, ast.Load()):
                return scope.get(name) if name in scope.names else External(self, name)
            case ast.Name(name):
                self._bind(scope, name, None)
                return None
            case ast.Attribute(owner, name):
                known = self.evaluate(owner, scope)
                return known.attribute(name) if known else None
            case ast.Call():
                return (self.evaluate(node.func, scope) or Traced()).call(self._given(node, scope))
            case ast.List(parts, ast.Load()) | ast.Tuple(parts, ast.Load()):
                return Elements([self.evaluate(part, scope) for part in parts])
            case ast.Subscript(ctx=ast.Load()) if ast.unparse(node) in {
                "sys.argv[1:]",
                "sys.argv[0]",
            }:
                return Constant(None)  # For a parser, None stands for the same arguments.
            case ast.Subscript(
                ast.Name("Annotated" | "Optional") | ast.Attribute(attr="Annotated")
            ):
                return self.evaluate(node.slice, scope)
        keys = node.keys if isinstance(node, ast.Dict) else [None]
        bound = (name for each in ast.walk(node) for name in names_bound_by(each))
        is_scoped = isinstance(node, ast.Lambda) or hasattr(node, "generators")
        with self._branch(True):
            inner = scope.inner(dict.fromkeys(bound), self.branches) if is_scoped else scope
            self._run(list(ast.iter_child_nodes(node)), inner)
        constants = [key.value for key in keys if isinstance(key, ast.Constant)]
        return Constant(dict.fromkeys(constants)) if len(constants) == len(keys) else None

    def _given(self, call: ast.Call, scope: Scope) -> Arguments:
        positional = [self.evaluate(each, scope) for each in call.args]
        named = {each.arg or "": self.evaluate(each.value, scope) for each in call.keywords}
        is_starred = "" in named or any(isinstance(each, ast.Starred) for each in call.args)
        return Arguments(positional, named, not is_starred)

    def _define(self, node: _Function, scope: Scope) -> Value:
        self.not_run[node] = scope
        value: Value = FunctionValue(self, node, scope)
        for each in reversed(node.decorator_list):
            decorator = self.evaluate(each, scope)
            result = (decorator or Traced()).call(Arguments([value], {}))
            if not result and isinstance(value, FunctionValue):
                result = replace(value, notes=(*value.notes, None))
            value = result
        return value

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for alias, name in zip(node.names, names_bound_by(node), strict=True):
            if isinstance(node, ast.Import):
                module = alias.name if alias.asname else name
                stem = self.packages.stem_of(module, *self._folders)
                scope.names[name] = ModuleValue(self, stem) if stem else External(self, module)
            elif (stem := self.packages.imported_stem(node, scope.file, *self._folders)) is None:
                scope.names[name] = External(self, f"{node.module}.{alias.name}")
            elif self.packages.file_of(stem) == scope.file:  # a package's own module
                scope.names[name] = ModuleValue(self, f"{stem}/{alias.name}")
            else:
                scope.names[name] = partial(ModuleValue(self, stem).attribute, alias.name)

    def _bind(self, scope: Scope, name: str, value: Value) -> None:
        """In a branch, a name that already has a value may end with either."""
        old = scope.names.maps[0].get(name, value)
        if self.branches > scope.branches and old is not value:
            lose(None if callable(old) else old, value)
            value = None
        scope.names[name] = value

    def _store(self, owner: Value, name: str, value: Value) -> None:
        """Set an instance's attribute. One that is set twice may end with either value."""
        if isinstance(owner, ClassValue) and name not in owner.members:
            owner.members[name] = value
        else:
            lose(owner, value)

    @contextmanager
    def _branch(self, is_one: bool) -> Iterator[None]:
        self.branches += is_one
        yield
        self.branches -= is_one
