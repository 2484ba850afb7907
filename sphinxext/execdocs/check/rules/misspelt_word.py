"""A long word in an argument, or the name of a variable that is never read, is one keystroke from
a well-known name or from the spelling that most other commands use. A spelling that the
repository's code has is left alone.
"""

from collections.abc import Sequence

from ..findings import Findings
from ..scenario.journey import Journey
from ..vocabulary import misspellings

EXAMPLE = "export HIP_VISIBLE_DEVICE=0"
STRICT = True


def check_all(journeys: Sequence[Journey]) -> Findings:
    return misspellings(journeys, of_options=False)
