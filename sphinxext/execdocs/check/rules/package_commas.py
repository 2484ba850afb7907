"""Commas stand between packages."""

import re

from ...syntax.programs import is_program
from ..findings import Findings, shorten
from ..scenario.invocation import Invocation

EXAMPLE = "pip install alpha, beta"
ORDER = 13

# Commas belong in extras, brace lists, version ranges and addresses.
_SOUND = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}|, *[<>=!~]|://.*[^,]")


def check_command(call: Invocation) -> Findings:
    words, reading = call.command.words, call.reading
    packages = [given.index for given in reading.find("package")] if reading else []
    if not reading and is_program(call.command.name) and {"install", "add"} & {*words[1:3]}:
        packages = [n for n in range(1, len(words)) if "--" not in words[n - 1][:2] + words[n][:2]]
    for index in packages:
        if "," in _SOUND.sub("", words[index]):
            message = (
                f"the comma in `{shorten(words[index])}` becomes part of a name; use only spaces"
            )
            yield call.finding(index, message)._replace(garbles=True)
            return
