"""Cut shell code into the statements that a reader would enter one by one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .commands import HERE_DOCUMENT

_NEEDS_PARSING = re.compile(r"[\n;&#]")


class Statement(NamedTuple):
    """What bash runs in one go: a command, a pipeline, a list, a loop, with any final `&`."""

    offset: int  # lines from the top of the code
    code: str
    trailer: str = ""  # what separates it from the next: `;`, comments, blank lines
    serves: bool = False  # the server of a `:background:` step
    is_awaited: bool = False  # that step has `:ready:`

    @property
    def in_background(self) -> bool:
        return re.search(r"(?<![&\\])&\Z", self.code) is not None


def split_statements(code: str) -> list[Statement]:
    if not _NEEDS_PARSING.search(code):
        return [Statement(0, code.strip())] if code.strip() else []
    if (statements := _split_by_tree(code)) is not None:
        return statements
    # The grammar refuses some valid bash, so bash has the last word.
    return [
        statement._replace(offset=offset + statement.offset)
        for offset, piece in _split_by_bash(code)
        for statement in _split_by_tree(piece) or [Statement(0, piece.rstrip("\n"), "\n")]
    ]


def _split_by_tree(code: str) -> list[Statement] | None:
    from .bash import ShellCode, job_mark

    parsed = ShellCode(code)
    if not parsed.is_understood:
        return None
    nodes = [node for node in parsed.root.named_children if node.type != "comment"]
    starts = [*(parsed.start_of(node) for node in nodes), len(code)]
    statements, offset, counted = [], 0, 0
    for node, start, following in zip(nodes, starts, starts[1:], strict=False):
        offset, counted = offset + code.count("\n", counted, start), start
        text = code[start : (job_mark(node) or node).end_byte].rstrip()
        statements.append(Statement(offset, text, code[start + len(text) : following]))
    return statements


def _split_by_bash(code: str) -> Iterator[tuple[int, str]]:
    """Whole lines that are complete commands. What never completes is left for bash to refuse."""
    lines, start = code.split("\n"), 0
    words = {line.lstrip("\t") for line in lines}
    awaited: list[str] = []  # the ends of open here-documents, before which nothing is complete
    for end, line in enumerate(lines, 1):
        if awaited:
            if line.lstrip("\t") == awaited[0]:
                del awaited[0]
        elif start == end - 1 and line.strip()[:1] in {"", "#"}:
            start = end
        else:
            awaited = [word for _, word in HERE_DOCUMENT.findall(line) if word in words]
        if awaited or start == end or line.endswith("\\"):
            continue
        if is_complete(piece := "\n".join(lines[start:end]) + "\n"):
            yield start, piece
            start = end
    if start < len(lines):
        yield start, "\n".join(lines[start:]) + "\n"


def is_complete(code: str) -> bool:
    """Whether bash would take the code as whole."""
    return syntax_error(code) is None


@lru_cache(maxsize=256)
def syntax_error(code: str) -> str | None:
    """What bash objects to in the code. A here-document that is never closed counts."""
    import subprocess

    parsed = subprocess.run(
        ["bash", "-O", "extglob", "-n"],
        input=code.encode(errors="replace"),
        capture_output=True,
        env={"PATH": os.environ.get("PATH", os.defpath)},  # so that it speaks English
    )
    if parsed.returncode == 0 and b"here-document" not in parsed.stderr:
        return None
    message = parsed.stderr.decode(errors="replace").partition("\n")[0]
    return re.sub(r"^bash: line \d+: (warning: )?| at line \d+", "", message)
