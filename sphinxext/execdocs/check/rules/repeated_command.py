"""A command was pasted twice into one line. Unless its program is well known, this needs
`--strict`.
"""

from itertools import pairwise

from ...syntax.programs import is_program
from ..findings import Findings, shorten
from ..scenario.invocation import Invocation

EXAMPLE = "docker run docker run acme/app:1"
ORDER = 10

_NEVER_ITS_OWN_ARGUMENT = frozenset("cd git make docker podman apt apt-get pip python".split())


def check_command(call: Invocation) -> Findings:
    name, *rest = words = call.command.words
    if not rest or name in {"echo", "printf"} or "--" in rest:
        return
    # `tool tool --fast`, but not `cmake cmake -G Ninja`, which names a folder.
    is_known = is_program(name)
    has_own_option = not is_known and "".join(rest[1:2]).startswith("-")
    if rest[0] == name and (
        name.rstrip("0123456789.") in _NEVER_ITS_OWN_ARGUMENT or has_own_option
    ):
        message = f"`{shorten(name)}` stands twice; delete one"
        yield call.finding(1, message, sure=is_known)._replace(garbles=True)
        return
    for index, (first, second) in enumerate(pairwise(words[2:]), 2):
        if "docker.sock" in first:
            return  # What follows may be the image called `docker`, which takes that socket.
        # The second copy may be glued to the end of the first.
        again = first == name or (is_known and len(name) > 2 and first.endswith(name))
        if again and second == rest[0] and (index == 2 or first == name or second.isalpha()):
            shown = shorten(f"{name} {second}")
            message = f"`{shown}` stands twice in one command; delete one, or start a new line"
            yield call.finding(index, message, sure=is_known)._replace(garbles=True)
            return
