"""Commas stand between packages."""

import re

from ..findings import Findings
from ..scenario.invocation import Invocation

EXAMPLE = "pip install alpha, beta"
ORDER = 13

# Commas belong in extras, brace lists, version ranges and addresses.
_SOUND = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}|, *[<>=!~]|://.*[^,]")


def check_command(call: Invocation) -> Findings:
    packages = call.reading.find("package") if call.reading else []
    for given in [each for each in packages if "," in _SOUND.sub("", each.value)][:1]:
        message = f"the comma in `{given.value}` becomes part of a name; use only spaces"
        yield call.finding(given.index, message, garbles=True)
