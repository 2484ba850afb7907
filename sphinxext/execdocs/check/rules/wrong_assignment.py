"""An assignment has a `$` before its name, or lacks one before `PATH` or the like in its value."""

import re

from ..findings import Findings, Repair
from ..script import Script

EXAMPLE = "export PATH=/opt/acme/bin:PATH"
ORDER = 26

_WRONG = re.compile(
    r"(?:export +)?(?P<stray>\$\{?(?P<name>[A-Za-z]\w*)\}?)="
    r"""|(?P<lost>\w*PATH)=["']?(?:\S*:\{?(?P=lost)\}?(?![^\s:"'])|\{?(?P=lost)\}?:)"""
)


def check_text(script: Script) -> Findings:
    kinds = {"variable_assignment", "command", "declaration_command"}
    for start in {node.start_byte for node in script.nodes if node.type in kinds}:
        if (match := _WRONG.match(script.code, start)) and (name := match["lost"]):
            yield script.finding(start, f"this puts the word `{name}` in the list; write `${name}`")
        # `export $name=1` is sound where the variable holds another's name.
        elif match and not re.search(rf"(?<![$\w{{]){match['name']}\b", script.code):
            message = f"`$` reads `{match['name']}`, and does not set it; delete the `$`"
            yield script.finding(start, message, Repair(*match.span("stray"), match["name"]))
