"""Draft a stand-in, for a tool from what it says of itself."""

import glob
import json
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .helptext import Data, Help, ask_for_help, parse_help
from .unchecked import UncheckedItem

_MARK = "draft: true  # Delete this line once you have compared the above with the real thing.\n"
_NO_SOURCE = "source: none yet; the pages use it"
_ANY_WORDS = "{open: true, arguments: {words: {many: true, required: false}}}"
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
    return "\n".join([*lines, *(indent + line for line in _body(found)), _MARK])


def draft_for(item: UncheckedItem, sandbox: Sequence[str]) -> str:
    """A stand-in's YAML for an item of the kind `tool`, `download`, `repository` or `host-file`.

    A tool that is installed is asked for its help, behind the words of `sandbox`.
    """
    name = json.dumps(item.name, ensure_ascii=False)
    if item.kind == "tool":
        return _draft_tool(item.name, sandbox)
    head = {
        "download": f"download: {json.dumps(glob.escape(item.name))}\ntext:",
        "repository": f"repository: {name}\nrevisions:\n  main:\n    README.md:",
        "host-file": f"host: A host that has this file\nfiles:\n  {name}:",
    }
    return f"{head[item.kind]}\n{_NO_SOURCE}\n{_MARK}"


def _draft_tool(name: str, sandbox: Sequence[str]) -> str:
    found, program = Help(), shutil.which(name)
    if program:
        with suppress(OSError):
            found = parse_help(ask_for_help([*sandbox, program], "--help"))
    if not found.options and not found.commands:
        return f"command: {_scalar(name)}\n{_NO_SOURCE}\narguments: {{words: rest}}\n{_MARK}"
    # What follows a subcommand is in another help text.
    text = draft(name, (), "--help", replace(found, commands=[]))
    verbs = "".join(f"  {verb}: {_ANY_WORDS}\n" for verb in found.commands)
    return text.removesuffix(_MARK) + (verbs and f"commands:\n{verbs}") + _MARK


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
    """An option as a line of a stand-in's file."""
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
