"""The lines of the files that findings point into."""

import os
import re
from functools import lru_cache
from pathlib import Path

from ..plan import InputError, Step
from ..plan.text import read_text

_OPTION_OR_BLANK = re.compile(r"[\s>]*($|:[\w-]+:)")


def line_at(source: str, line: int) -> str:
    """A line without its indent, or nothing if the file has no such line."""
    return "".join(_lines_of(source)[line - 1 : line]).strip()[:200] if line else ""


def text_above(step: Step) -> tuple[int, str]:
    """The number and text of the last line before a block, past its opening line and options."""
    lines, opened = _lines_of(step.source), False
    for line in range(min(step.line - 1, len(lines)), 0, -1):
        if not _OPTION_OR_BLANK.match(lines[line - 1]):
            if opened:
                return line, lines[line - 1]
            opened = True
    return 0, ""


def caption_of(step: Step) -> list[str]:
    """The words of the block's opening line and options. A caption or a title may name its file."""
    lines = _lines_of(step.source)[text_above(step)[0] : step.line - 1]
    opening = " ".join(lines).lstrip("> \t")
    # Above an indented block stands a sentence, which is prose.
    is_markup = opening.startswith((".. ", ":::")) or "```" in opening or "~~~" in opening
    return opening.replace("`", " ").split() if is_markup else []


def _lines_of(source: str) -> list[str]:
    try:
        status = os.stat(source)  # noqa: PTH116 (it is called for every block)
        return _read(source, status.st_mtime_ns, status.st_size)
    except (InputError, OSError, ValueError):
        return []  # The block came from a docstring, or from a file in another encoding.


@lru_cache(64)
def _read(source: str, *version: int) -> list[str]:
    return read_text(Path(source)).split("\n")
