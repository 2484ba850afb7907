"""A variable is read, and no earlier command sets it. To let the reader bring it, declare
`:requires: env=NAME`, give a default, or test it with `-z` or `-n`. The usual variables of a login,
Slurm and GitHub Actions are known. After `eval`, or `source` of an unknown file, any variable may
be set. In a container, only those passed with `-e` are.
"""

import re

from tree_sitter import Node

from ...plan.findings import did_you_mean
from ..findings import Findings
from ..scenario.journey import Journey
from ..script import Script, ancestors

EXAMPLE = "MODEL_PATH=/srv/a\nls $MODLE_PATH"
STRICT = True

# Set by the shell, by a login, or by a scheduler or CI service around the reader.
_AMBIENT = re.compile(
    r"_|\d+|HOME|PATH|PWD|OLDPWD|USER|LOGNAME|SHELL|TERM|LANG|LC_\w+|E?UID|GROUPS|PPID|HOSTNAME"
    r"|(HOST|OS|MACH)TYPE|RANDOM|SECONDS|EPOCH\w+|LINENO|IFS|PS\d|REPLY|OPT(ARG|IND)|PIPESTATUS"
    r"|FUNCNAME|SHLVL|COLUMNS|LINES|BASH\w*|DISPLAY|EDITOR|TMPDIR|XDG_\w+|SSH_\w+|SUDO_\w+"
    r"|(LD_LIBRARY_|PYTHON)PATH|(?i:(https?|no|all)_proxy)|(SLURM|GITHUB|RUNNER|PBS|OMPI|PMIX?)_\w+"
    r"|(LOCAL_)?RANK|WORLD_SIZE|MASTER_(ADDR|PORT)"
)


def check_scenario(journey: Journey) -> Findings:
    reported = set()
    for name, step, script, node, known, is_outside in journey.variables.unset:
        if name in reported or _AMBIENT.fullmatch(name) or _is_excused(script, node, name):
            continue
        reported.add(name)
        remedy = f"; set it first, or declare it with `:requires: env={name}`"
        message = f"`${name}` is never set" + (did_you_mean(name, known) or remedy)
        if is_outside:
            message = f"`${name}` is not passed into the container; add `-e {name}` to its start"
        yield script.finding(node.end_byte - 1, message)._replace(step=step)


def _is_excused(script: Script, node: Node, name: str) -> bool:
    """Whether the variable extends itself, or a function, loop or prefix may set it first."""
    for outer in ancestors(node):
        if outer.type == "variable_assignment" and outer.parent:
            is_copy = script.value(outer) in {f"{name}=${name}", f"{name}=${{{name}}}"}
            start = outer.parent.start_byte if outer.parent.type == "command" else outer.start_byte
            if not is_copy and f"{name}=" in script.code[start : node.start_byte]:
                return True
        is_set_in_loop = outer.type == "do_group" and f"{name}=" in script.text(outer)
        if is_set_in_loop or outer.type == "function_definition":
            return True
    return False
