"""A command goes on in the next line, but the `\\` that would join them is missing. Where only
its indent suggests that, the rule needs `--strict`.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...plain import UNKNOWN
from ...syntax.programs import is_program
from ..findings import BlockFinding, Findings, Repair
from ..script import COMMENT, Script, node_of, reading_of

EXAMPLE = "docker run --rm --ipc=host\n    --shm-size 8G acme/app:1"
ORDER = 22

_CUT_OFF = "`{}` is cut off from its command; end the line above with ` \\`"
_MAY_PRINT_OPTIONS = {"help", "--help", "-h", "cat", "echo", "grep", "head", "tail", "sed", "man"}
_STARTS_NO_COMMAND = re.compile(r"\s*(--?\w|\|(?![-_─ ]*[-_─|])|\|\| |&&)")
_FOR_A_PROGRAM = re.compile(r"(?:[A-Z][A-Z\d_]*=[\w,./-]+(?: +|$)){2,}|\w+_VISIBLE_DEVICES=[\d,]+")
# An image, an address or a setting.
_NEVER_A_PROGRAM = re.compile(r"[\w.-]+(/[\w.-]+)+:[\w.${}-]+|\w+://\S+|\+*\w+[.\w]*=.*")


def check_text(script: Script) -> Findings:
    # `...` or a placeholder on a line of its own stands for lines that are not shown.
    is_excerpt = any(e.strip("#\\ \t").startswith(("...", "…", UNKNOWN)) for e in script.lines)
    for row, sure in sorted(dict([*_read_as_commands(script), *_plainly_cut_off(script)]).items()):
        above = script.lines[row - 1] if row else ""
        message = _CUT_OFF.format(script.lines[row].split()[0])
        if above.endswith("\\\\"):
            message = "`\\\\` does not join lines; end the line above with one `\\`"
        finding = script.finding(script.line_starts[row], message, sure=sure and not is_excerpt)
        if above.strip() and not above.lstrip().startswith("#"):
            start, end = script.line_starts[row - 1], script.line_end(row - 1)
            comment = script.zones.find(COMMENT, start, end)
            cut = comment if comment >= 0 else start + len(above.rstrip("\\"))
            finding = finding._replace(repairs=(Repair(cut, end, " \\"),))
        yield finding
    rest = re.match(r"\s+(--?[a-z]\S*)", "".join((script.output or [])[:1]))
    if rest and _MAY_PRINT_OPTIONS.isdisjoint(script.code.split()):  # It only looks like output.
        yield BlockFinding(script.offset + len(script.lines), _CUT_OFF.format(rest[1]))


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


def _plainly_cut_off(script: Script) -> Iterator[tuple[int, bool]]:
    """The lines that cannot start a command, or that the line above needs, and if that is sure."""
    for first, row in pairwise([0, *script.first_rows]):
        line, top = script.lines[row], script.lines[first].strip()
        is_pattern = "case " in script.code and ")" in line
        is_doubled = row and script.lines[row - 1].endswith(" \\\\") and "#" not in top
        if (_STARTS_NO_COMMAND.match(line) or is_doubled) and not is_pattern:
            yield row, not top.startswith("export ")  # There they are part of some other command.
        elif row == first + 1 and _FOR_A_PROGRAM.fullmatch(top):
            is_read = any(script.code.count(each.split("=")[0]) > 1 for each in top.split())
            if not is_read and line.strip()[0].islower() and not line.startswith("export"):
                yield row, True


def _read_as_commands(script: Script) -> Iterator[tuple[int, bool]]:
    """The cut-off lines that the shell takes for commands of their own, and if that is sure."""
    for above, command in pairwise(script.commands):
        top, row = (script.row(node_of(each).start_byte) for each in (above, command))
        between = script.code[node_of(above).end_byte : node_of(command).start_byte]
        if command.wrappers or between.strip(" \t") != "\n":
            continue
        is_value = bool(_NEVER_A_PROGRAM.fullmatch(command.words[0]))
        is_unknown, is_continued = not is_program(command.words[0]), top < row - 1
        is_indented = _indent(script.lines[row]) > _indent(script.lines[top]) + 1
        is_indented &= node_of(command).parent == script.root
        findings = reading.findings if (reading := reading_of(above)) else []
        at_end = {each.kind for each in findings if each.index == len(above.words) - 1}
        if is_unknown and at_end & {"missing-value", "missing-argument"}:
            yield row, True
        elif is_value or (is_indented and (is_continued or is_unknown)):
            yield row, is_value + is_continued + is_indented > 1  # Output may show any one sign.


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
