"""A command was pasted twice into one line. For a little-known program, this needs `--strict`."""

from itertools import pairwise

from ...syntax.programs import is_program
from ..findings import Findings
from ..scenario.invocation import Invocation

EXAMPLE = "docker run docker run acme/app:1"
ORDER = 10

_NEVER_ITS_OWN_ARGUMENT = set("cd git make docker podman apt apt-get pip python python3".split())


def check_command(call: Invocation) -> Findings:
    name, *rest = words = call.command.words
    if not rest or name in {"echo", "printf"} or "--" in rest:
        return
    # `tool tool --fast`, but not `cmake cmake -G Ninja`, which names a folder.
    sure = is_program(name)
    has_own_option = not sure and "".join(rest[1:2]).startswith("-")
    if rest[0] == name and (name in _NEVER_ITS_OWN_ARGUMENT or has_own_option):
        yield call.finding(1, f"`{name}` stands twice; delete one", sure=sure, garbles=True)
    for index, (first, second) in enumerate(pairwise(words[2:]), 2):
        if "docker.sock" in first:
            return  # What follows may be the image called `docker`, which takes that socket.
        is_glued = sure and len(name) > 2 and first.endswith(name) and second.isalpha()
        if second == rest[0] and (first == name or is_glued):
            message = f"`{name} {second}` stands twice in one command; delete one"
            yield call.finding(index, message, sure=sure, garbles=True)
            return
