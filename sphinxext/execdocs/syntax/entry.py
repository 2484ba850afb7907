"""Where the text of a page says that its reader enters another shell, and leaves it.

A run observes whether a shell has opened. The text tells only whether one was meant to, which
matters when it does not open, when its step is skipped, and when a script is written.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from .commands import SHELLS, Command, code_operand, ends_at_prompt, read_command
from .docker import ENGINES, launch_of, parse_launch

if TYPE_CHECKING:
    from tree_sitter import Node

    from .bash import ShellCode

# These carry their input to a shell somewhere else, so they read it long before that shell does.
RELAYS = (*ENGINES, "ssh", "srun", "kubectl", "oc")
# Programs that give a prompt if their options are followed by this many words or by a shell.
_OPERANDS = {"chroot": 1, "newgrp": 1, "nsenter": 0, "salloc": 0, "sg": 1, "unshare": 0}
_SSH_VALUED = re.compile(r"-[46AaCfGgKkMNnqsTtVvXxYy]*[BbcDEeFIiJLlmOopQRSWw]")
_SSH_NO_SHELL = re.compile(r"-[46AaCqtvXxY]*[fGNnOQTW]\w*")
_LAUNCHERS = {*RELAYS, *_OPERANDS, "apptainer", "enroot", "singularity"}
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?:\[[@*]\])?\}")
# A variable in the image's place holds options, unless its name says otherwise.
_OPTIONS_VARIABLE = re.compile(r"\$(?!.*(image|img|tag|name|container|cid|id\b))", re.IGNORECASE)
_EXIT = re.compile(r"(?:\A|&&\s*)(?:exit|logout)(?: +\S+)?\Z")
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
        return ssh_command_start(words) == len(words) and not any(
            map(_SSH_NO_SHELL.fullmatch, words)
        )
    return sum(not word.startswith("-") for word in words) == _OPERANDS.get(name)


def ssh_command_start(arguments: list[str]) -> int:
    """The index of the first argument after ssh's options and host. Past the end with no host."""
    index, has_host = 0, False
    while index < len(arguments) and (arguments[index].startswith("-") or not has_host):
        has_host = has_host or not arguments[index].startswith("-")
        index += 2 if _SSH_VALUED.fullmatch(arguments[index]) else 1
    return index if has_host else index + 1


def leaves_shell(code: str) -> bool:
    """Whether the statement ends with `exit`."""
    return _EXIT.search(code) is not None and "||" not in code


class Definitions:
    """The aliases, functions and variables that a page has defined so far."""

    def __init__(self) -> None:
        self._aliases: dict[str, list[str]] = {}  # with each function that only starts a shell
        self._variables: dict[str, list[str]] = {}
        self._opening_functions: set[str] = set()

    def entry_in(self, statement: ShellCode) -> Command | None:
        """The command that is meant to open a shell, if any. Give every statement, in order."""
        for node in statement.nodes:
            self._learn(statement, node)
        return next(self._entries(statement, statement.root), None)

    def _entries(self, code: ShellCode, node: Node) -> Iterator[Command]:
        for command in map(code.command, reading_the_keyboard(node)):
            command = self._expanded(command)
            if command.name in self._opening_functions or opens_shell(command):
                yield command

    def _learn(self, code: ShellCode, node: Node) -> None:
        if node.type == "variable_assignment" and (value := node.child_by_field_name("value")):
            items = value.named_children if value.type == "array" else [value]
            words = [word for item in items for word in _words(code.value(item))]
            self._variables[code.text(node.children[0])] = words
        elif node.type == "function_definition":
            name, body = map(node.child_by_field_name, ("name", "body"))
            if name and body and any(self._entries(code, body)):
                self._opening_functions.add(code.text(name))
            for command in code.commands:
                is_inside = node.start_byte <= command.starts[0] < node.end_byte
                if name and is_inside and _passes_arguments_to_shell(command):
                    self._aliases[code.text(name)] = command.words[:-1]
        elif node.type == "command" and code.text(node).startswith("alias "):
            for alias, _, text in (word.partition("=") for word in code.command(node).arguments):
                self._aliases[alias] = _words(text)

    def meaning(self, word: str) -> list[str]:
        """The words that a command's first word stands for."""
        return [each for part in self._aliases.get(word, [word]) for each in self._value(part)]

    def _value(self, word: str) -> list[str]:
        variable = _VARIABLE.fullmatch(word)
        name = (variable[1] or variable[2]) if variable else ""
        return self._variables.get(name, ["bash" if name == "SHELL" else word])

    def _expanded(self, command: Command) -> Command:
        first, *rest = [*command.prefix, *command.words] or [""]
        words = [*self.meaning(first), *(each for word in rest for each in self._value(word))]
        return read_command(words, node=command.node)


def reading_the_keyboard(root: Node) -> Iterator[Node]:
    """The simple commands whose input would be the reader's terminal."""
    from .bash import job_mark
    from .lists import read_list

    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in _NOT_RUN_HERE or job_mark(node):
            continue
        pipelines, _ = read_list(node)
        for part in (pipeline.parts[0] for pipeline in pipelines):
            if not part.nodes or part.has_own_input or part.body.type in _NOT_RUN_HERE:
                continue
            if part.body.type == "command":
                yield part.body
            else:
                pending += reversed(part.body.named_children)


def _opens_container(command: Command) -> bool:
    verb, launch = launch_of(command)
    if verb == "start":
        return launch.has("-i", "--interactive") or bool({"-ai", "-ia"} & {*command.words})
    while (
        launch.command and not launch.opens_shell() and _OPTIONS_VARIABLE.match(launch.target or "")
    ):
        later = parse_launch(launch.command)
        launch = later._replace(options=launch.options + later.options)
    return verb == "attach" or (verb in {"run", "exec"} and launch.opens_shell())


def _passes_arguments_to_shell(command: Command) -> bool:
    """As in `docker exec box bash "$@"`, where the function's caller may supply `-c` and code."""
    *words, last = command.words
    shells = (n for n, word in enumerate(words, 1) if word.rpartition("/")[2] in SHELLS)
    return last in {"$@", "${@}"} and any(code_operand(words[n:]) is None for n in shells)


def _words(text: str) -> list[str]:
    with suppress(ValueError):
        return shlex.split(text.replace("\\\n", " ")[:9999])
    return [text]
