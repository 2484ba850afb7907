"""A stray `\\` joins an `export` to the line above. With `--strict`, the rule also finds a `\\` at
the end of a command's last line, where the reader's shell waits for more.
"""

import re
from itertools import pairwise

from ..findings import Findings, Repair
from ..script import CODE, Script

EXAMPLE = "tool --level 3 \\\nexport FAST=1"
ORDER = 21

_TAKE_A_COMMAND = {"echo", "printf", "eval", "ssh", "pdsh", "clush"}


def check_text(script: Script) -> Findings:
    for match in re.finditer(r"(?<!\\)\\[ \t]*(?=\Z|\n[ \t]*(\n|\Z|#))", script.code):
        if script.zones[match.start()] == CODE:
            message = "nothing follows the `\\`; delete it or add the rest"
            yield script.finding(match.start(), message, Repair(*match.span(), " "), sure=False)
    for command in script.commands if "export" in script.code else ():
        for index, (word, following) in enumerate(pairwise(command.arguments), 1):
            is_export = word == "export" and "=" in following and following.split("=")[0].isupper()
            before, start = command.starts[index - 1 : index + 1]
            is_joined = is_export and "\\\n" in script.code[before:start]
            if is_joined and _TAKE_A_COMMAND.isdisjoint(command.words[:index]):
                message = "the `export` after this is part of the same command; drop the `\\`"
                yield script.finding(before, message, Repair(start, start, ";"))
