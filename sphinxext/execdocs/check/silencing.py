"""Rules that are turned off for a block by a comment, in it or just above it."""

import re
from collections.abc import Iterable, Iterator

from ..plan import Finding, Step
from ..plan.findings import did_you_mean
from .rules import RULES
from .sources import text_above

_NAMES = r"\s*execdocs-ignore:([\w\s,-]*?)\s*(?:-->)?\s*$"
_IN_BLOCK = re.compile(f"#{_NAMES}")
_IN_PAGE = re.compile(rf"^[\s>]*(?:\.\.|%|<!--){_NAMES}")


def unknown_rules(names: Iterable[str], source: str, line: int) -> Iterator[Finding]:
    """A finding for each name that is not a rule's."""
    for name in names:
        if name not in RULES:
            hint = did_you_mean(name, RULES) or f"; the rules are {', '.join(RULES)}"
            yield Finding(source, line, "unknown-rule", f"`{name}` is not a rule{hint}")


def silenced_in(step: Step) -> dict[int, list[str]]:
    """The names that the step silences, by the line on which they stand."""
    names = {step.line: list(step.ignore)}
    for line, text in [text_above(step), *enumerate(step.code.split("\n"), step.line)]:
        comment = _IN_PAGE if line < step.line else _IN_BLOCK
        if "execdocs-ignore" in text and (match := comment.search(text)):
            names.setdefault(line, []).extend(match[1].replace(",", " ").split())
    return names
