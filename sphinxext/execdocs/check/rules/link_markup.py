"""A command holds the markup of a link or a role."""

import re

from ...plain import UNKNOWN
from ..findings import Findings, Repair
from ..script import CODE, Script

EXAMPLE = "git clone <https://example.org/a.git>"
ORDER = 5

_LINK = re.compile(
    r"""<(?:\w+://|git@)[^\s<>]+>
      | \[[^\[\]\n]+\]\([^\s()]+\)                  # Markdown
      | `[^`\n]*<[^\s<>`]+>`__?                     # reST
      | (?<!\S)(?::[a-z]+:|\{[a-z]+\})`[^`\n]+`     # a role
    """,
    re.VERBOSE,
)


def check_text(script: Script) -> Findings:
    for match in _LINK.finditer(script.code):
        if script.zones[match.start()] == CODE:
            message = f"`{match[0]}` is link markup, which a block shows as typed; keep the target"
            yield script.finding(match.start(), message, Repair(*match.span(), UNKNOWN))
