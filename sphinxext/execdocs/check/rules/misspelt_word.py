"""A long word in an argument, or the name of a variable that is never read, is one keystroke from
a well-known name or from the spelling that most other commands use, and is not in the repository.
"""

from collections.abc import Iterator, Sequence

from ..findings import BlockFinding, Findings
from ..scenario.journey import Journey
from ..vocabulary import misspellings

EXAMPLE = "export HIP_VISIBLE_DEVICE=0"
STRICT = True


def check_all(journeys: Sequence[Journey]) -> Findings:
    return misspellings((use for journey in journeys for use in _words(journey)), journeys)


def _words(journey: Journey) -> Iterator[tuple[str, BlockFinding]]:
    for call in (call for call in journey.calls if call.command.name != "echo"):
        for index, word in enumerate(each.rpartition("=")[2] for each in call.filled.words):
            if word[:1] != "-" and not word.isupper() and len(word.split()) == 1:
                yield word, call.finding(index, "")
    for step, script, node in journey.assignments():
        if (name := script.text(node.children[0])).isupper():
            yield name, script.finding(node.start_byte, "")._replace(step=step)
