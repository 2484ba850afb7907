"""The text that a page has given to its aliases, variables and files, for later uses of them.

A script is written, and a skipped step is placed, with no shell to ask what `drun IMAGE` means.
The latest text for a name counts, whether or not its statement would run.
"""

from __future__ import annotations

import re
import shlex
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ...syntax.commands import SHELLS, Command, code_operand, read_command
from ...syntax.entry import opens_shell, reading_the_keyboard

if TYPE_CHECKING:
    from tree_sitter import Node

    from ...syntax.bash import ShellCode


class OwnFile(NamedTuple):
    """What the page has written to a file."""

    text: str
    is_whole: bool  # if not, the page has only appended it


class Definitions:
    def __init__(self) -> None:
        self.aliases: dict[str, str] = {}  # with each function that only starts a shell
        self._variables = {"$SHELL": ["bash"]}
        self._opening_functions: set[str] = set()
        self._files: dict[str, OwnFile] = {}

    def learn(self, code: ShellCode) -> None:
        """Take in a statement. Give it each of them, in order."""
        for node in code.nodes:
            if node.type == "variable_assignment" and (value := node.child_by_field_name("value")):
                items = value.named_children if value.type == "array" else [value]
                words = [word for item in items for word in _words(code.value(item))]
                self._variables[f"${code.text(node.children[0])}"] = words
            elif node.type == "function_definition":
                self._learn_function(code, node)
        for command in code.commands:
            if command.name == "alias":
                self.aliases.update(word.partition("=")[::2] for word in command.arguments)
        if code.code.startswith(("cat ", "echo ", "printf ", "tee ")):
            target = r"(>>?|\btee(?: -a)?) *['\"]?([^\s'\";&|>]+)"
            for operator, path in re.findall(target, code.code):
                self.note_file(path, _printed_text(code), appends=operator in {">>", "tee -a"})

    def note_file(self, path: str, text: str, appends: bool = False) -> None:
        """The page has written this file, so a failure in it is the page's if it is sourced."""
        earlier = (self.file(path) or OwnFile("", False)) if appends else OwnFile("", True)
        if re.fullmatch(r"[\w.-]+", name := path.rpartition("/")[2]):
            self._files[name] = earlier._replace(text=earlier.text + text.removesuffix("\n") + "\n")

    def file(self, path: str) -> OwnFile | None:
        return self._files.get(path.rpartition("/")[2])

    def meaning(self, word: str) -> list[str]:
        """The words that a command's first word stands for."""
        words = _words(self.aliases[word]) if word in self.aliases else [word]
        return [each for part in words for each in self._value(part)]

    def entry_in(self, code: ShellCode, node: Node) -> Command | None:
        """The command below the node that is meant to open a shell, if any."""
        for written in reading_the_keyboard(code, node):
            first, *rest = [*written.prefix, *written.words] or [""]
            words = [*self.meaning(first), *(each for word in rest for each in self._value(word))]
            command = read_command(words, node=written.node)
            if command.name in self._opening_functions or opens_shell(command):
                return command
        return None

    def _value(self, word: str) -> list[str]:
        return self._variables.get(word.replace("{", "").rstrip("[@*]}"), [word])

    def _learn_function(self, code: ShellCode, node: Node) -> None:
        name, body = code.text(node.named_children[0]), node.child_by_field_name("body") or node
        if self.entry_in(code, body):
            self._opening_functions.add(name)
        for command in reading_the_keyboard(code, body):
            # As in `docker exec box bash "$@"`, where the caller may supply `-c` and code.
            *words, last = command.words or [""]
            shells = (n for n, word in enumerate(words, 1) if word.rpartition("/")[2] in SHELLS)
            if last in {"$@", "${@}"} and any(code_operand(words[n:]) is None for n in shells):
                self.aliases[name] = shlex.join(words)


def _printed_text(code: ShellCode) -> str:
    """What `cat <<EOF`, `echo` or `printf` prints, as nearly as the page's text tells."""
    documents = [code.text(node) for node in code.nodes if node.type == "heredoc_body"]
    words = code.commands[0].arguments if code.commands else []
    text = "\n".join(word for word in words if not word.startswith(("-", "%s")))
    return "".join(documents) or text.replace("\\n", "\n")


def _words(text: str) -> list[str]:
    with suppress(ValueError):
        return shlex.split(text.replace("\\\n", " ")[:9999])
    return [text]
