"""Have a shell tell the runner of a secret that it sets, before anything can print it.

A shell that has run WATCH reports its variables after each statement. That is too late for
`source .env && tool`, and it never sees the token of `tool --api-key $(cat file)`. So the guards
add the reports that this module describes, in the scenario's shell and in any other.
"""

from __future__ import annotations

import re
import shlex
from typing import TYPE_CHECKING

from ...syntax.paths import glob_word
from ..secrets import names_a_secret

if TYPE_CHECKING:
    from tree_sitter import Node

    from ...syntax.bash import ShellCode
    from ...syntax.lists import PipelinePart

WATCH = "{ doc_after_each=doc_secrets; } 2>/dev/null"
_SETS_ANY_VARIABLE = (
    r"""\b(source|eval)\s|\b(export|declare|env) [^=\n]*[$`]|(^|[\n;&|({'"]|then|else|do) *\. """
)
# What stands before a value: `NAME=`, `--name ` or `Name: Bearer `.
_LABEL = r"""(?:([\w-]+)(?:\+?=|: (?:\w+ )?)|(--[\w-]+) +)["']?[\w.:/-]*\Z"""
_UNTRACED = "{ set +x; } 2>/dev/null; doc_text="
# A prefix would change what these do, or they print nothing.
_LEFT_ALONE = ("time", "coproc", "exit", "return", "break", "continue", "exec", "shift", "wait")


def may_set_a_secret(code: str) -> bool:
    """Whether the code names one, or may set variables that it does not name."""
    return any(map(names_a_secret, re.findall(r"[A-Za-z_][\w-]*", code))) or bool(
        re.search(_SETS_ANY_VARIABLE, code)
    )


def may_report_before(part: PipelinePart) -> bool:
    """Whether `_=$(report)` is of use before the command's name, after its other assignments."""
    offset = part.name_start - part.span[0]
    return part.name_start > 0 and not part.text.startswith(_LEFT_ALONE, offset)


def reporting(code: ShellCode, node: Node, prefix: str) -> tuple[int, int, str, str] | None:
    """If the node is an expansion whose value is a secret: a stretch, and what to put around it."""
    start, report = node.start_byte, f"; {prefix}secret"
    if node.type == "command_substitution" and node.child_count > 2:
        inside = node.children[0].end_byte, node.children[-1].start_byte
        if _has_a_secret_label(code.code, start):
            return *inside, f"{_UNTRACED}$( ", f"){report} SECRET"
        if code.code.endswith(("env ", "env -i "), 0, start):  # as in `env $(cat .env) tool`
            return *inside, f"{_UNTRACED}$( ", f"){report}"
    elif node.type in {"simple_expansion", "expansion"}:
        name = code.text(node).strip("${}")
        if name.isidentifier() and _has_a_secret_label(code.code, start):
            return start, start, f"$({_UNTRACED}${{{name}-}}{report} SECRET >/dev/null)", ""
    return None


def watching_files(code: str) -> str | None:
    """Code that has a watched shell report the files named in the code's `TOKEN=$(...)`.

    That code may be the text of a script, which gets no guards.
    """
    reads = re.finditer(r"\$\([^()]*", code)
    text = " ".join(read[0][2:] for read in reads if _has_a_secret_label(code, read.start()))
    words = " ".join(map(glob_word, re.findall(r"[\w./~${}-]+", text)))
    return f"{{ doc_secret_files+=' '{shlex.quote(words)}; }} 2>/dev/null" if words else None


def _has_a_secret_label(code: str, start: int) -> bool:
    label = re.search(_LABEL, code[max(start - 200, 0) : start])
    return label is not None and names_a_secret(label[1] or label[2])
