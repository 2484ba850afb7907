"""An option has too many dashes, is glued to a value, or is a typo for one that a well-known tool
has or that the other commands use. For the [project's own program](#checks-own-program), any
option that its source lacks is reported.
"""

import re
from collections.abc import Sequence

from ..findings import Findings
from ..scenario.invocation import Invocation
from ..scenario.journey import Journey
from ..script import TAKE_TEXT
from ..vocabulary import misspellings

EXAMPLE = "pip install -upgrade acme"
ORDER = 15

_MALFORMED = re.compile(r"(?:-+|(--[a-z][\w-]*=[\w.:]+|\d+))(--[a-z][\w.-]*\w)(?:=.*)?")


def check_command(call: Invocation) -> Findings:
    for index, word in enumerate(call.command.words):
        if (match := _MALFORMED.fullmatch(word)) and call.command.name not in TAKE_TEXT:
            message = f"`{word}` has too many dashes; write `{match[2]}`"
            if match[1]:
                message = f"`{match[2]}` is glued to the word before it; put a space between them"
            yield call.finding(index, message, garbles=True)
            return
    yield from call.grammar_findings("unknown-option")


def check_all(journeys: Sequence[Journey]) -> Findings:
    options = (
        (word.partition("=")[0], call.finding(index, ""))
        for call in (call for journey in journeys for call in journey.calls)
        for index, word in enumerate(call.filled.words)
        if word.startswith("--") and not (call.reading or call.own_reading)
    )
    return misspellings(options, journeys)
