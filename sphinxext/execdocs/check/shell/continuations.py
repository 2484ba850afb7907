"""Commands that span lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...syntax.commands import Command
from ...syntax.console import Exchange
from ...syntax.programs import is_program
from ..faults import Fault
from .script import CODE, Script, node_of, reading_of, shorten

_SPACES = r"[ \t]+(?=\n[ \t]*[^\s#])"
# Each pattern follows a backslash. The first that matches decides.
_AFTER_BACKSLASH = [
    (_SPACES, "broken", "a space follows the `\\` and ends the command; delete it"),
    (r"[ \t]+#.*", "broken", "a comment follows the `\\` and ends the command; move it above"),
    (
        r"[ \t]*(\n[ \t]*#.*)+(?=\n[ \t]*\S)",
        "broken",
        "the comment below ends the command; move it up",
    ),
    (r"([ \t]*\n){2,}(?=[ \t]*-)", "broken", "the blank line below ends the command; delete it"),
    (
        r"[ \t]*(?=\Z|\n[ \t]*(\n|\Z|#))",
        "dangling",
        "nothing follows the `\\`; delete it or add the rest",
    ),
    (r"(?<=\s\\) +(?=-)", "broken", "this `\\` makes a space part of the next word; delete it"),
    (r"(?<=[\w\"']\\)(?=\n--)", "broken", "the next line joins this word; put a space before `\\`"),
]
_MAY_PRINT_OPTIONS = re.compile(r"help|\s-h\b|\b(cat|echo|printf|grep|head|tail|sed|awk|man)\b")
_STARTS_NO_COMMAND = re.compile(r"\s*(--?\w|\|(?![-_─ ]*[-_─|])|\|\| |&&)")
_FOR_A_PROGRAM = re.compile(
    r"[A-Z][A-Z\d_]*=[\w,./-]+( +[A-Z][A-Z\d_]*=[\w,./-]+)+|\w+_VISIBLE_DEVICES=[\d,]+"
)
# An image, an address or a setting.
_NEVER_A_PROGRAM = re.compile(r"[\w.-]+(/[\w.-]+)+:[\w.${}-]+|\w+://\S+|\+*\w+[.\w]*=.*")


def mend_backslashes(script: Script) -> tuple[Script, list[Fault]]:
    """The script with each `\\` doing what was meant, and a fault for those that do not."""
    faults, pieces, done = [], [], 0
    for match in re.finditer(r"\\+", script.code):
        position = match.end() - 1
        if len(match[0]) % 2 == 0 or position < done or script.zones[position] != CODE:
            continue
        for pattern, kind, message in _AFTER_BACKSLASH:
            if after := re.compile(pattern).match(script.code, match.end()):
                fault = script.fault(position, f"{kind}-continuation", message)
                if pattern is _SPACES and _surely_goes_on(script, position):
                    fault = fault._replace(edits=(script.edit(position, "\\" + after[0], "\\"),))
                faults.append(fault)
                mended = " \\" + "\n \\" * after[0].count("\n")
                ends_line = script.code[after.end() : after.end() + 1] == "\n"
                if after[0].endswith("\n"):
                    mended, ends_line = mended.removesuffix("\\"), True
                keep = kind == "broken" and ends_line
                pieces += [script.code[done:position], mended if keep else " "]
                done = after.end()
                break
    script = script.with_code("".join(pieces) + script.code[done:])
    return script, script.one_for_each_statement(faults)


def with_lines_after_a_stray_space(exchange: Exchange) -> Exchange:
    """A space after a `\\` makes the rest of a command pass for its output."""
    lines, rest = [exchange.code], exchange.expected[:]
    while rest and rest[0].strip() and re.search(r"\s\\[ \t]*\Z", lines[-1]):
        lines.append(rest.pop(0))
    return Exchange(exchange.offset, "\n".join(lines), rest)


def _surely_goes_on(script: Script, backslash: int) -> bool:
    """Whether the next line is the rest. If it is a command of its own, joining them does harm."""
    row = top = script.row(backslash)
    while top and script.lines[top - 1].rstrip().endswith("\\"):
        top -= 1
    line, below = script.lines[row : row + 2]
    word = below.split()[0] if below.strip() else ""
    if _STARTS_NO_COMMAND.match(below) or re.search(r"[&|;] *\\\s*$", line):
        return True
    is_value = _NEVER_A_PROGRAM.fullmatch(word) and "=" not in word
    return bool(is_value) or _indent(below) > _indent(script.lines[top])


def mend_missing_backslashes(script: Script) -> tuple[Script, list[Fault]]:
    """The script with cut-off lines joined to their commands, and a fault where each cut is."""
    rests = {
        row: script.lines[row].split()[0]
        for row in script.first_rows
        if (_STARTS_NO_COMMAND.match(script.lines[row]) or _follows_two_backslashes(script, row))
        and not ("case " in script.code and ")" in script.lines[row])
    }
    first_rows = set(script.first_rows)
    for above, command in pairwise(script.commands):
        row = script.row(node_of(command).start_byte)
        if row in first_rows and _is_rest_of(script, above, command):
            rests[row] = script.lines[row].split()[0]
    rests |= {row: script.lines[row].split()[0] for row in _rows_below_settings(script)}
    lines, faults = list(script.lines), []
    for row, word in sorted(rests.items()):
        above_it = lines[row - 1] if row else ""
        if above_it.endswith("\\\\"):
            message = "`\\\\` does not join lines; end the line above with one `\\`"
            faults.append(Fault(script.offset + row, "missing-continuation", message))
        elif row - 1 not in rests:
            faults.append(_missing(script.offset + row, word))
        if above_it.strip() and "#" not in above_it:
            lines[row - 1] = above_it.rstrip("\\") + " \\"
    script = script.with_code("\n".join(lines))
    return script, script.one_for_each_statement(faults)


def rests_taken_for_output(exchanges: list[Exchange]) -> Iterator[Fault]:
    """Indented options straight below a prompted command that has no reason to print any."""
    for exchange in exchanges:
        rest = re.match(r"\s+(--?[a-z]\S*)", "".join(exchange.expected[:1]))
        if rest and not _MAY_PRINT_OPTIONS.search(exchange.code):
            yield _missing(exchange.offset + exchange.code.count("\n") + 1, rest[1])


def _rows_below_settings(script: Script) -> Iterator[int]:
    """Commands just below a line of variables that only a program would read, and cannot."""
    for above, row in pairwise(script.first_rows):
        line = script.lines[above].strip()
        if row != above + 1 or not _FOR_A_PROGRAM.fullmatch(line):
            continue
        names = "|".join(re.findall(r"(?<!\S)(\w+)=", line))
        is_read = re.search(rf"(\$\{{?|export .*)({names})\b", script.code)
        if not is_read and re.match(r"\s*(?!export)[a-z./][\w./-]*(\s|$)", script.lines[row]):
            yield row


def _follows_two_backslashes(script: Script, row: int) -> bool:
    return row > 0 and script.lines[row - 1].endswith(" \\\\") and "#" not in script.lines[row - 1]


def _missing(offset: int, word: str) -> Fault:
    message = f"`{shorten(word)}` is cut off from its command; end the line above with ` \\`"
    return Fault(offset, "missing-continuation", message)


def _is_rest_of(script: Script, above: Command, command: Command) -> bool:
    upper, lower = node_of(above), node_of(command)
    top, row = script.row(upper.start_byte), script.row(lower.start_byte)
    line, word = script.lines[row], command.words[0]
    if command.wrappers or script.row(upper.end_byte) != row - 1:
        return False
    if script.code[upper.end_byte : lower.start_byte].strip():
        return False
    if _NEVER_A_PROGRAM.fullmatch(word):
        return True
    if _is_unfinished(above) and not is_program(word):
        return True
    indented = _indent(line) > _indent(script.lines[top]) + 1
    return indented and lower.parent == script.root and (top < row - 1 or not is_program(word))


def _is_unfinished(command: Command) -> bool:
    """Whether its grammar wants more: the last option's value, or an image to run."""
    reading = reading_of(command)
    return reading is not None and any(
        problem.kind in {"missing-value", "missing-argument"}
        and problem.index == len(command.words) - 1
        for problem in reading.findings
    )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
