"""Rules that are turned off for a block by a comment, in it or just above it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from ..plan import Finding, InputError, Step
from ..plan.findings import did_you_mean
from ..plan.text import read_text
from .rules import RULES

_NAMES = r"\s*execdocs-ignore:([\w\s,-]*?)\s*(?:-->)?\s*$"
_IN_BLOCK = re.compile(f"#{_NAMES}")
_IN_PAGE = re.compile(rf"[\s>]*(?:\.\.|%|<!--){_NAMES}")


def unknown_rules(names: Iterable[str], source: str, line: int) -> Iterator[Finding]:
    for name in names:
        if name not in RULES:
            hint = did_you_mean(name, RULES) or f"; the rules are {', '.join(RULES)}"
            yield Finding(source, line, "unknown-rule", f"`{name}` is not a rule{hint}")


class Silencer:
    def __init__(self) -> None:
        self._lines_of = cache(_lines_of)

    def silenced(self, step: Step) -> dict[int, list[str]]:
        """The names that the step silences, by the line on which they stand."""
        names = {step.line: list(step.ignore)}
        comments = [
            (line, _IN_BLOCK.search(text))
            for line, text in enumerate(step.code.split("\n"), step.line)
            if "execdocs-ignore" in text
        ]
        for line, match in [*comments, *self._comment_above(step)]:
            if match:
                names.setdefault(line, []).extend(match[1].replace(",", " ").split())
        return names

    def _comment_above(self, step: Step) -> Iterator[tuple[int, re.Match[str] | None]]:
        """Look past the block's options and its opening line."""
        lines, opened = self._lines_of(step.source), False
        for line in range(min(step.line - 1, len(lines)), 0, -1):
            text = lines[line - 1]
            if re.match(r"[\s>]*($|:[\w-]+:)", text):
                continue
            if opened:
                yield line, _IN_PAGE.match(text)
                return
            opened = True


def _lines_of(source: str) -> list[str]:
    try:
        text = read_text(Path(source))
    except InputError:
        return []  # The block came from a docstring, or from a file in another encoding.
    return text.split("\n") if "execdocs-ignore" in text else []
