"""A file is written again, in a loop or by the next command, so its first line is lost. Append to
it instead.
"""

import re

from ..findings import Findings, shorten
from ..script import Script, is_literal

EXAMPLE = 'for v in 1 2; do echo "source $v" | tee sources.txt; done'
STRICT = True

_WRITES_A_LINE = re.compile(
    r"(?:echo|printf)\s.*(?:\|\s*(?:sudo\s+)?tee\s+|(?<![>\d&])>\s*)(?P<file>[^\s>&|;-][^\s;|&]*)"
    r"(?:\s*>\s*/dev/null)?\s*",
    re.DOTALL,
)


def check_text(script: Script) -> Findings:
    for body in (node for node in script.nodes if node.type in {"program", "do_group"}):
        statements = [script.text(node) for node in body.named_children]
        files = [*map(_file_written, statements)]
        # Any other program in a loop may use the file, and a `while` loop may keep it current.
        is_list = body.parent and body.parent.type.endswith("for_statement")
        only_prints = all(re.match(r"#|echo|printf|\w+=", each) for each in statements)
        for node, file, last in zip(body.named_children, files, ["", *files], strict=False):
            if not file:
                continue
            repeats = is_list and only_prints and script.text(body).count(file) == 1
            if file == last or (repeats and is_literal(file)):
                append = "tee -a" if "tee " in script.text(node) else ">>"
                message = f"each write replaces what `{shorten(file)}` holds; use `{append}`"
                yield script.finding(node.end_byte - 1, message)
                break


def _file_written(statement: str) -> str:
    """The plain file that `echo` or `printf` replaces, or nothing."""
    match = _WRITES_A_LINE.fullmatch(statement[:2000])
    file = match["file"].strip("\"'") if match else ""
    is_variable = file.startswith("$") and "/" not in file
    return "" if is_variable or file.startswith(("/dev/", "/proc/", "/sys/")) else file
