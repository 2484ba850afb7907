"""Well-known programs, and whether a block with no language holds commands.

The host's PATH is not asked: findings must not vary with it.
"""

import re
from collections.abc import Container

from ..plan import Language
from ..plan.languages import is_shell, language_of
from .grammar.shelf import programs

_NAMES = """
    alias apk apt apt-get awk bash brew cargo cat cd chmod chown clang cmake conda cp curl date df
    diff dmesg dnf docker dpkg du echo env eval exec exit export find free gcc git go grep gzip
    head helm hostname id journalctl kill kubectl less ln ls lscpu lsmod lspci make mamba man mkdir
    modprobe more mount mpirun mv nano ninja nohup npm nproc numactl pip pipx podman popd printenv
    printf ps pushd pwd pytest python read reboot rm rpm rsync scp sed set sh sleep sort source ssh
    sudo sysctl systemctl tail tar tee test time top touch tree ulimit uname unset unzip usermod uv
    vi vim wait watch wc wget which xargs yarn yum zypper
"""
PROGRAMS = frozenset(_NAMES.split())
# These start lines of prose and of output too.
_ALSO_WORDS = frozenset(
    """
    date diff eval exec exit find free go head id kill less man more read set sleep sort tail test
    time top tree wait watch which
    """.split()
)
_ASSIGNMENTS = re.compile(r"""(?:[A-Z_][A-Z0-9_]*=(?:"[^"]*"|'[^']*'|\S)*\s*)*""")
_WITH_OPTION = re.compile(r"[a-z/~][\w./-]*(?: [\w./:=$-]+){0,3} (?:--?[A-Za-z]|\\$)")
# An assignment in another language, a table's columns, a version, or a synopsis.
_NOT_ARGUMENTS = re.compile(
    r"\S+(?: [:=(]|\s{3}|\t| (?:version )?v?\d+\.\d|.* \[(?:-|OPTION|option))"
)
_HERE_DOCUMENT = re.compile(r"""<<-?\s*['"]?(\w+)['"]?.*?(^\s*\1$|\Z)""", re.MULTILINE | re.DOTALL)


def is_program(word: str) -> bool:
    """Whether the word is a well-known program, or the path of a script."""
    return word.rstrip("0123456789.") in PROGRAMS or bool(re.match(r"\.\.?/.|\S+\.sh$", word))


def guess_language(code: str, known: Container[str] = ()) -> Language | None:
    """What a block that names no language runs as, if it plainly holds commands.

    It does if it starts with a prompt, or if its first line is a command and at least half of
    its lines are: a well-known program, one of those `known`, or any name with an option.
    """
    lines = _lines(code)
    if lines and lines[0].startswith(("$ ", ">>> ")):
        return "console" if lines[0][0] == "$" else "pycon"
    commands = [_program(line, known) for line in lines if not _ASSIGNMENTS.fullmatch(line)]
    return "shell" if any(commands[:1]) and 2 * commands.count("") <= len(commands) else None


def programs_run_by(code: str, language_name: str) -> set[str]:
    """The programs that a block plainly runs. Its page's other blocks may well run them too."""
    language = language_of(language_name, code) if language_name else guess_language(code)
    if not is_shell(language):
        return set()
    lines = _lines(code)
    prompted = [line[2:].strip() for line in lines if line.startswith("$ ")]
    commands = [line for line in prompted or lines if not _ASSIGNMENTS.fullmatch(line)]
    # What follows a prompt is a command, and so is the first line of a block in a shell language.
    words = (line.split()[0] for line in (commands if prompted else commands[:1]))
    sure = {word for word in words if word.islower() and word[-1].isalnum()}
    return {_program(line, sure) for line in commands} - {""}


def _lines(code: str) -> list[str]:
    """A line for each command: no comments, here-documents or continuation lines."""
    joined = re.sub(r"\\ *\n.*(?<!\\)$|\\ *\n(?:.*\\ *\n)+.*", "\\\\", code, flags=re.MULTILINE)
    lines = [line.strip() for line in _HERE_DOCUMENT.sub("", joined).split("\n")]
    return [line for line in lines if line and not line.startswith("#")]


def _program(line: str, known: Container[str]) -> str:
    """The program that the line runs, or nothing if it does not look like a command."""
    line = _ASSIGNMENTS.sub("", line, count=1)
    word = line.split()[0]
    if _NOT_ARGUMENTS.match(line):
        return ""
    is_known = (is_program(word) or word in programs() or word in known) and word not in _ALSO_WORDS
    return word if is_known or _WITH_OPTION.match(line) else ""
