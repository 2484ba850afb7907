"""Have a statement tell the runner of a secret that it sets, before anything can print it.

A shell that has run WATCH reports its variables after each statement. That is too late for
`source .env && tool`, and it never sees the token of `TOKEN=$(cat file) tool`.
"""

import re
import shlex

from ...syntax.paths import glob_word
from ..secrets import names_a_secret

WATCH = "{ doc_after_each=doc_secrets; } 2>/dev/null"
_PRINTS_A_FILE = r"cat +|(?:head|tail)(?: +(?:-\w+|\d+))* +|(?:tr [^()|<]*)?< *"
_READS_A_FILE = re.compile(rf"""\$\((?:{_PRINTS_A_FILE})\\?["']?([\w./~${{}}-]+)""")
_NAME = re.compile(r"[A-Za-z_][\w-]*")
_SETS_ANY_VARIABLE = re.compile(
    r"(?<![\w./-])((source|eval|\.)\s|(export|declare|env) [^=\n]*[$`])"
)
# What stands before a value: `NAME=`, `--name ` or `Name: Bearer `.
_LABEL = re.compile(r"""(?:([\w-]+)(?:\+?=|: (?:\w+ )?)|(--[\w-]+) +)["']?[\w.:/-]*\Z""")
# A prefix would change what these do, or they print nothing.
_LEFT_ALONE = ("doc_", "time", "coproc", "exit", "return", "break", "continue", "exec", "shift")


def may_set_a_secret(code: str) -> bool:
    """Whether the code names one, or may set variables that it does not name."""
    return bool(_SETS_ANY_VARIABLE.search(code)) or any(map(names_a_secret, _NAME.findall(code)))


def watching_files(code: str) -> str | None:
    """Code that has a watched shell report each file from which this code reads a secret.

    The code may be for `sh -c` or a script, whose variables no helper can see.
    """
    reads = (m for m in _READS_A_FILE.finditer(code) if _has_a_secret_label(code, m.start()))
    words = " ".join(glob_word(read[1]) for read in reads)
    return f"{{ doc_secret_files+=' '{shlex.quote(words)}; }} 2>/dev/null" if words else None


def spotting_secrets(code: str) -> str:
    """The statement with calls of the `doc_secret` helpers of runner.sh, where they may help."""
    if not may_set_a_secret(code):
        return code
    from ...syntax.bash import ShellCode

    parsed, insertions = ShellCode(code), []
    for node in () if parsed.root.has_error else parsed.nodes:
        start = node.start_byte
        if node.type == "command_substitution" and (helper := _output_helper(code, start)):
            opened = node.children[0].end_byte
            # `$(<file)` reads the file only if nothing else is there.
            reader = "command -p cat " if code[opened:].lstrip().startswith("<") else ""
            insertions.append((opened, f"{helper}; {reader}"))
        elif node.type in {"simple_expansion", "expansion"} and _has_a_secret_label(code, start):
            if (name := parsed.text(node).strip("${}")).isidentifier():
                insertions.append((start, f"$(doc_secret_variable {name})"))
        elif node.type == "command_name" and start and not code.startswith(_LEFT_ALONE, start):
            # Bash expands this after the command's other assignments, and then overwrites `_`.
            insertions.append((start, "_=$(doc_secrets) "))
    for position, text in sorted(insertions, reverse=True):
        code = code[:position] + text + code[position:]
    return code


def _output_helper(code: str, start: int) -> str:
    """The helper that reports the output of the `$(...)` that starts there, if it needs one."""
    if _has_a_secret_label(code, start):
        return "doc_secret_output"
    return "doc_secret_pairs" if code.endswith(("env ", "env -i "), 0, start) else ""


def _has_a_secret_label(code: str, start: int) -> bool:
    label = _LABEL.search(code[max(start - 200, 0) : start])
    return label is not None and names_a_secret(label[1] or label[2])
