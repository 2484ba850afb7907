"""A file is written again, in a loop or by the next command, so its first line is lost."""

import re

from ..findings import Findings
from ..script import Script

EXAMPLE = 'for v in 1 2; do echo "source $v" | tee sources.txt; done'
STRICT = True

_WRITES_A_LINE = re.compile(
    r"(?s)(?:echo|printf)\s.*(?:\|\s*(?:sudo\s+)?tee\s+|(?<![>\d&])>\s*)"
    r"(?!/dev/|/proc/|/sys/)([\w~./][\w./-]*)(?:\s*>\s*/dev/null)?\s*"
)


def check_text(script: Script) -> Findings:
    for body in (node for node in script.nodes if node.type in {"program", "do_group"}):
        writes = (_WRITES_A_LINE.fullmatch(script.text(n)[:2000]) for n in body.named_children)
        files = [match and match[1] for match in writes]
        # Any other command in a loop may use the file, and a `while` loop may keep it current.
        repeats = body.parent and body.parent.type == "for_statement" and all(files)
        for node, file, last in zip(body.named_children, files, [None, *files], strict=False):
            if file and (repeats or file == last):
                message = f"each write replaces what `{file}` holds; use `>>` or `tee -a`"
                yield script.finding(node.end_byte - 1, message)
                break
