"""A line in a shell block is output: a number, a sentence, an error message, a table, JSON, or
what the command above prints. The first such line is reported. Use a `console` block, whose output
is then tested, or move the output to a `text` block.
"""

import re
from collections.abc import Iterable

from ...syntax.programs import is_program
from ..findings import Findings, Repair, shorten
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
_PASSES = 5  # An apostrophe in one line of output hides the lines below it until that one is gone.


def check_text(script: Script) -> Findings:
    """The repair leaves those lines empty."""
    rows: set[int] = set()
    rest = script
    for _ in range(_PASSES if script.output is None else 0):
        if not (found := [row for row in rest.first_rows if _is_output(rest, row)]):
            break
        rows.update(found)
        rest = rest.repaired(_emptying(rest, found))
    if rows:
        first = min(rows)
        # Unless what is left is sound, it is likely more output.
        if rest.root.has_error or rest.code.count("}") > rest.code.count("{"):
            rows.update(range(first, len(script.lines)))
        remedy = "show output in a `text` block, or use a `console` block with `$ ` prompts"
        message = f"`{shorten(script.lines[first])}` is not a command; {remedy}"
        yield script.finding(script.line_starts[first], message, *_emptying(script, rows))


def _emptying(script: Script, rows: Iterable[int]) -> list[Repair]:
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
        case ["pwd"]:
            return line.startswith("/") and " " not in line and not is_program(line)
        case [_, "--version" | "-V" | "version"]:
            return bool(re.match(r"\S+ (\(.*\) |version )?v?\d+\.\d", line))
    return False
