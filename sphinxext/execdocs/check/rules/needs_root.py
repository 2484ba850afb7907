"""A command changes a kernel setting, in `/proc/sys` or `/sys` or with `sysctl`, and nothing has
made the reader root. Use `sudo`, or declare `:requires: root`.
"""

import re

from ...syntax.commands import SHELLS, Command, ends_at_prompt
from ..findings import Findings, shorten
from ..scenario.invocation import Invocation
from ..scenario.journey import Journey
from ..script import ancestors, node_of, reading_of

EXAMPLE = "sh -c 'echo 0 > /proc/sys/kernel/numa_balancing'"
STRICT = True

_REDIRECTION = re.compile(r""" ?>>? *["']?(/(?:proc/sys|sys(?!/fs/cgroup))/[^\s'";|&]+)""")
# A script, whose caller decides who runs it, a test for root, or root's prompt.
_KNOWS_ITS_USER = re.compile(r"\A#!|\$\{?E?UID|\bid -u|\broot@")


def check_scenario(journey: Journey) -> Findings:
    """The first such write in each step, until the reader becomes root."""
    reported = set()
    for call in [] if any(step.needs.root for step in journey.blocks) else journey.calls:
        if _becomes_root(call.command):
            return
        setting = None if call.shell or call.step in reported else _setting_written(call)
        if setting and not _KNOWS_ITS_USER.search(call.step.code):
            reported.add(call.step)
            remedy = "use `sudo`, or `:requires: root`"
            yield call.finding(0, f"only root may set `{shorten(setting)}`; {remedy}")


def _becomes_root(command: Command) -> bool:
    reading = reading_of(command) if command.name == "sudo" else None
    is_root_shell = (command.wrappers and ends_at_prompt(command)) or (
        reading and reading.has("-i", "-s")
    )
    return command.name in {"su", "ssh"} or bool(is_root_shell)


def _setting_written(call: Invocation) -> str | None:
    command, node = call.filled, node_of(call.command)
    if command.name == "sysctl":
        written = [word.partition("=")[0] for word in command.arguments if "=" in word[1:]]
    elif command.name in {"tee", *SHELLS}:
        written = _REDIRECTION.findall((">" if command.name == "tee" else " ").join(command.words))
    else:
        redirection = _REDIRECTION.match(call.script.code, node.end_byte)
        written = [redirection[1]] if redirection else []
    if not written:
        return None
    # Where `sudo` stands in the wrong place, `sudo-redirect` reports it.
    whole = call.script.text(next((n for n in ancestors(node) if n.type == "pipeline"), node))
    return None if "sudo" in whole.lower() or "doas " in whole else written[0]
