"""Mark the containers that a script starts, so that it can stop those and no others."""

import re
import shlex
from collections.abc import Iterator

from ...syntax.bash import parse_leniently
from ...syntax.commands import Command, read_command
from ...syntax.docker import launch_of
from ...syntax.statements import Statement
from ..shell.prepare import Prepared, Preparer

LABEL = ' --label "$doc_label"'
_STARTS_A_CONTAINER = re.compile(r"(sudo +)?\b(docker|podman) +(container +)?(run|create)\b")


class LabellingPreparer(Preparer):
    """Also adds the marks. `engines` gathers the commands that can list and stop the containers."""

    def __init__(self) -> None:
        super().__init__(for_script=True)
        self.engines: set[str] = set()

    def prepare(self, statement: Statement, shows_output: bool = False) -> Prepared:
        code = statement.code
        marks = [m for each in parse_leniently(code).commands for m in self._marks(each, code)]
        for place, mark in sorted(marks, reverse=True):
            code = code[:place] + mark + code[place:]
        return super().prepare(statement._replace(code=code), shows_output)

    def _marks(self, command: Command, code: str) -> Iterator[tuple[int, str]]:
        """What to insert for one command, and where in the statement's code."""
        if not (command.words and command.node):
            return
        if command.name == "alias":
            for found in _STARTS_A_CONTAINER.finditer(code, *command.node.byte_range):
                self._note_engine(found[2], as_root=bool(found[1]))
                yield found.end(), " --label=$doc_label"  # it may stand in either kind of quotes
            return
        program = self._definitions.meaning(command.words[0])  # it may be an alias or a variable
        meant = read_command([*program, *command.arguments])
        if meant.name == "docker-compose":
            meant = meant._replace(words=["docker", "compose", *meant.arguments])
        verb, launch = launch_of(meant)
        is_compose = verb == "compose" and launch.target in ("up", "start", "run")
        if not (is_compose or verb in ("run", "create")):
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
