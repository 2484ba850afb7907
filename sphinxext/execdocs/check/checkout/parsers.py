"""Imitations of argparse, click and typer, for the tracer. Each builds a grammar's data."""

import ast
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from .tracing import (
    Arguments,
    Callback,
    ClassValue,
    Constant,
    Elements,
    External,
    FunctionValue,
    Traced,
    Tracer,
    UnsettledError,
    Value,
)

Data = dict[str, Any]
_SWITCHES = {"store_true", "store_false", "store_const", "append_const", "count", "help", "version"}
_TYPES = {"int": "int", "float": "number"}
_HARMLESS = set(
    "error exit set_defaults get_default prog description epilog usage formatter_class "
    "required dest metavar title".split()
)
_HARMLESS_SETTINGS = {"help_option_names", "max_content_width", "show_default", "terminal_width"}


class ParsedError(Exception):
    """Ends the tracing: the program hands its arguments to this parser."""

    def __init__(self, parser: "Level") -> None:
        self.parser = parser


class Level(Traced):
    """A program or one of its subcommands."""

    STYLE = "gnu"
    ADDING: tuple[str, ...] = ()  # the methods by which other code adds to it

    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.options: list[Data] = [{"names": ["-h", "--help"], "type": "switch"}]
        self.arguments: list[Data] = []
        self.commands: dict[str, Level] = {}
        self.is_open = False
        self.is_shared = bool(tracer.importing)  # Other modules may import it and add to it.
        self.branches = tracer.branches

    def lose(self) -> None:
        self.is_open = True

    def data(self) -> Data:
        """The grammar, as `syntax.grammar` stores one."""
        arguments = self.arguments
        if any(each.get("many") or not each["required"] for each in arguments[:-1]):
            # Which word goes to which argument then depends on how many there are.
            rest = any(each.get("type") == "rest" for each in arguments)
            arguments = [{"names": ["words"], "many": True, "type": "rest" if rest else "text"}]
        return {
            "style": self.STYLE,
            "open": self.is_open,
            "alone": True,
            "options": self.options,
            "arguments": arguments,
            "commands": {name: level.data() for name, level in self.commands.items()},
        }

    def add(self, entry: Data) -> None:
        """Add an option or an argument. One that is added under a condition may not be there."""
        is_option = entry["names"][0].startswith("-")
        if self.tracer.branches > self.branches:
            entry["required"] = False
            known = {name for each in self.options for name in each["names"]}
            self.is_open |= not is_option or not known.isdisjoint(entry["names"])
        (self.options if is_option else self.arguments).append(entry)


def _choices(value: Value) -> list[str] | None:
    values = value.values if isinstance(value, Elements) else []
    constants = [str(each.value) for each in values if isinstance(each, Constant)]
    return constants if constants and len(constants) == len(values) else None


def _name_of(value: Value) -> str | None:
    return value.name if isinstance(value, External) else None


@dataclass
class _Action(Traced):
    """What `add_argument` returns. Code that uses it may change what the argument takes."""

    level: Level
    entry: Data

    def attribute(self, name: str) -> Value:
        self.lose()
        return None

    def lose(self) -> None:
        self.entry |= {"required": False, "choices": None}
        self.level.lose()


class ArgumentParser(Level):
    """`argparse.ArgumentParser`, or one of its groups."""

    STYLE = "argparse"
    ADDING = ("add_argument", "add_parser")

    def __init__(self, tracer: Tracer, given: Arguments) -> None:
        super().__init__(tracer)
        if not given.is_whole or {"prefix_chars", "fromfile_prefix_chars"} & given.named.keys():
            raise UnsettledError
        parents = given.named.get("parents", Elements([]))
        for parent in parents.values if isinstance(parents, Elements) else [None]:
            if isinstance(parent, Level) and not (parent.is_open or parent.is_shared):
                self.options += parent.options
                self.arguments += parent.arguments
                self.commands |= parent.commands
            else:
                self.lose()

    def attribute(self, name: str) -> Value:
        if name in {"add_argument_group", "add_mutually_exclusive_group"}:
            return Callback(lambda _: self)
        if name in {"add_argument", "add_subparsers", "add_parser", "parse_args"}:
            return Callback(getattr(self, f"_{name}"))
        if "known" in name:  # What it does not know goes to some other code.
            raise UnsettledError
        if name not in _HARMLESS and not name.startswith(("print_", "format_")):
            self.lose()
        return Callback(lambda _: None)

    def _parse_args(self, given: Arguments) -> Value:
        words = given.positional[0] if given.positional else given.named.get("args", Constant(None))
        # In a branch, some other code may parse them instead.
        is_one_way = self.tracer.branches > self.branches and not given.positional
        if words != Constant(None) or is_one_way or not given.is_whole:
            raise UnsettledError
        raise ParsedError(self)

    def _add_subparsers(self, given: Arguments) -> Value:
        if "parser_class" in given.named or "action" in given.named:
            raise UnsettledError
        return self

    def _add_parser(self, given: Arguments) -> Value:
        inner, names = ArgumentParser(self.tracer, given), given.strings()
        aliases = _choices(given.named["aliases"]) if "aliases" in given.named else []
        if not names or aliases is None:
            self.lose()
        self.commands |= dict.fromkeys([*(names or ()), *(aliases or ())], inner)
        return inner

    def _add_argument(self, given: Arguments) -> Value:
        names, count, action = given.strings(), given.constant("nargs"), given.constant("action")
        is_rest = _name_of(given.named.get("nargs")) == "argparse.REMAINDER"
        if not names or (count is ... and (names[0].startswith("-") or not is_rest)):
            self.lose()
            return None
        kind = _name_of(given.named.get("type", External(self.tracer, "str")))
        is_argument = not names[0].startswith("-")
        entry: Data = {
            "names": sorted(names, key=len),
            "type": "rest" if is_rest else _TYPES.get(kind or "", "text"),
            "choices": _choices(given.named.get("choices")) if kind in {"str", "int"} else None,
            "required": count in {None, "+"} if is_argument else given.constant("required") is True,
            "many": count not in {None, 1, "?"},
            "bare": count in {"?", "*"},
            "exits": action in {"help", "version"},
        }
        if action in _SWITCHES:
            entry["type"] = "switch"
        elif _name_of(given.named.get("action")) == "argparse.BooleanOptionalAction":
            entry |= {"type": "switch", "names": [f"--no-{name[2:]}" for name in names] + names}
        elif action not in {None, "store", "append", "extend"}:
            self.lose()  # A custom action may take any words, or add names.
        elif isinstance(count, int) and not is_argument:
            entry |= {"many": False, "count": count}
        self.add(entry)
        return _Action(self, entry)


@dataclass
class _Declaration(Traced):
    """`click.option(...)`, `typer.Argument(...)` or the like. Click uses one as a decorator."""

    is_option: bool
    given: Arguments

    def call(self, arguments: Arguments) -> Value:
        match arguments.positional:
            case [FunctionValue() as function]:
                return replace(function, notes=(self, *function.notes))
        return super().call(arguments)

    @property
    def has_other_source(self) -> bool:
        """Whether its value may come from somewhere other than the command line."""
        return bool({"default", "default_factory", "envvar", "prompt"} & self.given.named.keys())


class ClickCommand(Level):
    """A command or group of click, or a `typer.Typer`."""

    ADDING = ("command", "add_command", "add_typer")

    def __init__(self, tracer: Tracer, given: Arguments, *, is_typer: bool = False) -> None:
        super().__init__(tracer)
        self.is_typer, self.has_callback = is_typer, "callback" in given.named
        self.names = given.strings() or [given.constant("name")]
        settings = given.constant("context_settings", {})
        is_plain = isinstance(settings, dict) and settings.keys() <= _HARMLESS_SETTINGS
        # These also change how its subcommands are read.
        self.is_custom = not is_plain or bool({"cls", "chain", "", "callback"} & given.named.keys())
        if is_typer:
            completion = ["--install-completion", "--show-completion"]
            self.options.append({"names": completion, "bare": True})

    def data(self) -> Data:
        return {"open": True} if self.is_custom else super().data()

    def attribute(self, name: str) -> Value:
        if name in {"command", "group", "callback"}:
            return Callback(partial(_decorator, self.tracer, parent=self, kind=name))
        if name in {"add_command", "add_typer"}:
            return Callback(self._attach)
        self.lose()
        return None

    def call(self, arguments: Arguments) -> Value:
        if arguments.positional or arguments.named.keys() - {"obj", "prog_name"}:
            raise UnsettledError
        raise ParsedError(self)

    def _attach(self, given: Arguments) -> Value:
        inner, *rest = given.positional or [None]
        if not isinstance(inner, ClickCommand) or given.named.keys() - {"name", "help"}:
            self.lose()
            return None
        is_named = rest or "name" in given.named
        names = Arguments(rest, {}).strings() or [given.constant("name")]
        self.add_command(inner, names if is_named else inner.names)
        return None

    def add_command(self, inner: "ClickCommand", names: list[Any]) -> None:
        """Add a subcommand. If its name is not known, any word may be it."""
        if all(isinstance(name, str) for name in names):
            self.commands |= dict.fromkeys(names, inner)
        else:
            self.lose()

    def declare(self, function: Value) -> None:
        """Take the parameters from the function's decorators or, for typer, its signature."""
        if not isinstance(function, FunctionValue) or None in function.notes:
            self.is_custom = True
            return
        if self.names == [None] and not self.has_callback:
            name = function.node.name.lower().replace("_", "-")
            start, _, last = name.rpartition("-")  # Click 8.2 drops these endings.
            self.names = [name, start] if last in {"command", "cmd", "group", "grp"} else [name]
        for note in function.notes:
            if isinstance(note, _Declaration):
                self._add_click(note)
        if self.is_typer:
            spec = function.node.args
            defaults = [*[None] * (len(spec.args) - len(spec.defaults)), *spec.defaults]
            for pair in zip(spec.args + spec.kwonlyargs, defaults + spec.kw_defaults, strict=True):
                self._add_typer(function, *pair)

    def _add_click(self, declared: _Declaration) -> None:
        given, kind = declared.given, declared.given.named.get("type")
        words, count = given.strings(), given.constant("nargs", 1)
        if not words or count is ... or "cls" in given.named or isinstance(kind, ClassValue):
            self.lose()
            return
        if isinstance(kind, Elements) and not isinstance(kind, _Choice):
            count = len(kind.values)
        names = [name.strip() for word in words for name in word.split("/")]
        flags = [name for name in names if name.startswith("-")]
        is_flag = any(given.constant(key) for key in ("is_flag", "count", "flag_value"))
        is_required = given.constant("required", not declared.is_option and count == 1) is True
        entry = {
            "names": sorted(flags, key=len) or names[:1],
            "required": is_required and not declared.has_other_source,
            "choices": _choices(kind) if isinstance(kind, _Choice) else None,
            "type": _TYPES.get(_name_of(kind) or "", "text"),
            "exits": declared.is_option and "callback" in given.named,
        }
        if "flag_value" in given.named and given.constant("is_flag") is False:
            self.lose()  # Its value is optional.
        elif is_flag or "flag_value" in given.named or "/" in "".join(words):
            entry |= {"type": "switch", "required": False}
        self.add(entry | ({"count": count} if declared.is_option else {"many": count != 1}))

    def _add_typer(self, function: FunctionValue, spec: ast.arg, default: ast.expr | None) -> None:
        evaluate = partial(self.tracer.evaluate, scope=function.scope)
        annotation = ast.unparse(spec.annotation) if spec.annotation else ""
        if annotation.endswith("Context"):
            return
        kind = evaluate(spec.annotation) if spec.annotation else None
        parts = kind.values if isinstance(kind, Elements) else [kind]
        value = evaluate(default) if default else Constant(...)
        declared = next((each for each in [*parts, value] if isinstance(each, _Declaration)), None)
        given = declared.given if declared else Arguments([], {})
        if declared and declared is value:  # Its first argument is then the default.
            value, *rest = given.positional or [Constant(...)]
            given = given._replace(positional=rest)
        is_required = value == Constant(...) and not (declared and declared.has_other_source)
        name, words = spec.arg.replace("_", "-"), given.strings()
        is_bool = _name_of(parts[0]) == "bool" or "bool" in annotation.partition(",")[0]
        is_plain = (
            parts[0] or annotation.startswith(("List[", "list[", "Annotated[")) or "|" in annotation
        )
        if words is None or not is_plain or "uple[" in annotation:
            self.lose()
        elif declared.is_option if declared else not is_required:
            names = [each.strip() for word in words for each in word.split("/") if each.strip()]
            names = names or ([f"--no-{name}", f"--{name}"] if is_bool else [f"--{name}"])
            is_switch = is_bool or given.constant("count")
            entry = {"type": "switch"} if is_switch else {"choices": _enum_values(parts[0], given)}
            exits = "callback" in given.named
            self.add({"names": names, "required": is_required, "exits": exits, **entry})
        else:
            self.add({"names": [name], "required": is_required, "many": not parts[0]})


class _Choice(Elements):
    """`click.Choice([...])`."""


def _choice(tracer: Tracer, given: Arguments) -> Value:
    match given:
        case Arguments([Elements(values)], named) if not named:
            return _Choice(values)
    return None


def _enum_values(kind: Value, given: Arguments) -> list[str] | None:
    is_enum = isinstance(kind, ClassValue) and "enum.Enum" in map(_name_of, kind.bases)
    if not isinstance(kind, ClassValue) or not is_enum or "case_sensitive" in given.named:
        return None
    return _choices(Elements(list(kind.members.values())))


def _decorator(
    tracer: Tracer, given: Arguments, parent: ClickCommand | None = None, kind: str = ""
) -> Value:
    """`@click.command(...)`, `@group.command(...)` and their like, with or without brackets."""

    def decorate(arguments: Arguments, settings: Arguments = given) -> Value:
        function, is_typer = (
            next(iter(arguments.positional), None),
            bool(parent and parent.is_typer),
        )
        command = ClickCommand(tracer, settings, is_typer=is_typer)
        if parent and kind == "callback":
            parent.has_callback = True
            parent.is_custom |= command.is_custom
            parent.declare(function)
        else:
            command.declare(function)
            if parent:
                parent.add_command(command, command.names)
        return function if is_typer else command

    if any(isinstance(each, FunctionValue) for each in given.positional):
        return decorate(given, Arguments([], {}))
    if given.strings() is None:
        given = Arguments([], given.named | {"name": None})
    return Callback(partial(decorate, settings=given))


def _typer_run(tracer: Tracer, given: Arguments) -> Value:
    command = ClickCommand(tracer, Arguments([], {}), is_typer=True)
    command.declare(next(iter(given.positional), None))
    raise ParsedError(command)


def _flag(name: str, tracer: Tracer, given: Arguments) -> Value:
    """`click.version_option` and `click.help_option`, with the short names that are usual."""
    names = [each for each in given.positional if isinstance(each, Constant)]
    flags: list[Value] = [each for each in names if str(each.value).startswith("-")]
    return _Declaration(True, Arguments([*flags, Constant(name)], {"is_flag": Constant(True)}))


LIBRARIES: dict[str, Any] = {
    "argparse.ArgumentParser": ArgumentParser,
    "click.Choice": _choice,
    "click.argument": lambda _, given: _Declaration(False, given),
    "click.command": _decorator,
    "click.group": _decorator,
    "click.help_option": partial(_flag, "--help"),
    "click.option": lambda _, given: _Declaration(True, given),
    "click.pass_context": lambda _, given: next(iter(given.positional), None),
    "click.pass_obj": lambda _, given: next(iter(given.positional), None),
    "click.version_option": partial(_flag, "--version"),
    "typer.Argument": lambda _, given: _Declaration(False, given),
    "typer.Option": lambda _, given: _Declaration(True, given),
    "typer.Typer": partial(ClickCommand, is_typer=True),
    "typer.run": _typer_run,
}
