"""An assignment has a `$` before the name that it sets, or lacks one before `PATH` or the like in
its value.
"""

import re

from ..findings import Findings, Repair
from ..script import Script

EXAMPLE = "export PATH=/opt/acme/bin:PATH"
ORDER = 26

_STRAY_DOLLAR = re.compile(r"(?:export +)?(\$\{?([A-Za-z]\w*)\}?)=")
_LOST_DOLLAR = re.compile(r"""(\w*PATH)=["']?(?:\S*:)?\{?\1\}?(?:[:"']|$)""")


def check_text(script: Script) -> Findings:
    for node in script.nodes:
        if node.type == "variable_assignment" and (lost := _LOST_DOLLAR.match(script.text(node))):
            message = f"this puts the word `{lost[1]}` in the list; write `${lost[1]}`"
            yield script.finding(node.start_byte, message, sure=":" in script.text(node))
        elif node.type in {"command", "declaration_command"}:
            stray = _STRAY_DOLLAR.match(script.code, node.start_byte)
            name = stray[2] if stray else ""
            # `export $name=1` is sound where the variable holds another's name.
            if stray and not re.search(
                rf"\b(for {name} |read .*{name}|(?<![${{]){name}=)", script.code
            ):
                message = f"`$` reads `{name}`, and does not set it; write `{name}=VALUE`"
                yield script.finding(node.start_byte, message, Repair(*stray.span(1), name))
