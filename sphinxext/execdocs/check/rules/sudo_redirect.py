"""The reader's own shell opens a file in a system folder, such as `/proc`, `/sys`, `/etc` or
`/usr`, and is refused. Pipe into `sudo tee`.
"""

import re

from ..findings import Findings
from ..script import Script, node_of

EXAMPLE = "sudo echo 1 > /proc/sys/vm/x"

# What follows the command: perhaps a here-document's opening, then a redirection or `tee`.
_WRITE = re.compile(
    r"""(?: *<<\S+)? *(>>?|\| *tee(?: -a)?) *["']?"""
    r"""(/(?:proc|sys|etc|usr|boot|lib|lib64|opt|root|run|srv|var(?!/tmp))/[^\s'";]*)"""
)


def check_text(script: Script) -> Findings:
    for command in (each for each in script.commands if "sudo" in each.wrappers):
        if write := _WRITE.match(script.code, node_of(command).end_byte):
            tee = "tee -a" if write[1].endswith((">>", "-a")) else "tee"
            message = f"your shell opens the file, not `sudo`; use `| sudo {tee} {write[2]}`"
            if "tee" in write[1]:
                message = "`tee` writes the file, and `sudo` does not reach it; use `| sudo tee`"
            yield script.finding(write.start(1), message)
