"""A space stands beside `=`, so the shell runs the name or the value as a program. The rule also
covers `export` and `--option = value`. In a block with no command, which may be a settings file,
it needs `--strict`.
"""

import re
from itertools import pairwise

from ...syntax.programs import is_program
from ..findings import Findings, Repair
from ..script import Script

EXAMPLE = "export LEVEL = 3"
ORDER = 25

_SPACED = re.compile(
    r"(?P<export>(?:export|local|readonly|declare|alias) +(?:-\w+ +)*)?(?P<name>[A-Za-z_]\w*)"
    r"(?P<sign> +\+?=(?!=) *|\+?= +(?=(?P<value>[^\s#\\;&|]+)(?P<more> +[^\s#])?))"
)


def check_text(script: Script) -> Findings:
    starts = {n.start_byte for n in script.nodes if n.type in {"command", "declaration_command"}}
    starts.update(script.line_starts[row] for row in script.first_rows)  # which may not parse
    for start in sorted(starts):
        match = _SPACED.match(script.code, start)
        if match and not script.zones[start] and _is_spaced(match):
            is_array = script.code.startswith("(", match.end())
            meant = match["name"] + (match["sign"].strip() + "(...)" if is_array else "=VALUE")
            message = f"a space beside `=` ends the assignment; write `{meant}`"
            repair = Repair(*match.span("sign"), match["sign"].strip())
            words = (word for command in script.commands for word in command.words)
            is_read = any(mark + match["name"] in script.code for mark in ("$", "${"))
            sure = bool(match["export"]) or is_read or any(map(is_program, words))
            yield script.finding(start, message, repair, sure=sure)._replace(garbles=not sure)
    for command in script.commands:
        for index, (word, following) in enumerate(pairwise(command.words)):
            if following == "=" and word.startswith("--") and word != "--":
                message = f"`{word}` gets `=` as its value; write `{word}=VALUE`"
                sign = command.starts[index + 1]
                yield script.finding(command.starts[index], message, Repair(sign, sign + 1, ""))


def _is_spaced(match: re.Match[str]) -> bool:
    if not (value := match["value"]):
        return match["name"] not in {"echo", "printf", "tr", "grep"}
    # `IFS= read line` empties a variable for one command, on purpose.
    runs_a_program = is_program(value) or (match["more"] and value.lstrip("/")[:1].islower())
    return "=" not in value and bool(match["export"] or not runs_a_program)
