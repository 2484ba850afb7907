"""A line in a shell block is output: a number, a sentence, an error message, a table, JSON, or
what the command above prints. The first such line is reported. Use a `console` block, whose output
is then tested, or move the output to a `text` block.
"""

import re

from ...plan.wording import shortened
from ..findings import Findings, Repair
from ..script import Script
from .unknown_program import is_capitalised

EXAMPLE = "cat /proc/sys/kernel/numa_balancing\n0"
STRICT = True
ORDER = 0

_OUTPUT = re.compile(
    r"""
      (?!7z|2to3)(?=(v?\d[\d.,:/%-]*\w*))\1(?![<>)/]|[.-][a-z])  # a number, a version, a time
    | [A-Za-z_][\w./\[\]()-]*:(?:\s|$)                        # `error: ...`
    | (?!Rscript|Xorg|Xv)[A-Z][A-Za-z]+                       # a sentence, a heading
      (?:[.!,]*$|,?\s+(?!\s|\(\)|\+?=|--?[a-z]))
    | (?!echo|printf|grep)[^'"\#]*\b[A-Z]\w*Error:\  | \w+:\S+\ -\  # a traceback, a log
    | \(\w[^()]*\)\ +(?:[A-Z]{4,}\b|\[)                       # a worker's log line
    | [A-Z]\d{4}\ \d\d:                                       # a glog line
    | [-=+*_~]{3} |   [=*+-]+>?\ | \|.*\|$ | [─-◿✓✔✗]          # a rule, a bullet, a table
    | (?!echo|printf|grep)[^'"\#]*[▀-▟]                       # a progress bar, a chart
    | \[[^\s\[] | \[\s*(?:[\d.]+%?|[A-Z]+)\s*\](?!\s*[&|;])   # `[INFO]`, `[ 1.5]`
    | \{\s*["'][^"']*["']: | "[^"]*":                         # JSON
    | [-dlcb][r-][w-][xs-][rwxst-]{6} | total\ \d+[KMG]?$     # `ls -l`
    | [\w-]+\s+\S+\ \((?:fetch|push)\)$                       # `git remote -v`
    | [|`]--\                                                 # `tree`
    | BOOT_IMAGE=/                                            # /proc/cmdline
    | [a-z]\w*(?:\.[\w-]+)+\ =\                               # `sysctl`
    | (?:[a-z+]+\ )+\[[a-z]+\](?:\ [a-z+]+)+$ | always\ madvise  # a choice in /sys
    | (?:(?:en|dis)abled|(?:in)?active|on|off|ok|none|always|never|running|success|failed
        |performance|powersave|auto|x86_64|aarch64|gfx[\da-f]+|Y|N)$
    """,
    re.VERBOSE,
)
# Some programs have capitals in their names, as a sentence has.
_STARTS_A_PROGRAM = re.compile(
    r"[A-Z][\w-]*( [^|]*)? \| (tee|grep|head|tail|awk|sed|sort|jq)\b"
    r"|(?!\w*(Error|Warning|Exception))([A-Z][a-z]+){2,}"
    r"( [a-z][\w./-]*\d[\w./-]*| [\w./-]+\.\w+)( \S+)?$"
)


def check_text(script: Script) -> Findings:
    """Report the first line of output. The repair empties all of them."""
    if script.output is None and (rows := [n for n in script.first_rows if _is_output(script, n)]):
        rest = script.repaired(_emptying(script, rows))
        # Unless what is left is sound, it is likely more output.
        if rest.root.has_error or rest.code.count("}") > rest.code.count("{"):
            rows = [*range(rows[0], len(script.lines))]
        remedy = "show output in a `text` block, or use a `console` block with `$ ` prompts"
        message = f"`{shortened(script.lines[rows[0]].strip(), 80)}` is not a command; {remedy}"
        yield script.finding(script.line_starts[rows[0]], message, *_emptying(script, rows))


def _emptying(script: Script, rows: list[int]) -> list[Repair]:
    return [Repair(script.line_starts[row], script.line_end(row), "") for row in rows]


def _is_output(script: Script, row: int) -> bool:
    line, above = script.lines[row].strip(), script.lines[row - 1] if row else ""
    is_pattern = "case " in script.code and ")" in line.partition("(")[0]
    if is_pattern or above.rstrip().endswith(("|", "&&", "\\")):
        return False
    if line == "[" or (line == "{" and '":' in "".join(script.lines[row + 1 : row + 2])):
        return True
    if _STARTS_A_PROGRAM.match(line) or is_capitalised(line.split()):
        return False
    return not line.endswith(" \\") if _OUTPUT.match(line) else _answers(above.split(), line)


def _answers(command: list[str], line: str) -> bool:
    """Whether the line is what the command above it prints."""
    match command:
        case ["echo", *words]:
            return line == " ".join(words).strip("'\"")
        case ["which", name] | ["command", "-v", name]:
            return line.startswith("/") and line.endswith(f"/{name}")
        case [_, "--version" | "-V" | "version"]:
            return any(word.lstrip("v")[:1].isdigit() and "." in word for word in line.split()[1:3])
    return False
