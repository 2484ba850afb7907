"""`export` takes a command for a variable's name, and runs nothing."""

import re
from itertools import dropwhile

from ...syntax.programs import is_program
from ..findings import Findings, shorten
from ..script import Script

EXAMPLE = "export FAST=1 bench --iters 10"

# `export A=1 B` exports B too. By custom such a name is in capitals.
_EXPORTED = re.compile(r"""[A-Z_][A-Z\d_]*$|\w+_proxy$|["']?(\w+=|\$[({])""")


def check_text(script: Script) -> Findings:
    for node in script.nodes:
        if node.type != "declaration_command" or node.children[0].type != "export":
            continue
        parts = [*dropwhile(lambda part: part.type != "variable_assignment", node.named_children)]
        words = {part: script.text(part) for part in parts if part.type != "variable_assignment"}
        swallowed = [
            p for p, w in words.items() if not (_EXPORTED.match(w) or f"{w}=" in script.code)
        ]
        for part in swallowed[:1]:
            message = (
                f"`export` takes `{shorten(words[part])}` for a variable's name, and runs nothing; "
                "drop `export`, start a new line, or quote the value"
            )
            # Other words may be a remark, as in `export MODE=a or b`.
            sure = is_program(words[part]) or any(word[:1] == "-" for word in words.values())
            yield script.finding(part.start_byte, message, sure=sure)
