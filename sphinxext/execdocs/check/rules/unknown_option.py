"""An option has too many dashes, is glued to a value, or is a typo for one that a well-known tool
has or that the other commands use. For the [project's own program](#checks-own-program), any
option that its source lacks is reported.
"""

import re
from collections.abc import Sequence

from ..findings import Findings, shorten
from ..scenario.invocation import Invocation
from ..scenario.journey import Journey
from ..vocabulary import misspellings

EXAMPLE = "pip install -upgrade acme"
ORDER = 15


def check_command(call: Invocation) -> Findings:
    prints = call.command.name in {"echo", "printf", "grep", "sed"}
    for index, word in enumerate([] if prints else call.command.arguments, 1):
        if "--" not in word:
            continue
        if match := re.fullmatch(r"-{3,}([a-z][\w.-]*\w)(=.*)?", word):
            message = f"`{shorten(word)}` has too many dashes; write `--{match[1]}`"
        elif match := re.fullmatch(r"(--[a-z][\w-]*=[\w.:]+|\d+)(--[a-z][\w-]+)(=.*)?", word):
            message = f"`{match[2]}` is glued to the word before it; put a space between them"
        else:
            continue
        yield call.finding(index, message)._replace(garbles=True)
        return
    yield from call.grammar_findings("unknown-option")


def check_all(journeys: Sequence[Journey]) -> Findings:
    return misspellings(journeys, of_options=True)
