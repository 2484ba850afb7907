"""A subcommand is one keystroke from one that the tool has, a word stands before it, or the
project's own program lacks it. After a clone, the rule also finds a target that the `Makefile`
never mentions.
"""

import posixpath
import re

from ...plan.findings import did_you_mean
from ..findings import Findings
from ..scenario.invocation import Invocation

EXAMPLE = "pip isntall acme"

# With these, a makefile has targets that its text does not show.
_MORE_TARGETS = re.compile(r"(?m)^(-?include |[^\s:=#]*(%|\$)[^:=\n]*:(?!=)|\.DEFAULT:)|\$\(eval")


def check_command(call: Invocation) -> Findings:
    yield from call.grammar_findings("unknown-subcommand")
    reading = call.reading
    if call.command.name != "make" or not call.is_fresh or not reading or reading.has("-C", "-f"):
        return
    tree, folder = call.folders[0]
    text = tree.text_of(path := posixpath.join(folder, "Makefile"))
    words = text.replace(":", " ").split()
    for index, word in enumerate(call.command.words if text else ()):
        is_target = index and word[:1].islower() and word.replace("-", "_").isidentifier()
        if is_target and word not in text and not _MORE_TARGETS.search(text):
            yield call.finding(index, f"`{path}` has no target `{word}`{did_you_mean(word, words)}")
