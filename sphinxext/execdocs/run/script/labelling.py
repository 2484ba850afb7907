"""A script's container commands: no terminal, and a label by which it stops those and no others."""

import re
import shlex
from collections.abc import Iterator

from ...syntax.bash import ShellCode
from ...syntax.commands import Command, read_command
from ...syntax.docker import launch_of
from ...syntax.quoting import Edit
from ..shell.prepare import Preparer

LABEL = ' --label "$doc_label"'
_STARTS_A_CONTAINER = re.compile(r"(sudo +)?\b(docker|podman) +(container +)?(run|create)\b")
_TERMINAL_FLAG = re.compile(r"""(?<=[\s('"])(?:-(i?)t(i?)|--tty)(?=[\s)'"])""")


class ScriptPreparer(Preparer):
    """`engines` gathers the commands that can list and stop the containers."""

    for_script = True

    def __init__(self) -> None:
        super().__init__()
        self.engines: set[str] = set()

    def _edits(self, code: ShellCode) -> Iterator[Edit]:
        yield from super()._edits(code)
        for node in code.nodes:
            if node.type == "variable_assignment" and re.search(r"-(it|ti)\b", code.text(node)):
                yield from _without_terminal(code, *node.byte_range)
        for command in code.commands:
            verb, launch = launch_of(command)
            starts = command.starts
            if verb in {"run", "exec", "create"} and not launch.has("-d", "--detach"):
                yield from _without_terminal(code, starts[0], starts[-len(launch.command) - 1] + 1)
            if command.name != "alias" or not command.node:
                yield from ((place, place, mark) for place, mark in self._marks(command, code.code))
                continue
            for found in _STARTS_A_CONTAINER.finditer(code.code, *command.node.byte_range):
                self._note_engine(found[2], as_root=bool(found[1]))
                yield found.end(), found.end(), " --label=$doc_label"  # in either kind of quotes
                yield from _without_terminal(code, found.end(), command.node.end_byte)

    def _marks(self, command: Command, code: str) -> Iterator[tuple[int, str]]:
        """Where to insert what, so that the script knows the command's containers."""
        program = self.definitions.meaning(command.words[0])  # it may be an alias or a variable
        meant = read_command([*program, *command.arguments])
        if meant.name == "docker-compose":
            meant = meant._replace(words=["docker", "compose", *meant.arguments])
        verb, launch = launch_of(meant)
        is_compose = verb == "compose" and launch.target in ("up", "start", "run")
        if not (is_compose or verb in ("run", "create")) or not command.node:
            return
        engine = self._note_engine(meant.name, "sudo" in (*command.wrappers, *meant.wrappers))
        word = launch.target if is_compose else verb
        if word in program:
            # An option can follow a variable that holds the verb, unless it holds the image too.
            lacks_image = 0 < len(launch.operands) <= len(command.arguments)
            if command.words[0].startswith("$") and lacks_image and not is_compose:
                yield command.starts[1], f"{LABEL.strip()} "
        elif word in command.arguments:
            start = command.starts[command.words.index(word, 1)]
            compose = code[command.node.start_byte : start].strip(" ")
            noting = f" $({shlex.join(['doc_note_project', engine, compose])})"
            yield start + len(word), noting if is_compose else LABEL

    def _note_engine(self, name: str, as_root: bool) -> str:
        engine = f"sudo -n {name}" if as_root else name
        self.engines.add(engine)
        return engine


def _without_terminal(code: ShellCode, start: int, end: int) -> Iterator[Edit]:
    """A script has no terminal to give to a container. In a live run, the wrapper drops it."""
    for flag in _TERMINAL_FLAG.finditer(code.code, start, end):
        yield flag.start(), flag.end(), "-i" if flag[1] or flag[2] else ""
