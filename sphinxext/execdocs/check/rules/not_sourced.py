"""A script that only sets variables is run and not sourced, so the variables are lost. The rule
goes by the script's code if it has a checkout. With `--strict`, it also goes by the name.
"""

import re

from ...syntax.commands import SHELLS
from ..findings import Findings, shorten
from ..scenario.invocation import Invocation
from ..scenario.variables import is_named_for_sourcing
from ..script import node_of

EXAMPLE = ".venv/bin/activate"

_ONLY_SETS = re.compile(r"\s*($|#|set |(export +)?\w+=|export |unset |echo [^>|]*$)")


def check_command(call: Invocation) -> Findings:
    started, command = call.started, call.command
    if not started or started != (len(command.words) - 1, "file") or "sudo" in command.wrappers:
        return
    parent, path = node_of(command).parent, shorten(command.words[-1])
    is_run = started.word == 0 or command.name in SHELLS
    if not is_run or not parent or parent.type not in {"program", "list"}:
        return
    text = call.file_started.tree.text_of(call.file_started.path) if call.file_started else ""
    only_sets = "export " in text and all(map(_ONLY_SETS.match, text.split("\n")))
    if only_sets or (not text and is_named_for_sourcing(path)):
        message = f"what `{path}` sets is lost when it ends; write `. {path}`"
        yield call.finding(started.word, message, sure=only_sets or path.endswith("bin/activate"))
