"""Cut shell code into the statements that a reader would enter one by one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .commands import HERE_DOCUMENT

_SEPARATORS = frozenset("\n;&#")
# Most commands are whole at the end of their line, and need no parser to show it.
_MAY_GO_ON = re.compile(r"""<<|['"`({]|[|&]\s*$|\b(?:if|for|while|until|case|select)\b""")


class Statement(NamedTuple):
    """What bash runs in one go: a command, a pipeline, a list, a loop, with any final `&`."""

    offset: int  # lines from the top of the code
    code: str
    trailer: str = ""  # what separates it from the next: `;`, comments, blank lines
    serves: bool = False  # the server of a `:background:` step
    is_awaited: bool = False  # that step has `:ready:`

    @property
    def in_background(self) -> bool:
        return self.code.endswith("&") and not self.code.endswith(("&&", "\\&"))


def split_statements(code: str) -> list[Statement]:
    if _SEPARATORS.isdisjoint(code):
        return [Statement(0, code.strip())] if code.strip() else []
    if (statements := _split_by_tree(code)) is not None:
        return statements
    # The grammar refuses some valid bash, so bash says where each command ends.
    # What never becomes whole is left in one piece, for bash to refuse.
    lines, statements, start = code.split("\n"), [], 0
    for end in sorted({*possible_ends(lines), len(lines)}):
        piece = "\n".join(lines[start:end]) + "\n"
        if end == len(lines) or piece.strip()[:1] in {"", "#"} or not syntax_error(piece):
            found = _split_by_tree(piece, start)
            statements += [Statement(start, piece.rstrip("\n"))] if found is None else found
            start = end
    return statements


def _split_by_tree(code: str, offset: int = 0) -> list[Statement] | None:
    from .bash import job_mark, parse_leniently

    parsed = parse_leniently(code)
    if not parsed.is_understood or parsed.documents_apart:
        return None
    nodes = [node for node in parsed.root.named_children if node.type != "comment"]
    starts = [*(parsed.start_of(node) for node in nodes), len(code)]
    statements, counted = [], 0
    for node, start, following in zip(nodes, starts, starts[1:], strict=False):
        offset, counted = offset + code.count("\n", counted, start), start
        text = code[start : (job_mark(node) or node).end_byte].rstrip()
        statements.append(Statement(offset, text, code[start + len(text) : following]))
    return statements


def possible_ends(lines: list[str]) -> Iterator[int]:
    """Each count of lines after which no here-document is open and no backslash goes on."""
    words = {line.lstrip("\t") for line in lines if not line.isdigit()}  # as in `1 << 2`
    awaited: list[str] = []
    for count, line in enumerate(lines, 1):
        if not awaited:
            awaited = [word for _, word in HERE_DOCUMENT.findall(line) if word in words]
        elif line.lstrip("\t") == awaited[0]:
            del awaited[0]
        if not (awaited or continues(line)):
            yield count


def continues(line: str) -> bool:
    """Whether a backslash joins the next line to it."""
    return (len(line) - len(line.rstrip("\\"))) % 2 == 1


def is_open(code: str) -> bool:
    """Whether bash would wait for another line. Bash is asked only if the parser has doubts."""
    if not _MAY_GO_ON.search(code):
        return False
    from .bash import parse_leniently

    if "<<" not in code and not parse_leniently(code).root.has_error:
        return False
    error = syntax_error(code) or ""
    return any(words in error for words in ("end of file", "end-of-file", "unexpected EOF"))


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
