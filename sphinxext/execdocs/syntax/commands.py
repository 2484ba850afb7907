"""The one model of a simple command: which program runs, and under what wrappers.

Kept light, since the programs that stand in front of `docker` and `sudo` import it at each call.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

SHELLS = ("bash", "sh", "ash", "dash", "ksh", "zsh")
HERE_DOCUMENT = re.compile(r"""(?<!<)<<(-?) *['"\\]?([\w.-]+)['"]?""")  # its `-`, and its last line
LAST_WORD = re.compile(r"\$\{?_\b")


class Wrapper(NamedTuple):
    """A program that runs the rest of its line."""

    valued: str = ""  # its options that take the next word
    operands: int = 0  # words of its own between its options and the command
    inert: str = ""  # options with which it runs nothing


WRAPPERS = {
    "builtin": Wrapper(),
    "command": Wrapper(inert="-v -V"),
    "doas": Wrapper("-u -C"),
    "env": Wrapper("-u --unset -C --chdir"),
    "exec": Wrapper("-a"),
    "flock": Wrapper("-w --timeout -E --conflict-exit-code", operands=1),
    "ionice": Wrapper("-c --class -n --classdata", inert="-p"),
    "nice": Wrapper("-n --adjustment"),
    "nohup": Wrapper(),
    "numactl": Wrapper("-N --cpunodebind -m --membind -C --physcpubind -i --interleave -p"),
    "setsid": Wrapper(),
    "stdbuf": Wrapper("-i -o -e"),
    "sudo": Wrapper(
        "-u --user -g --group -p --prompt -C --close-from -D --chdir -R --chroot -T -U -r -t",
        inert="-l --list -e --edit",
    ),
    "taskset": Wrapper(operands=1, inert="-p -pc -cp"),
    "time": Wrapper("-f --format -o --output"),
    "timeout": Wrapper("-s --signal -k --kill-after", operands=1),
    "watch": Wrapper("-n --interval"),
    "xargs": Wrapper("-a -d -E -I -L -n -P -s --max-args --max-procs"),
}
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")


class Command(NamedTuple):
    """A program and its arguments, with no quotes."""

    words: list[str]  # the program first
    prefix: list[str]  # what stands before it: wrappers, their options, and assignments
    wrappers: list[str]  # the names of those wrappers, outermost first
    starts: Sequence[int] = ()  # where each of `words` begins, if it was read from code
    node: Node | None = None  # likewise, its place in the parse tree

    @property
    def name(self) -> str:
        """The program, less its folder."""
        return self.words[0].rpartition("/")[2] if self.words else ""

    @property
    def arguments(self) -> list[str]:
        return self.words[1:]


def read_command(
    words: Sequence[str], starts: Sequence[int] = (), node: Node | None = None
) -> Command:
    """Find the program among the words. A wrapper with nothing to run is itself the program."""
    first, wrappers = _past_assignments(words, 0), []
    while first < len(words) and (name := words[first].rpartition("/")[2]) in WRAPPERS:
        wrapped = _wrapped(words, first + 1, WRAPPERS[name])
        if wrapped >= len(words):
            break
        first = wrapped
        wrappers.append(name)
    return Command(list(words[first:]), list(words[:first]), wrappers, starts[first:], node)


def ends_at_prompt(command: Command) -> bool:
    """Whether this is a shell with no script, or one whose `-c` ends by starting such a shell."""
    if command.name not in SHELLS:
        return False
    words = command.arguments
    letters, operand = _shell_options(words)
    if "c" in letters:
        code = "".join(words[operand : operand + 1])
        last = re.split(r"[;\n]|&&|\|\|", code.strip("; \n"))[-1]
        return ends_at_prompt(read_command(last.split()))
    return ("s" in letters or operand >= len(words)) and not {"--version", "--help"} & {*words}


def code_operand(arguments: Sequence[str]) -> int | None:
    """Which of a shell's arguments is the code of its `-c`, if it has one."""
    letters, operand = _shell_options(arguments)
    return operand if "c" in letters else None


def _shell_options(arguments: Sequence[str]) -> tuple[str, int]:
    """The letters of a shell's short options, and the index of the first word after them."""
    letters, index = "", 0
    while index < len(arguments) and (word := arguments[index]).startswith(("-", "+")):
        if word.startswith("--"):
            index += 2 if word in {"--rcfile", "--init-file"} else 1
        else:
            letters += word
            index += 1 + word.lower().count("o")  # as in `-eo pipefail`
    return letters, index


def _wrapped(words: Sequence[str], index: int, wrapper: Wrapper) -> int:
    """Where the wrapper's command begins."""
    valued = wrapper.valued.split()
    while index < len(words) and words[index].startswith("-"):
        word, index = words[index], index + 1
        if word == "--":
            break
        if word in wrapper.inert.split():
            return len(words)
        # In `-iu root`, the first letter that takes a value ends the bundle.
        letters = [] if word.startswith("--") else [f"-{letter}" for letter in word[1:]]
        taking = [n for n, letter in enumerate(letters, 1) if letter in valued]
        if word in valued or taking[:1] == [len(letters)]:
            index += 1
    return _past_assignments(words, index + wrapper.operands)


def _past_assignments(words: Sequence[str], index: int) -> int:
    while index < len(words) and _ASSIGNMENT.match(words[index]):
        index += 1
    return index
