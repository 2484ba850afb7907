"""A shell block holds a prompt such as `$` or `(venv) $`, or a Python block holds `>>>` below its
first line. Delete it, or use a `console` or `pycon` block.
"""

import re

from ..block import Block, PythonCode
from ..findings import BlockFinding, Findings, Repair
from ..script import Script

EXAMPLE = "me@box:~$ ls"
STRICT = True

_PROMPT = re.compile(
    r"""\s*(?:\([\w.-]+\)\ ?)?(?:
        (?: \[[\w.-]+@[^\]]+\] | [\w.-]+@[\w.-]+(?:[: ][^\s$#]*\ ?)?
          | (?:ba|z)?sh-[\d.]+ | ~[\w/.-]*)
        [$#%](?:\s+|$)
      | (?:[$%❯➜»›] | >>>\ .* | >(?=\ [a-z][\w-]*\ ) | (?:PS\ )?[A-Z]:\\[^>]*>)(?:\s+|(?<=\S\S)$)
    )""",
    re.VERBOSE,
)


def check_block(block: Block) -> Findings:
    """Report the first prompt. The repairs make each the `$ ` of a `console` block."""
    if block.language == "shell":
        yield from _in_shell(block.whole)
    elif block.language == "console":
        if match := re.search(r"(?<= \\\n)(?:\$ .*\n?)+", block.code):
            message = "this `$` is in the middle of a command; write `> `, or drop the `\\` above"
            repair = Repair(*match.span(), ">" + match[0][1:].replace("\n$ ", "\n> "))
            yield block.whole.finding(match.start(), message, repair)
    elif block.language == "python" and "\n>>>" in block.code and PythonCode(block.code).error:
        message = "the prompt `>>>` would be pasted with the code; use a `pycon` block"
        yield BlockFinding(block.code.partition("\n>>>")[0].count("\n") + 1, message)


def _in_shell(script: Script) -> Findings:
    repairs: list[Repair] = []
    for row in script.first_rows:
        match = _PROMPT.match(script.code, script.line_starts[row], script.line_end(row))
        # Logs have lines that start with `>` too, but seldom at the top.
        if match and (row == script.first_rows[0] or repairs or match[0].lstrip()[0] != ">"):
            repairs.append(Repair(*match.span(), "$ "))
    for start, end, _ in repairs[:1]:
        prompt = script.code[start:end].partition(">>> ")[0].strip() or ">>>"
        remedy = "delete it, or use a `console` block with `$ ` prompts"
        message = f"the prompt `{prompt}` would be pasted with the command; {remedy}"
        yield script.finding(start, message, *repairs)
