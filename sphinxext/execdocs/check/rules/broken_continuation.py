"""A `\\` does not join the lines. A space or a comment follows it, it is part of a comment, or the
next line is a comment or is blank. It may also stand in the middle of a line, or glue two options
together. A space after it counts only in Markdown, because docutils strips that space.
"""

import re

from ..findings import Findings, Repair
from ..script import CODE, Script
from .missing_continuation import goes_on

EXAMPLE = "tool --level 3 \\  # the default\n     --fast"
ORDER = 20

_BREAKS = re.compile(
    r"""(?<!\\)\\(?:
        (?P<space> [ \t]+(?=\n[ \t]*[^\s\#]) )
      | (?P<beside> [ \t]+\#.* )
      | (?P<below> [ \t]*(?:\n[ \t]*\#.*)+(?=\n[ \t]*\S) )
      | (?P<blank> (?:[ \t]*\n)+[ \t]*(?=\n[ \t]*-) )
      | (?P<inside> (?<=\s\\)[ ]+(?=-) )
      | (?P<glued> (?<=[\w"']\\)(?=\n--) )
    ) | (?<=\S)(?P<hidden> [ \t]+\#.*\\[ \t]*(?=\n[ \t]*[^\s\#]) )""",
    re.VERBOSE,
)
_MESSAGES = {
    "space": "a space follows the `\\` and ends the command; delete it",
    "beside": "a comment follows the `\\` and ends the command; move it above",
    "below": "the comment below ends the command; move it up",
    "blank": "the blank line below ends the command; delete it",
    "inside": "this `\\` makes a space part of the next word; delete it",
    "glued": "the next line joins this word; put a space before `\\`",
    "hidden": "the `\\` is part of the comment, which ends the command; move the comment above",
}


def check_text(script: Script) -> Findings:
    for match in _BREAKS.finditer(script.code):
        kind, start, below = match.lastgroup or "", match.start(), script.row(match.end()) + 1
        is_cut = below < len(script.lines) and goes_on(script, script.row(start), below)
        if script.zones[start] != CODE or (kind == "hidden" and not is_cut):
            continue
        joins = kind != "inside" and "".join(script.lines[below : below + 1]).strip()
        repair = Repair(*match.span(), (" \\" if joins else " ") + "\n \\" * match[0].count("\n"))
        # Where a new command follows, only a stray space does harm: it becomes an argument.
        is_stray = kind in {"space", "beside"} and script.code[start - 1] == " "
        sure = is_cut or is_stray or kind in {"inside", "glued"}
        if joins and not is_cut and kind != "glued":
            repair = repair._replace(text=" " + "\n" * match[0].count("\n"))
        finding = script.finding(start, _MESSAGES[kind], repair, sure=sure)
        fix = kind == "space" and is_cut
        yield finding._replace(edits=(script.edit(start, match[0], "\\"),) if fix else ())
