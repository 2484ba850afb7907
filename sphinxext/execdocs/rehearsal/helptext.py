"""Read a tool's `--help`: the forms of argparse, click, cobra and GNU getopt."""

import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Data = dict[str, Any]

_TIMEOUT = 300  # a tool may import PyTorch before it says a word
_NAME = r"--?(?:\[no-\])?[A-Za-z0-9#?:][\w.+#-]*"
_OPTION_LINE = re.compile(rf"( {{1,8}}|\t)({_NAME}(?:[ ,=\[].*)?)")
_COMMAND_LINE = re.compile(r" {2,6}([a-z][\w-]*)\*?(?:(?: {2,}| - |\t).*)?")
# What may follow a name in one column: <file>, {a,b}, [a, b], NAME, =NAME, or cobra's type.
_VALUE = r"(?:[ =]?(?:<[^>]*>|\{[^}]*\}|\[(?:[^\[\]]|\[[^\]]*\])*\]|\.\.\.)|[ =][^\s,/\[-][^\s,]*)"
_SPELLING = re.compile(rf"({_NAME})((?:{_VALUE})?(?: ?\[[^\]]*\]| \.\.\.)?)(?:,\s*| / |\s+|$)")
_COBRA = re.compile(r"^ +(-\w, )?--[\w-]+ (strings?|list|int)  |^Flags:|^Aliases:", re.MULTILINE)
_INTEGER = r"u?int\d*|INTEGER|INT"


@dataclass
class Help:
    """What one help text lists, and the style of the parser that printed it."""

    options: list[Data] = field(default_factory=list)  # as in a compiled stand-in
    arguments: dict[str, Data] = field(default_factory=dict)
    commands: list[str] = field(default_factory=list)
    style: str = "gnu"


def ask_for_help(command: Sequence[str], flag: str) -> str:
    """Run the tool with its help flag, and return all it prints. Raises OSError."""
    try:
        answer = subprocess.run(
            [*command, *flag.split()],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"`{' '.join(command)} {flag}` did not end") from None
    return answer.stdout + "\n" + answer.stderr


def parse_help(text: str) -> Help:
    """Read the options, arguments and subcommands of a help text."""
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    found, heading = Help(style=_style(text)), ""
    seen: set[str] = set()
    for line in text.splitlines():
        if line and not line[0].isspace():
            heading = line.lower()
        elif option := _OPTION_LINE.fullmatch(line):
            spec = _option(option[2], found.style)
            in_prose = found.style == "argparse" and option[1] != "  "
            if spec["names"] and not in_prose and seen.isdisjoint(spec["names"]):
                seen.update(spec["names"])
                found.options.append(spec)
        elif heading.startswith("positional arguments"):
            _positional(line, text, found)
        elif heading.endswith("commands:") and (command := _COMMAND_LINE.fullmatch(line)):
            found.commands.append(command[1])
    if found.style != "argparse" and not found.commands:
        found.arguments = _usage_arguments(text)
    return found


def _style(text: str) -> str:
    if re.search(r"^ +-h, --help +show this help message and exit", text, re.MULTILINE):
        return "argparse"
    return "cobra" if _COBRA.search(text) else "gnu"


def _option(line: str, style: str) -> Data:
    head = re.split(r" {2,}(?!-)|\t", line)[0]
    names, value = [], ""
    while part := _SPELLING.match(head):
        names.append(part[1].rstrip("."))
        head = head[part.end() :]
        # Where the column is full, one space leads straight into the description.
        prose = r" [A-Z]?[a-z]\S*" if head and style == "gnu" else r" [A-Z][a-z]\S*"
        if re.fullmatch(prose, part[2]) and not part[0].rstrip().endswith(","):
            break
        value = part[2] or value
    negatives = [name for name in names if name.replace("--no-", "--", 1) in set(names) - {name}]
    for name in negatives:
        names.remove(name)
        names[names.index(name.replace("--no-", "--", 1))] = name.replace("--no-", "--[no-]", 1)
    return _value(value.strip(), style) | {"names": sorted(names, key=len)}


def _value(text: str, style: str) -> Data:
    if not text:
        return {"type": "switch"}
    spec: Data = {"type": "int" if re.fullmatch(_INTEGER, text) else "text"}
    if choices := re.match(r"\[?\{(.*?)\}|\[([\w.-]+(?:\|[\w.-]+)+)\]", text):
        words = choices[1].split(",") if choices[1] else (choices[2] or "").split("|")
        spec["choices"] = {word: {} for word in words}
    if style == "argparse" and text.endswith("...]"):
        spec["many"] = True
    if text.startswith("[") and not re.match(r"\[('|[\w.-]+\|)", text):
        spec["bare"] = True
    return spec


def _positional(line: str, text: str, found: Help) -> None:
    entry = re.match(r"  (\{[^}]*\}|\w[\w-]*)", line)
    if not entry:
        return
    name, usage = entry[1], " ".join(text.partition("\n\n")[0].split())
    if name.startswith("{") and f"{name} ..." in usage:
        found.commands += name[1:-1].split(",")
    elif name.startswith("{"):
        found.arguments[f"choice{len(found.arguments) + 1}"] = _value(name, "argparse")
    else:
        found.arguments[name] = _argument(f"[{name} ...]" in usage, f" {name} " not in f"{usage} ")


def _usage_arguments(text: str) -> dict[str, Data]:
    """Read the arguments from a line such as `Usage: cp [OPTION]... SOURCE [DEST]...`."""
    usage = re.search(r"^usage:\s*(.*)", text, re.MULTILINE | re.IGNORECASE)
    arguments: dict[str, Data] = {}
    words = r"(?<!\S)(\[?)(?:<(\w+)[^>]*>|([A-Z][\w-]*))\S*?(\.\.\.)?\]?(?!\S)"
    for bracket, angled, capital, dots in re.findall(words, usage[1] if usage else ""):
        name = (angled or capital).lower()
        if not name.startswith(("option", "flag")):
            arguments[name] = _argument(bool(dots), bool(bracket) and name not in arguments)
            if dots:
                break
    return arguments


def _argument(many: bool, optional: bool) -> Data:
    return (
        {"type": "text"}
        | ({"many": True} if many else {})
        | ({"required": False} if optional else {})
    )
