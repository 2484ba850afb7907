"""Draft a stand-in from what a tool says of itself."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from .helptext import Data, Help

_PLAIN = r"(?!(-|True|False|[Nn]ull|TRUE|FALSE|NULL)$)[\w./+-][\w./+ -]*"


def draft(name: str, verbs: Sequence[str], flag: str, found: Help) -> str:
    """YAML for the command, or for its subcommand `verbs`."""
    source = f"`{' '.join([name, *verbs, flag])}`"
    lines = [f"command: {_scalar(name)}", f"source: {_scalar(source)}"]
    if flag != "--help":
        lines.append(f"help: {_scalar(flag)}")
    if found.style != "gnu":
        lines.append(f"style: {found.style}")
    indent = ""
    for verb in verbs:
        lines += [f"{indent}commands:", f"{indent}  {_scalar(verb)}:"]
        indent += "    "
    return "\n".join([*lines, *(indent + line for line in _body(found))]) + "\n"


def _body(found: Help) -> Iterator[str]:
    sections = {
        "options": list(map(option_line, found.options)),
        "arguments": [f"{name}: {_value(spec)}" for name, spec in found.arguments.items()],
        "commands": [f"{name}:" for name in found.commands],
    }
    for section, lines in sections.items():
        if lines:
            yield f"{section}:"
            yield from (f"  {line}" for line in lines)


def option_line(option: Data) -> str:
    names = " ".join(option["names"])
    return f"{json.dumps(names) if re.search('[#:]', names) else names}: {_value(option)}"


def _value(spec: Data) -> str:
    fields = {key: value for key, value in spec.items() if key != "names"}
    if len(fields) > 1 and fields["type"] == "text":
        del fields["type"]
    if fields.keys() in ({"type"}, {"choices"}):
        return _flow(*fields.values())
    return "{" + ", ".join(f"{key}: {_flow(value)}" for key, value in fields.items()) + "}"


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return f"[{', '.join(map(_scalar, value))}]"
    return _scalar(value) if isinstance(value, str) else json.dumps(value)


def _scalar(text: str) -> str:
    return text if re.fullmatch(_PLAIN, text) else json.dumps(text, ensure_ascii=False)
