"""The command holds `<image>`, `YOUR_TOKEN`, `/path/to/file`, `[options]` or `...`. Fill the value
in from a data file, or read it from a variable that the step declares with `:requires: env=NAME`.
"""

import re

from ...plain import UNKNOWN
from ..findings import Findings, Repair
from ..script import CODE, QUOTED, Script

EXAMPLE = "docker run <image>"
STRICT = True
ORDER = 10

_MARKS = re.compile(
    r"""
      (?P<named> <(?i:your|my|path|insert|enter)[ _-][^<>\n]+> )
    | (?P<choices> <[\w.-]+(?:[ ]\|[ ][\w.-]+)+>(?![ ]*[\w/&]) )
    | (?P<angled> (?<![<\\])<(?![<(&\s])
        (?![\w./-]+>[\w>&])                         # `sort <in>out`
        (?:(?!\s\|\s)[^<>\n;&`])+ (?<!\s)
        (?: (?<!\s[12])> | >(?=[ ]*(?:$|\n|[-\\<|\#])) ) )  # but not `tool <in 2> err`
    | (?P<squared> (?<=[ =/])\[(?:(?i:your)[ _-][^\[\]\n]+|[A-Z]+(?:[ _][A-Z]+)+)\] )
    | (?P<empty> (?<==)<>(?!\S) )
    | (?P<optional> (?<=[ ])\[(?:--?[A-Za-z][^\[\]\n]*|(?i:options?|args|flags)[. ]*)\](?!\S) )
    | (?P<elided> (?<!\S)(?:\.{3,}|…+)(?!\S) )
    | (?P<worded> (?<![\w$-])(?<!\$\{)
        (?<!-e[ ])(?<!--env[ =])(?<!export[ ])(?<!unset[ ])  # These take a variable's name.
        (?:(?i:your)[_-][\w-]+(?![\w=-])(?:\.[a-z]+)? | /path/to/[\w./-]*) )
    """,
    re.VERBOSE,
)


def check_text(script: Script) -> Findings:
    for match in _MARKS.finditer(script.code):
        zone = script.zones[match.start()]
        is_code = zone == CODE or (zone == QUOTED and match.lastgroup in {"named", "worded"})
        if is_code and not (match.lastgroup == "elided" and script.prints_text(match.start())):
            remedy = "give a real value, or say what to put there"
            message = f"`{match[0]}` cannot be pasted; {remedy}"
            yield script.finding(match.start(), message, Repair(*match.span(), UNKNOWN))
