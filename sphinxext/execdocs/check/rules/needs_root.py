"""A command changes a kernel setting, in `/proc/sys` or `/sys` or with `sysctl`, and nothing has
made the reader root. Use `sudo`, or declare `:requires: root`.
"""

import re

from ...syntax.commands import ends_at_prompt
from ...syntax.docker import ENGINES
from ..findings import Findings
from ..scenario.journey import Journey
from ..script import ancestors, node_of

EXAMPLE = "sh -c 'echo 0 > /proc/sys/kernel/numa_balancing'"
STRICT = True

_WRITE = re.compile(
    r"""(?:> *|\btee +(?:-a +)?)["']?(/(?:proc/sys|sys(?!/fs/cgroup))/[^\s'";|&]+)"""
    r"|\bsysctl +(?:-\w+ +)*([\w.]+)="
)
# A script, whose caller decides who runs it, a test for root, or root's prompt.
_KNOWS_ITS_USER = ("#!/", "$EUID", "$UID", "id -u", "root@")


def check_scenario(journey: Journey) -> Findings:
    """The first such write in each step, until the reader becomes root."""
    done = {step for step in journey.blocks if any(map(step.code.count, _KNOWS_ITS_USER))}
    for call in [] if any(step.needs.root for step in journey.blocks) else journey.calls:
        command, node = call.command, node_of(call.command)
        if command.name in {"su", "ssh", "sudo"} or (command.wrappers and ends_at_prompt(command)):
            return
        outer = [n for n in ancestors(node) if n.type in {"pipeline", "redirected_statement"}]
        text = call.script.text([node, *outer][-1]).partition("<<")[0]
        # Where `sudo` stands in the wrong place, `sudo-redirect` reports it.
        is_exempt = call.shell or call.step in done or "sudo" in text.lower() or "doas " in text
        if not is_exempt and command.name not in ENGINES and (write := _WRITE.search(text)):
            done.add(call.step)
            remedy = "use `sudo`, or `:requires: root`"
            yield call.finding(0, f"only root may set `{write[1] or write[2]}`; {remedy}")
