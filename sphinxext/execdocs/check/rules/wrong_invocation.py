"""A program is started in a way that cannot work: `sudo cd`, `sudo` on one side of `&&`,
`python setup.sh`, a module with no `-m`, or options for a piped script that the shell takes for
itself.
"""

import re

from ...syntax.bash import text_of
from ...syntax.commands import SHELLS, Command
from ..findings import Findings
from ..scenario.invocation import Invocation
from ..scenario.operands import is_python
from ..script import is_literal, is_real, node_of

EXAMPLE = "cat setup.sh | bash -r"
ORDER = 12

_OF_THE_SHELL = frozenset("cd source . export ulimit alias unset".split())
_NEED_ROOT = {"apt", "apt-get", "dnf", "yum", "zypper"}
_MODULE = re.compile(r"pip|venv|\w+(\.(?!(py\w?|zip|pex|whl|egg)$)[a-z_]\w+){2,}")
_SHELL_OPTION = re.compile(r"-\w*[cs]\w*|-[Eeilnuvx]*o?|--(login|norc|posix)|/dev/.*|.*\.sh")


def check_command(call: Invocation) -> Findings:
    if found := _wrong_word(call.command):
        yield call.finding(*found, garbles=True)


def _wrong_word(command: Command) -> tuple[int, str] | None:
    name, arguments, first = command.name, command.arguments, "".join(command.arguments[:1])
    is_under_sudo = command.wrappers[-1:] == ["sudo"] and not {"-i", "-s"} & {*command.prefix}
    if command.words[0] in _OF_THE_SHELL and is_under_sudo:
        return 0, f"`{name}` is part of the shell, and `sudo` cannot run it; drop `sudo`"
    are_real = all(map(is_real, arguments))
    if name == "cd" and arguments[1:] and first[:1] != "-" and are_real:
        return 2, "`cd` takes one folder; quote the name, or start a new line"
    installs = name in _NEED_ROOT and {"install", "upgrade"} & {*arguments[:2]}
    if installs and not command.wrappers and _before(command, "&&").startswith(f"sudo {name[:3]}"):
        return 0, f"`sudo` does not reach past `&&`; write `sudo {name}` here too"
    if name in {*SHELLS, "source"} and first.endswith(".py"):
        return 1, f"`{name}` cannot run Python; write `python3 {first}`"
    piped = _before(command, "|")
    if name in SHELLS and (piped.startswith(("curl", "wget")) or piped.endswith(".sh")):
        rest = " ".join(arguments[1:] if first == "--" else arguments)
        if rest and is_literal(first) and not _SHELL_OPTION.fullmatch(first):
            return 1, f"`{name}` takes `{first}` for itself; write `{name} -s -- {rest}`"
    return _of_python(command) if is_python(name) else None


def _before(command: Command, operator: str) -> str:
    """The text of the command that the operator joins to this one."""
    joint = node_of(command).prev_sibling
    before = joint.prev_sibling if joint and joint.type == operator else None
    return text_of(before) if before else ""


def _of_python(command: Command) -> tuple[int, str] | None:
    match command.arguments[:2]:
        case ["-m", module] if is_literal(module) and (module.endswith(".py") or "/" in module):
            return 2, f"`-m` takes a module's name, and `{module}` is a path; drop `-m`"
        case [script, *_] if script.endswith(".sh"):
            return 1, f"Python cannot run a shell script; write `bash {script}`"
        case [name, *_] if _MODULE.fullmatch(name):
            return 1, f"Python takes `{name}` for a file; write `{command.name} -m {name}`"
    return None
