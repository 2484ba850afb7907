"""Redirections that the writer did not mean, or that lack the right to write."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ..rules import Fault
from .script import Command, Script, shorten

_SYSTEM_PATH = re.compile(r"/(?:proc|sys|etc|usr|boot|lib|lib64|opt|root|run|srv|var(?!/tmp))/")
_REQUIREMENT = re.compile(r"(?<=[\w\]]) ?(?:>=|<=?)\d+(?:\.[\d*]+)*|(?<=[\w\]])>\d+\.[\d.]+")


def redirection_faults(script: Script) -> Iterator[Fault]:
    for command in script.commands:
        # The grammar often fails on such a line, so the text after the command decides.
        version = _REQUIREMENT.match(script.code, command.node.end_byte)
        if version and "install" in command.words:
            requirement = shorten(command.words[-1] + version[0].strip())
            message = f'the shell reads a redirection here; write `"{requirement}"`, with quotes'
            yield script.fault(version.start(), "unquoted-version", message)
    if "sudo" not in script.code:
        return
    commands = {command.node: command for command in script.commands}
    for node in script.nodes:
        if node.type == "redirected_statement":
            yield from _unprivileged_redirections(script, node, commands)
        elif node.type == "pipeline":
            yield from _unprivileged_tee(script, node, commands)


def _unprivileged_redirections(
    script: Script, statement: Node, commands: dict[Node, Command]
) -> Iterator[Fault]:
    body = statement.children[0]
    while body.type == "list":
        body = body.children[-1]
    stages = body.named_children if body.type == "pipeline" else [body]
    if not any(stage in commands and "sudo" in commands[stage].wrappers for stage in stages):
        return
    redirections = statement.children_by_field_name("redirect")
    inner = [part for outer in redirections for part in outer.children_by_field_name("redirect")]
    for redirection in redirections + inner:
        target = redirection.child_by_field_name("destination")
        writes = re.match(r"[\d&]?>", script.text(redirection))
        if target and writes and _SYSTEM_PATH.match(path := script.value(target)):
            tee = "tee -a" if ">>" in script.text(redirection) else "tee"
            message = f"your shell opens the file, not `sudo`; use `| sudo {tee} {shorten(path)}`"
            yield script.fault(redirection.start_byte, "sudo-redirect", message)


def _unprivileged_tee(
    script: Script, pipeline: Node, commands: dict[Node, Command]
) -> Iterator[Fault]:
    first, last = commands.get(pipeline.children[0]), commands.get(pipeline.children[-1])
    if not first or not last or "sudo" not in first.wrappers or "sudo" in last.wrappers:
        return
    if last.name == "tee" and any(map(_SYSTEM_PATH.match, last.words[1:])):
        message = "`tee` writes the file, and `sudo` does not reach it; use `| sudo tee`"
        yield script.fault(last.starts[0], "sudo-redirect", message)
