"""Check the description of a command, and turn it into the plain data that the runtime reads."""

import re
from typing import Any

from ..plan.findings import did_you_mean
from ..syntax.grammar import Grammar
from .reader import Node, Reader
from .runtime.arguments import variable
from .runtime.effects import FILTERS, PLACEHOLDER

Data = dict[str, Any]
Scope = dict[str, set[str]]  # what text may name, and the facts that each has

_LEVEL_KEYS = ("options", "arguments", "commands", "does", "open")
COMMAND_KEYS = ("style", *_LEVEL_KEYS)
_STYLES = ("gnu", "getopt", "cobra", "argparse", "loose")
_TYPES = ("text", "switch", "int", "number", "json", "file", "rest")
_FLAGS = ("required", "many", "bare", "anywhere", "hidden")
# Each action, and the keys that may go with it.
_ACTIONS = {
    "needs": (),
    "prints": (),
    "fails": ("status",),
    "makes": (),
    "writes": ("text", "append"),
    "runs": (),
    "serves": ("routes",),
    "connects": (),
    "then": (),
}
_EFFECT_KEYS = (*_ACTIONS, "if", "unless", *(key for keys in _ACTIONS.values() for key in keys))


def read_command(reader: Reader, fields: dict[str, Node], base: Grammar | None = None) -> Data:
    """Check a command's keys and return them as data. `base` is a grammar that they add to."""
    style = "" if base else "gnu"
    if "style" in fields:
        style = reader.one_of(fields["style"], _STYLES, "a style")
    return {"style": style} | _level(reader, fields, {}, base)


def _level(reader: Reader, fields: dict[str, Node], outer: Scope, base: Grammar | None) -> Data:
    options = _options(reader, fields.get("options"))
    arguments = _arguments(reader, fields.get("arguments"))
    known = base.own_options + base.arguments if base else []
    scope: Scope = outer | {variable(name): set() for each in known for name in each.names}
    scope |= {
        variable(name): {fact for facts in spec.get("choices", {}).values() for fact in facts}
        for spec in options + arguments
        for name in spec["names"]
    }
    commands = {}
    for key, value in reader.pairs(fields.get("commands")):
        inner = reader.fields(value, (*_LEVEL_KEYS, "hidden"))
        hidden = "hidden" in inner and reader.flag(inner["hidden"])
        below = base.command(key.value) if base and key.value in base.commands else None
        if base and below and below.verbs != (*base.verbs, key.value):
            reader.report(key, f"`{key.value}` is an alias; describe `{' '.join(below.verbs)}`")
        level = _level(reader, inner, scope, below)
        commands[key.value] = level | {"line": key.line, "hidden": hidden}
    return {
        "options": options,
        "arguments": arguments,
        "commands": commands,
        "does": _Effects(reader, scope).read(fields["does"]) if "does" in fields else [],
        "open": "open" in fields and reader.flag(fields["open"]),
    }


def _options(reader: Reader, node: Node | None) -> list[Data]:
    options: list[Data] = []
    seen: set[str] = set()
    for key, value in reader.pairs(node):
        text = reader.shaped(key, r"-[^\s,=]+([\s,]+-[^\s,=]+)*", "`-m --model`")
        names = text.replace(",", " ").split() or ["-"]
        spec = _value(reader, value) | {"line": key.line}
        if spec["type"] == "rest":
            reader.report(value, "only the last argument can be `rest`")
        options.append(spec | {"names": [name.replace("[no-]", "") for name in names]})
        if negative := [name.replace("[no-]", "no-") for name in names if "[no-]" in name]:
            options.append(spec | {"type": "switch", "names": negative})
        if again := seen.intersection(names):
            reader.report(key, f"`{min(again)}` is given twice", "duplicate-key")
        seen.update(names)
    return options


def _arguments(reader: Reader, node: Node | None) -> list[Data]:
    arguments: list[Data] = []
    for key, value in reader.pairs(node):
        if arguments and (arguments[-1].get("many") or arguments[-1]["type"] == "rest"):
            reader.report(key, "no word is left for this argument: the one before takes them all")
        spec = _value(reader, value)
        name = reader.shaped(key, r"\w[\w-]*", "`model`")
        arguments.append({"required": spec["type"] != "rest", **spec, "names": [name]})
    return arguments


def _value(reader: Reader, node: Node) -> Data:
    if isinstance(node.value, dict):
        fields = reader.fields(node, ("type", "choices", "pattern", "default", "count", *_FLAGS))
    else:
        fields = {"choices" if isinstance(node.value, list) else "type": node}
    spec: Data = {"type": "text"}
    for key, value in fields.items():
        if key == "type":
            spec[key] = "text" if value.value is None else reader.one_of(value, _TYPES, "a type")
        elif key == "count":
            spec[key] = int(reader.shaped(value, r"[1-9]", "`2`") or 1)
        elif key == "choices":
            spec[key] = _choices(reader, value)
        else:
            spec[key] = reader.flag(value) if key in _FLAGS else reader.text(value)
    try:
        re.compile(spec.get("pattern", ""))
    except (re.error, OverflowError) as error:
        reader.report(fields["pattern"], f"the pattern is not a regular expression: {error}")
    return spec


def _choices(reader: Reader, node: Node) -> dict[str, dict[str, str]]:
    if not isinstance(node.value, dict):
        return {choice: {} for choice in reader.texts(node)}
    return {key.value: reader.text_mapping(facts) for key, facts in reader.pairs(node)}


class _Effects:
    def __init__(self, reader: Reader, scope: Scope) -> None:
        self._reader, self._scope = reader, scope

    def read(self, node: Node) -> list[Data]:
        return [self._effect(item) for item in self._reader.items(node)]

    def _effect(self, node: Node) -> Data:
        known = len(self._reader.findings)
        fields = self._reader.fields(node, _EFFECT_KEYS)
        actions = [key for key in fields if key in _ACTIONS]
        if len(actions) != 1:
            if known == len(self._reader.findings):
                self._reader.report(node, f"an effect has exactly one of {', '.join(_ACTIONS)}")
            return {}
        for key in fields.keys() - {*actions, *_ACTIONS[actions[0]], "if", "unless"}:
            self._reader.report(fields[key], f"`{key}` does not go with `{actions[0]}`")
        return {"action": actions[0]} | {key: self._field(key, fields[key]) for key in fields}

    def _field(self, key: str, node: Node) -> Any:
        reader = self._reader
        match key:
            case "then":
                return self.read(node)
            case "if" | "unless":
                return [self._test(item) for item in reader.items(node)]
            case "runs":
                return [self._template(item) for item in reader.items(node)]
            case "routes":
                example = "`GET /health`"
                return {
                    reader.shaped(route, r"[A-Z]+ /\S*", example): self._template(body)
                    for route, body in reader.pairs(node)
                }
            case "status":
                return int(reader.shaped(node, r"[0-9]{1,3}", "`2`") or 1)
            case "append":
                return reader.flag(node)
            case "needs":
                examples = "`root`, `env=NAME`, `path=PATH` or `device=/dev/kfd`"
                reader.shaped(node, r"root|(env|path|device)=.+", examples)
        return self._template(node)

    def _test(self, node: Node) -> str:
        test = self._reader.text(node)
        self._check_name(node, test.partition("=")[0])
        return test

    def _template(self, node: Node) -> str:
        text = self._reader.text(node)
        for escaped, name, how in re.findall(PLACEHOLDER, text):
            if not escaped:
                self._check_name(node, name)
            if not escaped and how and how not in FILTERS:
                self._reader.report(
                    node, f"`{how}` is not a filter; choose from {', '.join(FILTERS)}"
                )
        return text

    def _check_name(self, node: Node, name: str) -> None:
        known = [
            *self._scope,
            *(f"{key}.{fact}" for key, facts in self._scope.items() for fact in facts),
        ]
        if name not in known and not re.fullmatch(r"env\.\w+", name):
            message = f"`{name}` is not an option, an argument or a fact{did_you_mean(name, known)}"
            self._reader.report(node, message, "unknown-key")
