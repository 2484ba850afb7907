"""`export` takes a command for a variable's name, and runs nothing."""

from ...syntax.programs import is_program
from ..findings import Findings
from ..script import Script

EXAMPLE = "export FAST=1 bench --iters 10"


def check_text(script: Script) -> Findings:
    for node in (node for node in script.nodes if node.type == "declaration_command"):
        keyword, *words = map(script.value, node.children)
        # `export A=1 B` exports B too. By custom such a name is in capitals.
        for part, word in zip(node.children[2:], words[1:], strict=True):
            is_name = word.isupper() or word.endswith("_proxy") or f"{word}=" in script.code
            if keyword == "export" and "=" in words[0] and not (is_name or {*word} & {*"=$"}):
                remedy = "drop `export`, start a new line, or quote the value"
                message = f"`export` takes `{word}` for a variable's name; {remedy}"
                # Other words may be a remark, as in `export MODE=a or b`.
                sure = is_program(word) or any(each.startswith("-") for each in words)
                yield script.finding(part.start_byte, message, sure=sure)
                break
