"""The shell reads `>` or `<` in a requirement as a redirection. Quote the requirement."""

import re

from ..findings import Findings
from ..script import Script, node_of

EXAMPLE = "pip install alpha>=1.2"

_BOUND = re.compile(r"(?<=[\w\]]) ?(?:>=|<=?)\d+(?:\.[\d*]+)*|(?<=[\w\]])>\d+\.[\d.]+")


def check_text(script: Script) -> Findings:
    for command in script.commands:
        bound = _BOUND.match(script.code, node_of(command).end_byte)
        if bound and "install" in command.words:
            requirement = command.words[-1] + bound[0].strip()
            message = f'the shell reads a redirection here; write `"{requirement}"`, with quotes'
            yield script.finding(bound.start(), message)
