"""Read a program of click or typer from its decorators and signatures."""

import ast
import sys
from collections import defaultdict
from functools import cache

from .levels import TYPES, Data, Level, keywords, literal, strings
from .modules import Definition, Function, Modules, Value, names_bound

_REGISTERING = {"command", "group", "callback", "add_command", "add_typer"}
_CUSTOM = {"cls", "chain", "callback", "context_settings", "**"}  # These change how words are read.
_OTHER_SOURCES = {"default", "default_factory", "envvar", "prompt"}
_Uses = dict[Value, list[tuple[ast.Call, Value]]]  # by group: each call, and what it adds


def read_click(modules: Modules, callee: Value, call: ast.Call, stem: str) -> Level | None:
    """The program that a call in a module starts, if it is one of click or typer."""
    if callee == "typer.run" and call.args:
        return _level(modules, modules.resolve(call.args[0], stem), defaultdict(list), True)
    if not isinstance(callee, Definition) or call.args or not (makers := _calls(callee)):
        return None
    maker = modules.resolve(makers[0].func, callee.stem)
    if maker not in {"typer.Typer", "click.command", "click.group"}:
        return None
    uses, is_typer = _uses(modules, callee.stem.partition("/")[0]), maker == "typer.Typer"
    match uses[callee]:
        case [(ast.Call(ast.Attribute(attr="command")), command)] if is_typer and not uses[None]:
            callee = command  # Typer makes a lone command the program itself.
    return _level(modules, callee, uses, is_typer)


def _calls(command: Definition) -> list[ast.Call]:
    """The call that makes an app, or a function's decorators, each as a call."""
    nodes = getattr(command.node, "decorator_list", [command.node])
    calls = (each if isinstance(each, ast.Call) else ast.Call(each, [], []) for each in nodes)
    return list(calls) if isinstance(command.node, ast.Call | Function) else []


@cache
def _uses(modules: Modules, top: str) -> _Uses:
    """The calls below a folder that may add to each group. An unknown group's are under None."""
    uses: _Uses = defaultdict(list)
    for file in sorted(e for e in modules.tree.paths if e.startswith(top) and e.endswith(".py")):
        if not any(map(modules.tree.text_of(file).count, ("click", "typer", "command("))):
            continue
        stem = file.removesuffix(".py").removesuffix("/__init__")
        nodes = modules.code(stem).nodes
        names = {**names_bound(nodes), **modules.names_in(stem)}
        functions = (Definition(stem, node) for node in nodes if isinstance(node, Function))
        decorated = {call: each for each in functions for call in _calls(each)}
        for call in dict.fromkeys([*decorated, *(e for e in nodes if isinstance(e, ast.Call))]):
            arguments = [*call.args, *keywords(call).values()]
            given = [modules.resolve(each, stem, names) for each in arguments]
            if not (isinstance(call.func, ast.Attribute) and call.func.attr in _REGISTERING):
                for each in filter(None, given):  # Code that is handed a group may add to it.
                    uses[each].append((call, None))
            elif call.func.attr != "group" or call in decorated:  # not a match's `group`
                added = given[0] if given and "add_" in call.func.attr else decorated.get(call)
                uses[modules.resolve(call.func.value, stem, names)].append((call, added))
    return uses


def _level(modules: Modules, command: Value, uses: _Uses, is_typer: bool) -> Level:
    """A command or group, with its subcommands."""
    level = Level()
    if not isinstance(command, Definition) or not _declare(modules, level, command, is_typer):
        return Level(is_open=True)
    if is_typer:
        level.entries.append({"names": ["--install-completion", "--show-completion"], "bare": True})
    for call, inner in uses[command]:
        if isinstance(inner, Definition) and ast.unparse(call.func).endswith(".callback"):
            level.is_open |= not _declare(modules, level, inner, is_typer)
        elif isinstance(inner, Definition) and (verbs := _verbs(call, inner)):
            level.commands |= dict.fromkeys(verbs, _level(modules, inner, uses, is_typer))
        else:
            level.is_open = True
    level.is_open |= bool(uses[None])
    return level


def _verbs(call: ast.Call, inner: Definition) -> list[str] | None:
    """The names under which a call registers a subcommand."""
    skipped = 1 if ".add_" in ast.unparse(call.func) else 0  # That argument is the subcommand.
    for each, start in [(call, skipped), *((own, 0) for own in _calls(inner)[:1])]:
        if name := keywords(each).get("name") or next(iter(each.args[start:]), None):
            return strings([name])
    verb = getattr(inner.node, "name", "").lower().replace("_", "-")
    short, _, last = verb.rpartition("-")  # Click 8.2 drops these endings.
    return [verb, short] if last in {"command", "cmd", "group", "grp"} else verb.split()


def _declare(modules: Modules, level: Level, command: Definition, is_typer: bool) -> bool:
    """Add the command's own parameters to the level. False if they cannot be told."""
    stem, calls = command.stem, _calls(command)
    entries = [_of_click(modules, stem, each) for each in calls[1:]]
    if is_typer and isinstance(command.node, Function):
        spec = command.node.args
        defaults = [*[None] * (len(spec.args) - len(spec.defaults)), *spec.defaults]
        pairs = zip(spec.args + spec.kwonlyargs, defaults + spec.kw_defaults, strict=True)
        entries += [_of_typer(modules, stem, *pair) for pair in pairs]
    level.entries += filter(None, entries)
    return None not in entries and not any(_CUSTOM & {*keywords(each)} for each in calls[:1])


def _of_click(modules: Modules, stem: str, call: ast.Call) -> Data | None:
    """The option or argument that a decorator declares: empty if none, None if it is unclear."""
    decorator, words, named = modules.resolve(call.func, stem), strings(call.args), keywords(call)
    if decorator in {"click.pass_context", "click.pass_obj"}:
        return {}
    if decorator == "click.version_option":
        return {"names": ["-V", "-v", "--version"], "type": "switch"}
    kind, count = named.get("type"), literal(named.get("nargs"), 1)
    is_unclear = count is ... or {"cls", "flag_value", "**"} & {*named} or hasattr(kind, "elts")
    if decorator not in {"click.option", "click.argument"} or not words or is_unclear:
        return None
    names, is_option = " ".join(words).replace("/", " ").split(), decorator == "click.option"
    is_switch = "/" in "".join(words) or bool({"is_flag", "count"} & {*named})
    is_required = literal(named.get("required"), not is_option and count == 1) is True
    entry = {
        "names": sorted((name for name in names if name[0] == "-"), key=len) or names[:1],
        "type": "switch" if is_switch else TYPES.get(modules.resolve(kind, stem), "text"),
        "required": is_required and not _OTHER_SOURCES & {*named},
        "exits": is_option and "callback" in named,
    }
    match kind:
        case ast.Call(ast.Attribute(attr="Choice"), [choices], []):
            entry["choices"] = strings(choices)
    return entry | ({"count": count} if is_option else {"many": count != 1})


def _of_typer(modules: Modules, stem: str, spec: ast.arg, default: ast.expr | None) -> Data | None:
    """The option or argument that a parameter declares: empty if none, None if it is unclear."""
    annotation = spec.annotation or ast.Name("str")
    match modules.resolve(annotation, stem):
        case "typer.Context" | "click.Context":
            return {}
        case Definition(stem, ast.Subscript() as annotation):
            pass  # It may be an alias, whose names are then those of another module.
    calls = [each for each in [*ast.walk(annotation), default] if isinstance(each, ast.Call)]
    call = calls[0] if calls else ast.Call(ast.Name("bare"), [], [])
    maker, named, words = modules.resolve(call.func, stem), keywords(call), strings(call.args)
    if call is default:  # Its first argument is then the default.
        default, words = next(iter(call.args), None), strings(call.args[1:])
    parts = {*ast.walk(annotation)} - {*ast.walk(call)}
    kinds = [modules.resolve(each, stem) for each in parts if isinstance(each, ast.Name)]
    types = [each.lower() for each in kinds if isinstance(each, str)]
    is_foreign = {e.partition(".")[0] for e in types if "." in e} - sys.stdlib_module_names
    is_unclear = is_foreign or None in kinds or "tuple" in "".join(types)
    if is_unclear or words is None or maker not in {"bare", "typer.Option", "typer.Argument"}:
        return None
    has_default = default is not None and ast.unparse(default) != "..."
    name, is_required = spec.arg.replace("_", "-"), not (has_default or _OTHER_SOURCES & {*named})
    if maker == "typer.Argument" or not (calls or has_default):
        return {"names": [name], "required": is_required, "many": "list" in "".join(types)}
    classes = [each.node for each in kinds if isinstance(each, Definition) and each.node]
    enums = [each for each in classes if "Enum" in ast.unparse(each).partition(":")[0]]
    members = [each.value for e in enums for each in ast.walk(e) if isinstance(each, ast.Assign)]
    usual = [f"--no-{name}", f"--{name}"] if "bool" in types else [f"--{name}"]
    return {
        "names": " ".join(words).replace("/", " ").split() or usual,
        "type": "switch" if "bool" in types or "count" in named else "text",
        "required": is_required,
        "choices": None if "case_sensitive" in named else strings(members) or None,
        "exits": "callback" in named,
    }
