"""Blocks that are there to be read, whatever language they are given."""

import re

from ..rules import Fault
from ..shell import Block
from ..shell.programs import is_program
from ..shell.script import UNKNOWN

_MESSAGE = re.compile(r"Error: |( [a-z]+){7}")
_COMMAND = re.compile(r"\w+=|[a-z/$][\w./${}-]*( [\w./:=-]+){0,3} (--?[A-Za-z]|\| \w|\\$)")
_EXCERPT = re.compile(r"--?\w|\||\+*\w+(\.\w+)+=|\+\w+=")
# A Dockerfile, Python, a makefile or a debugger.
_OTHER_LANGUAGE = re.compile(
    r"^((FROM|RUN) \S|from \S+ import |import [\w.]+$|\w+ = [\w.]*[\[({]|.*\$\(shell |\(.db\) )",
    re.MULTILINE,
)
_PYTHON = re.compile(
    r"^[\s>]*((import|from|def|class|for|if|with|print|while)\b|[\w.]+(\s=\s|\())", re.MULTILINE
)


def is_listing(code: str, block: Block) -> bool:
    """Whether the block shows output, a file or some options, and no command to run."""
    if any(fault.rule == "prompt" for fault in block.faults):
        return False
    [script] = block.scripts
    starts = [script.lines[row].strip() for row in script.first_rows]
    starts = [line for line in starts if not line.startswith(("#", UNKNOWN))]
    if not starts:
        return block.output_lines > 0
    if _EXCERPT.match(starts[0]) or _OTHER_LANGUAGE.search(code):
        return True
    commands = sum(is_program(line.split()[0]) or bool(_COMMAND.match(line)) for line in starts)
    if not block.output_lines:
        return not commands and (len(starts) > 2 or bool(_MESSAGE.search(code)))
    starts_with_command = code.lstrip().startswith(starts[0]) and (
        is_program(starts[0].split()[0])
        or _COMMAND.match(starts[0])
        or ("──" not in code and re.fullmatch(r"[a-z][\w-]*( [\w./-]+){0,3}", starts[0]))
    )
    return not starts_with_command and (not commands or block.output_lines > 3 * commands + 2)


def is_python_sketch(code: str, fault: Fault) -> bool:
    """Whether the block is a signature, an excerpt or an outline, or not meant as Python."""
    if "U+" in fault.message:  # What a word processor puts in is a slip; mathematics is not.
        return not (_PYTHON.search(code) and re.search(r"U\+(00A0|20[01])", fault.message))
    bare = re.sub("#.*", "", code).rstrip()
    bodiless = "indented block" in fault.message and fault.offset >= bare.count("\n")
    return bool(
        (bodiless and bare.endswith(":"))
        or not _PYTHON.search(code)
        or code[0].isspace()
        or re.match(r"\s*(except|finally|else|elif)\b.*:$", code.split("\n")[fault.offset])
        or re.search(
            r"\.\.\.|…|<[A-Za-z][\w ./-]*>|\{your |= *#|^\s*([!%]\w|\.+$)", code, re.MULTILINE
        )
    )
