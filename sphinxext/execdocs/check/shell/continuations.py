"""Commands that span lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...syntax.console import Exchange
from ..rules import Fault
from .programs import is_program
from .script import CODE, Command, Script, shorten

# Each pattern follows a backslash. The first that matches decides.
_AFTER_BACKSLASH = [
    (r"[ \t]+(?=\n|\Z)", "broken", "a space follows the `\\` and ends the command; delete it"),
    (r"[ \t]+#.*", "broken", "a comment follows the `\\` and ends the command; move it above"),
    (r"(\n[ \t]*#.*)+(?=\n[ \t]*\S)", "broken", "the comment below ends the command; move it up"),
    (r"(\n[ \t]*)+\n(?=[ \t]*-)", "broken", "the blank line below ends the command; delete it"),
    (
        r"(?=\Z|\n[ \t]*(\n|\Z|#))",
        "dangling",
        "nothing follows the `\\`; delete it or add the rest",
    ),
    (r"(?<=\s\\) +(?=-)", "broken", "this `\\` makes a space part of the next word; delete it"),
    (r"(?<=[\w\"']\\)(?=\n--)", "broken", "the next line joins this word; put a space before `\\`"),
]
_MAY_PRINT_OPTIONS = re.compile(r"help|\s-h\b|\b(cat|echo|printf|grep|head|tail|sed|awk|man)\b")


def mend_continuations(script: Script) -> tuple[Script, list[Fault]]:
    faults, pieces, done = [], [], 0
    for match in re.finditer(r"\\+", script.code):
        position = match.end() - 1
        if len(match[0]) % 2 == 0 or position < done or script.zones[position] != CODE:
            continue
        for pattern, kind, message in _AFTER_BACKSLASH:
            if after := re.compile(pattern).match(script.code, match.end()):
                faults.append(script.fault(position, f"{kind}-continuation", message))
                mended = " \\" + "\n \\" * after[0].count("\n")
                ends_line = script.code[after.end() : after.end() + 1] == "\n"
                if after[0].endswith("\n"):
                    mended, ends_line = mended.removesuffix("\\"), True
                keep = kind == "broken" and ends_line
                pieces += [script.code[done:position], mended if keep else " "]
                done = after.end()
                break
    return script.with_code("".join(pieces) + script.code[done:]), faults


def missing_continuations(script: Script) -> Iterator[Fault]:
    """Lines that are the rest of the command above. Each is reported where it stands."""
    rests = {
        row: script.lines[row].split()[0]
        for row in script.first_rows
        if re.match(r"\s*(--?\w|\||&&)", script.lines[row])
        and not ("case " in script.code and ")" in script.lines[row])
    }
    first_rows = set(script.first_rows)
    for above, command in pairwise(script.commands):
        row = script.row(command.node.start_byte)
        if row in first_rows and _is_rest_of(script, above, command):
            rests[row] = command.words[0]
    for row, word in rests.items():
        if row - 1 not in rests:
            yield _missing(script.offset + row, word)


def rests_taken_for_output(exchanges: list[Exchange]) -> Iterator[Fault]:
    """Indented options straight below a prompted command that has no reason to print any."""
    for exchange in exchanges:
        rest = re.match(r"\s+(--?[a-z]\S*)", "".join(exchange.expected[:1]))
        if rest and not _MAY_PRINT_OPTIONS.search(exchange.code):
            yield _missing(exchange.offset + exchange.code.count("\n") + 1, rest[1])


def _missing(offset: int, word: str) -> Fault:
    message = f"`{shorten(word)}` is cut off from its command; end the line above with ` \\`"
    return Fault(offset, "missing-continuation", message)


def _is_rest_of(script: Script, above: Command, command: Command) -> bool:
    top, row = script.row(above.node.start_byte), script.row(command.node.start_byte)
    line, word = script.lines[row], command.words[0]
    if command.wrappers or script.row(above.node.end_byte) != row - 1:
        return False
    if script.code[above.node.end_byte : command.node.start_byte].strip():
        return False
    if re.fullmatch(r"[\w.-]+(/[\w.-]+)+:[\w.-]+|\w+://\S+|\+*\w+[.\w]*=.*", word):
        return True  # an image, an address or a setting
    indented = _indent(line) > _indent(script.lines[top]) + 1
    top_level = command.node.parent == script.root
    return indented and top_level and (top < row - 1 or not is_program(word))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
