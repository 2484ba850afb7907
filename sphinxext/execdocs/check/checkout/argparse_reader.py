"""Walk a Python program from its start to where it parses its arguments, and read the parser.

The walk takes every branch and follows calls within the checkout. The only values that it tracks
are parsers and the program's arguments. One that reaches code which cannot be followed is *open*.
"""

import ast
from collections import ChainMap
from contextlib import suppress
from dataclasses import dataclass, field

from .click_reader import read_click
from .levels import TYPES, Data, Level, keywords, literal, strings
from .modules import Definition, Function, Modules, Names, Value, names_bound, own_nodes

_SWITCHES = {"store_true", "store_false", "store_const", "append_const", "count", "help", "version"}
_HARMLESS = ("error", "exit", "print_", "format_", "set_defaults", "get_default", "prog")
_BRANCHES = (ast.If, ast.For, ast.While, ast.Match, ast.ExceptHandler, ast.expr)
_ARGUMENTS = "arguments"  # the style of the Level that stands for `sys.argv[1:]`


class _EndError(Exception):
    """Ends the walk, with the program's parser, or with None if the source does not settle it."""


@dataclass
class _Scope:
    """A module's top level, or a function that is being walked."""

    modules: Modules
    stem: str
    names: Names
    levels: ChainMap[str, Level | None] = field(default_factory=ChainMap)
    returned: list[Level | None] = field(default_factory=list)

    def resolve(self, node: ast.AST | None) -> Value:
        return self.modules.resolve(node, self.stem, self.names)


def read_parser(modules: Modules, stem: str, entry: str = "") -> Level | None:
    """The parser of a module that is run, or of its `entry` as a console script calls that."""
    walk = _Walk(modules, stem, is_main=not entry)
    with suppress(RecursionError, SyntaxError):
        try:
            start = ast.parse(f"{entry}()" if entry else "")
            for node in modules.code(stem).tree.body + start.body:
                walk.evaluate(node, walk.top)
        except _EndError as end:
            for function, scope in walk.not_run.items():  # A library may call these.
                used = {each.id for each in ast.walk(function) if isinstance(each, ast.Name)}
                _open(*map(scope.levels.get, used - {*names_bound(ast.walk(function))}))
            return end.args[0] if end.args else None
    return None


def _open(*levels: Level | None) -> None:
    for level in filter(None, levels):
        level.is_open = True


class _Walk:
    """The state of one walk. `not_run` has the functions and classes that no call has reached."""

    def __init__(self, modules: Modules, stem: str, *, is_main: bool) -> None:
        self.top = _Scope(modules, stem, {})
        self.not_run: dict[ast.AST, _Scope] = {}
        self._modules, self._is_main = modules, is_main
        self._called: set[object] = set()
        self._branches = 0  # how many conditions and loops are around the node being walked
        self._made_in: dict[Level, int] = {}  # and how many were around each parser's making

    def evaluate(self, node: ast.AST, scope: _Scope) -> Level | None:  # noqa: C901 (one per node)
        match node:
            case ast.Name("argv") | ast.Attribute(attr="argv") if scope.resolve(node) == "sys.argv":
                raise _EndError  # The program reads or changes its arguments by itself.
            case ast.Name(name, ast.Load()):
                return scope.levels.get(name)
            case ast.Call(ast.Name("len")) | ast.Subscript(slice=ast.Constant(0)):
                pass  # `len(sys.argv)` and `sys.argv[0]` leave the arguments alone.
            case ast.Call():
                return self._call(node, scope)
            case ast.Subscript(ctx=ast.Load()) if ast.unparse(node) == "sys.argv[1:]":
                return Level(_ARGUMENTS)
            case ast.Assign([ast.Name(name)], value):
                self._bind(name, self.evaluate(value, scope), scope)
            case ast.Name(name):
                self._bind(name, None, scope)
            case ast.Expr(value):
                self.evaluate(value, scope)
            case ast.Return(value) if value:
                scope.returned.append(self.evaluate(value, scope))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self.not_run[node] = scope
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()])):
                for each in node.body if self._is_main else node.orelse:
                    self.evaluate(each, scope)
            case _:
                self._branches += isinstance(node, _BRANCHES)
                _open(*(self.evaluate(each, scope) for each in ast.iter_child_nodes(node)))
                self._branches -= isinstance(node, _BRANCHES)
        return None

    def _bind(self, name: str, level: Level | None, scope: _Scope) -> None:
        """Bind a name. In a branch, one that has a parser already may end with either."""
        if (old := scope.levels.get(name)) and self._branches > self._made_in.get(old, 0):
            _open(old, level)
        scope.levels[name] = level

    def _call(self, call: ast.Call, scope: _Scope) -> Level | None:
        if isinstance(call.func, ast.Attribute) and (of := self.evaluate(call.func.value, scope)):
            return self._method(of, call.func.attr, call, scope)
        callee = scope.resolve(call.func)
        if callee == "argparse.ArgumentParser":
            return self._new_parser(call, scope)
        if level := read_click(self._modules, callee, call, scope.stem):
            raise _EndError(level)
        given = [self.evaluate(each, scope) for each in call.args]
        named = {name: self.evaluate(value, scope) for name, value in keywords(call).items()}
        levels = (*given, *named.values())
        if isinstance(callee, Definition) and (callee, levels) not in self._called:
            self._called.add((callee, levels))
            # Only a module that speaks of parsing can make a parser. Others are not worth reading.
            text = self._modules.code(callee.stem).text.lower()
            is_relevant = any(levels) or any(word in text for word in ("parse", "click", "typer"))
            if is_relevant and isinstance(callee.node, Function):
                given = [None, *given] if callee.is_bound else given
                return self._run(callee.stem, callee.node, given, named)
        _open(*levels)
        return None

    def _run(
        self, stem: str, node: Function, given: list[Level | None], named: dict[str, Level | None]
    ) -> Level | None:
        """Walk a function, and return what it returns."""
        names = [each.arg for each in node.args.posonlyargs + node.args.args]
        defaults = zip(names[::-1], node.args.defaults[::-1], strict=False)
        # To `parse_args`, None stands for the program's arguments.
        levels: dict[str, Level | None] = dict.fromkeys(names)
        levels |= {name: Level(_ARGUMENTS) for name, value in defaults if literal(value) is None}
        levels |= dict(zip(names, given, strict=False)) | named
        _open(*given[len(names) :], *(named[name] for name in named if name not in names))
        outer = self.not_run.pop(node).levels if node in self.not_run else ChainMap()
        scope = _Scope(self._modules, stem, names_bound(own_nodes(node)), outer.new_child(levels))
        for statement in node.body:
            self.evaluate(statement, scope)
        if len({*scope.returned}) > 1:
            _open(*scope.returned)
        return next(iter(scope.returned), None)

    def _new_parser(self, call: ast.Call, scope: _Scope) -> Level:
        level, named = Level("argparse"), keywords(call)
        self._made_in[level] = self._branches
        if {"**", "prefix_chars", "fromfile_prefix_chars"} & {*named}:
            raise _EndError
        for node in getattr(named["parents"], "elts", [call.func]) if "parents" in named else ():
            parent = self.evaluate(node, scope)
            level.is_open |= not parent or parent.is_open or bool(parent.commands)
            level.entries += parent.entries if parent else []
        return level

    def _method(self, level: Level, name: str, call: ast.Call, scope: _Scope) -> Level | None:
        named, is_optional = keywords(call), self._branches > self._made_in.get(level, 0)
        if name == "parse_args":
            given = [self.evaluate(each, scope) for each in [*call.args, *named.values()]]
            are_own = all(each and each.style == _ARGUMENTS and not each.is_open for each in given)
            # In a branch, some other code may parse them instead.
            raise _EndError(level if are_own and not is_optional else None)
        if "known" in name or (name == "add_subparsers" and {"parser_class", "action"} & {*named}):
            raise _EndError
        if name == "add_parser":
            inner = self._new_parser(call, scope)
            verbs, aliases = strings(call.args), strings(named.get("aliases", []))
            level.is_open |= not verbs or aliases is None
            level.commands |= dict.fromkeys([*(verbs or ()), *(aliases or ())], inner)
            return inner
        if name == "add_argument" and (entry := self._entry(call, scope)):
            is_new = all(entry["names"] != each["names"] for each in level.entries)
            level.is_open |= is_optional and not (is_new and entry["names"][0].startswith("-"))
            level.entries.append(entry | {"required": entry["required"] and not is_optional})
        elif not name.endswith(("_group", "_subparsers")) and not name.startswith(_HARMLESS):
            level.is_open = True
        # A group stands for its parser. So does an action, since code that keeps one may change it.
        return level if name.startswith("add_") else None

    def _entry(self, call: ast.Call, scope: _Scope) -> Data | None:
        """The option or argument that `add_argument` declares, if that can be told."""
        names, named = strings(call.args), keywords(call)
        kind, custom, rest = (scope.resolve(named.get(key)) for key in ("type", "action", "nargs"))
        count, action = literal(named.get("nargs")), literal(named.get("action"))
        if not names or "**" in named:
            return None
        if not (is_option := names[0].startswith("-")) and rest == "argparse.REMAINDER":
            return {"names": names, "type": "rest", "many": True, "required": False}
        if custom == "argparse.BooleanOptionalAction":
            names, action = [f"--no-{name[2:]}" for name in names] + names, "store_true"
        if count is ... or action not in {None, "store", "append", "extend", *_SWITCHES}:
            return None
        is_required = literal(named.get("required"), not is_option and count in {None, "+"})
        is_plain = "type" not in named or kind in {"str", "int"}
        return {
            "names": sorted(names, key=len),
            "type": "switch" if action in _SWITCHES else TYPES.get(kind, "text"),
            "choices": strings(named.get("choices")) if is_plain else None,
            "required": is_required is True,
            "many": count in {"*", "+"} or (not is_option and count not in {None, "?"}),
            "count": count if isinstance(count, int) else 1,
            "bare": count in {"?", "*"},
            "exits": action in {"help", "version"},
        }
