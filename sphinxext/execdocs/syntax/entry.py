"""Where the text of a page says that its reader enters another shell.

A run observes whether a shell has opened. The text tells only whether one was meant to, which
matters when it does not open, when its step is skipped, and when a script is written.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from .commands import SHELLS, Command, ends_at_prompt, read_command
from .docker import ENGINES, launch_of, parse_launch

if TYPE_CHECKING:
    from tree_sitter import Node

    from .bash import ShellCode

# These carry their input to a shell somewhere else, so they read it long before that shell does.
RELAYS = (*ENGINES, "ssh", "srun", "kubectl", "oc")
# Programs that give a prompt if their options are followed by this many words or by a shell.
_OPERANDS = {"chroot": 1, "newgrp": 1, "nsenter": 0, "salloc": 0, "sg": 1, "unshare": 0}
_SSH_VALUED = r"-[46AaCfGgKkMNnqsTtVvXxYy]*[BbcDEeFIiJLlmOopQRSWw]"
_SSH_NO_SHELL = r"-[46AaCqtvXxY]*[fGNnOQTW]\w*"
_LAUNCHERS = {*RELAYS, *_OPERANDS, "apptainer", "enroot", "singularity"}
# A variable in the image's place holds options, unless its name says otherwise.
_OPTIONS = r"(?i)\$(?!.*(image|img|tag|name|container|cid|id\b))"
_NOT_RUN_HERE = {"command_substitution", "process_substitution", "function_definition"}


def opens_shell(command: Command) -> bool:
    """Whether this command, run at a prompt, is meant to leave the reader at another."""
    name, words = command.name, command.arguments
    if name in ENGINES and "compose" not in words[:1]:
        return _opens_container(command)
    if name in {"sudo", "doas"}:  # with no command to run
        return any(re.fullmatch(r"-[A-Z]*[is]\w*|--login|--shell", word) for word in words)
    if name in {"su", "runuser"}:
        return not any(re.match(r"-[a-z]*c|--command|--$|--help|--version", w) for w in words)
    if name not in _LAUNCHERS:
        return ends_at_prompt(command)
    if name in {"apptainer", "singularity"} and "shell" in words[:1]:
        return True
    for index, word in enumerate(words):
        if word.rpartition("/")[2] in SHELLS:
            attached = name not in {"kubectl", "oc"} or re.search(r" -t?i|--stdin", " ".join(words))
            return bool(attached) and ends_at_prompt(read_command(words[index:]))
    if {"--help", "--version", "-V"} & {*words}:
        return False
    if name == "ssh":
        is_bare = ssh_command_start(words) == len(words)
        return is_bare and not any(re.fullmatch(_SSH_NO_SHELL, word) for word in words)
    return sum(not word.startswith("-") for word in words) == _OPERANDS.get(name)


def ssh_command_start(arguments: list[str]) -> int:
    """The index of the first argument after ssh's options and host. Past the end with no host."""
    index, has_host = 0, False
    while index < len(arguments) and (arguments[index].startswith("-") or not has_host):
        has_host = has_host or not arguments[index].startswith("-")
        index += 2 if re.fullmatch(_SSH_VALUED, arguments[index]) else 1
    return index if has_host else index + 1


def reading_the_keyboard(code: ShellCode, root: Node) -> Iterator[Command]:
    """The simple commands whose input would be the reader's terminal."""
    from .bash import job_mark
    from .lists import read_list

    pending = [root]
    while pending:
        node = pending.pop()
        for pipeline in () if job_mark(node) else read_list(code, node)[0]:
            part = pipeline.parts[0]
            if part.redirects(b"<", b"0") or part.body.type in _NOT_RUN_HERE:
                continue
            if part.body.type == "command":
                yield part.command
            else:
                pending += reversed(part.body.named_children)


def _opens_container(command: Command) -> bool:
    verb, launch = launch_of(command)
    if verb == "start":
        return launch.has("-i", "--interactive") or bool({"-ai", "-ia"} & {*command.words})
    while launch.command and not launch.opens_shell() and re.match(_OPTIONS, launch.operands[0]):
        later = parse_launch(launch.command)
        launch = later._replace(options=launch.options + later.options)
    return verb == "attach" or (verb in {"run", "exec"} and launch.opens_shell())
