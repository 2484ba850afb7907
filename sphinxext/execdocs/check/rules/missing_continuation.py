"""A command goes on in the next line, but the `\\` that would join them is missing. Where only
its indent suggests that, the rule needs `--strict`.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...syntax.commands import Command
from ...syntax.programs import is_program
from ..findings import BlockFinding, Findings, Repair, shorten
from ..script import COMMENT, Script, node_of, reading_of

EXAMPLE = "docker run --rm --ipc=host\n    --shm-size 8G acme/app:1"
ORDER = 22

_MAY_PRINT_OPTIONS = re.compile(r"help|\s-h\b|\b(cat|echo|printf|grep|head|tail|sed|awk|man)\b")
_STARTS_NO_COMMAND = re.compile(r"\s*(--?\w|\|(?![-_─ ]*[-_─|])|\|\| |&&)")
_FOR_A_PROGRAM = re.compile(
    r"[A-Z][A-Z\d_]*=[\w,./-]+( +[A-Z][A-Z\d_]*=[\w,./-]+)+|\w+_VISIBLE_DEVICES=[\d,]+"
)
# An image, an address or a setting.
_NEVER_A_PROGRAM = re.compile(r"[\w.-]+(/[\w.-]+)+:[\w.${}-]+|\w+://\S+|\+*\w+[.\w]*=.*")


def check_text(script: Script) -> Findings:
    for row, sure in sorted(_cut_off(script).items()):
        above, word = script.lines[row - 1] if row else "", script.lines[row].split()[0]
        message = f"`{shorten(word)}` is cut off from its command; end the line above with ` \\`"
        if above.endswith("\\\\"):
            message = "`\\\\` does not join lines; end the line above with one `\\`"
        finding = script.finding(script.line_starts[row], message, sure=sure)
        if above.strip() and not above.lstrip().startswith("#"):
            start, end = script.line_starts[row - 1], script.line_end(row - 1)
            comment = script.zones.find(COMMENT, start, end)
            cut = comment if comment >= 0 else start + len(above.rstrip("\\"))
            finding = finding._replace(repairs=(Repair(cut, end, " \\"),))
        yield finding
    rest = re.match(r"\s+(--?[a-z]\S*)", "".join((script.output or [])[:1]))
    if rest and not _MAY_PRINT_OPTIONS.search(script.code):  # It only looks like output.
        message = f"`{shorten(rest[1])}` is cut off from its command; end the line above with ` \\`"
        yield BlockFinding(script.offset + len(script.lines), message)


def goes_on(script: Script, row: int, below: int) -> bool:
    """Whether the line `below` is the rest of the command at `row`, and not a new command."""
    line, top = script.lines[below], row
    while top and "\\" in script.lines[top - 1]:
        top -= 1
    word = "".join(line.split()[:1])
    if _STARTS_NO_COMMAND.match(line) or script.lines[row].rstrip("\\ ").endswith(("&", "|", ";")):
        return True
    is_value = _NEVER_A_PROGRAM.fullmatch(word) and not word.partition("=")[0].isupper()
    return bool(word and (is_value or _indent(line) > _indent(script.lines[top])))


def _cut_off(script: Script) -> dict[int, bool]:
    """The lines that belong to the command above them, and whether that is sure."""
    rows = dict(_read_as_commands(script))
    for first, row in pairwise([0, *script.first_rows]):
        line, top = script.lines[row], script.lines[first].strip()
        is_pattern = "case " in script.code and ")" in line
        is_doubled = row and script.lines[row - 1].endswith(" \\\\") and "#" not in top
        if (_STARTS_NO_COMMAND.match(line) or is_doubled) and not is_pattern:
            # Below an assignment, options are an excerpt of some other command.
            rows[row] = not top.startswith("export ")
        elif (
            row == first + 1 and _FOR_A_PROGRAM.fullmatch(top) and _runs_without(script, top, line)
        ):
            rows[row] = True
    return {row: sure and not script.leaves_lines_out for row, sure in rows.items()}


def _runs_without(script: Script, settings: str, line: str) -> bool:
    """Whether the line runs a program, which does not get the variables set in the line above."""
    names = "|".join(each.partition("=")[0] for each in settings.split())
    is_read = re.search(rf"(\$\{{?|export .*)({names})\b", script.code)
    return not is_read and bool(re.match(r"\s*(?!export)[a-z./][\w./-]*(\s|$)", line))


def _read_as_commands(script: Script) -> Iterator[tuple[int, bool]]:
    """Those of the lines that the shell takes for commands of their own."""
    starts = set(script.first_rows)
    for above, command in pairwise(script.commands):
        top, row = (script.row(node_of(each).start_byte) for each in (above, command))
        if row not in starts or not _is_next_line(script, above, command):
            continue
        is_value = bool(_NEVER_A_PROGRAM.fullmatch(command.words[0]))
        is_unknown, is_continued = not is_program(command.words[0]), top < row - 1
        is_indented = _indent(script.lines[row]) > _indent(script.lines[top]) + 1
        is_indented &= node_of(command).parent == script.root
        if is_unknown and _wants_more(above):
            yield row, True
        elif is_value or (is_indented and (is_continued or is_unknown)):
            yield row, is_value + is_continued + is_indented > 1  # Output may show any one sign.


def _is_next_line(script: Script, above: Command, command: Command) -> bool:
    between = script.code[node_of(above).end_byte : node_of(command).start_byte]
    return not (command.wrappers or between.strip()) and between.count("\n") == 1


def _wants_more(command: Command) -> bool:
    """Whether the program's grammar needs another word at the end."""
    reading = reading_of(command)
    return any(
        each.kind in {"missing-value", "missing-argument"} and each.index == len(command.words) - 1
        for each in (reading.findings if reading else ())
    )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
