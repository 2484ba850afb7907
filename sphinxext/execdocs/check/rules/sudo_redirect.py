"""The reader's own shell opens a file in a system folder, such as `/proc`, `/sys`, `/etc` or
`/usr`, and is refused. Pipe into `sudo tee`.
"""

import re

from tree_sitter import Node

from ..findings import Findings, shorten
from ..script import Script, node_of

EXAMPLE = "sudo echo 1 > /proc/sys/vm/x"

_SYSTEM_PATH = re.compile(r"/(?:proc|sys|etc|usr|boot|lib|lib64|opt|root|run|srv|var(?!/tmp))/")


def check_text(script: Script) -> Findings:
    as_root = {node_of(command) for command in script.commands if "sudo" in command.wrappers}
    for node in script.nodes if as_root else ():
        if node.type == "redirected_statement":
            yield from _redirections(script, node, as_root)
        elif node.type == "pipeline" and node.children[0] in as_root:
            name, *files = script.text(node.children[-1]).split() or [""]
            if name == "tee" and any(map(_SYSTEM_PATH.match, files)):
                message = "`tee` writes the file, and `sudo` does not reach it; use `| sudo tee`"
                yield script.finding(node.children[-1].start_byte, message)


def _redirections(script: Script, statement: Node, as_root: set[Node]) -> Findings:
    body = statement.children[0]
    while body.type == "list":
        body = body.children[-1]
    if as_root.isdisjoint(body.named_children if body.type == "pipeline" else [body]):
        return
    redirections = statement.children_by_field_name("redirect")
    inner = [part for outer in redirections for part in outer.children_by_field_name("redirect")]
    for redirection in redirections + inner:
        target, text = redirection.child_by_field_name("destination"), script.text(redirection)
        if target and ">" in text[:2] and _SYSTEM_PATH.match(path := script.value(target)):
            tee = "tee -a" if ">>" in text else "tee"
            message = f"your shell opens the file, not `sudo`; use `| sudo {tee} {shorten(path)}`"
            yield script.finding(redirection.start_byte, message)
