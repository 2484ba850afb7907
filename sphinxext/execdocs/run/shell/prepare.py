"""Turn a page's statements into the code that is run, for the runner and the script alike."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ...plan import Step
from ...plan.languages import is_shell
from ...syntax.commands import Command
from ...syntax.console import Exchange, interpreting, statements_of
from ...syntax.docker import ENGINES, launch_of
from ...syntax.entry import reading_the_keyboard
from ...syntax.statements import Statement, syntax_error
from .definitions import Definitions

if TYPE_CHECKING:
    from ...syntax.bash import ShellCode
    from ...syntax.quoting import Edit

# These never open a shell, so they need no keyboard. Any other program might.
_NO_SHELL = """
    : [ alias awk basename cat cd chmod cmp cp cut date diff dirname echo exit false find grep head
    hostname kill ln logout ls mkdir mv printf pwd read rm sed seq set sleep sort tail tee test
    touch tr true ulimit umask uname wait wc which
""".split()
# Most statements are so plain that they need no parser.
_PLAIN = re.compile(r"""(cd|echo|ls|mkdir|pwd|touch|true|false)\b(?![-.=])[^\n;&|#`(){[<>'"\\]*""")
_MAY_HIDE_A_FAILURE = r"[&`!]|sh -|[$<>]\("
_FILTERED = r"\s*(2>&1\s*)?\|&?\s*(?!tee\b|cat\b)[\w./]"
EXIT = r"""(?:\A|(?:; doc_ok (?:"\$_" )?)?&&\s*)(?:exit|logout)(?: +\S+)?\Z"""


class Prepared(NamedTuple):
    """A statement with its guards, and what its text leads one to expect."""

    code: str
    is_plain: bool = False  # one whole command that reads nothing
    may_open_shell: bool = False
    enters: str = ""  # the program that is meant to open one
    replaces: bool = False  # it does so by `exec`, so one `exit` leaves both shells
    leaves: bool = False  # it ends with `exit`
    unchecked: Sequence[str] = ()  # why a failure in it could go unseen
    allowed_status: int = 0  # the step's `:exit:`
    commands: Sequence[Command] = ()  # its simple commands, unless it is plain


class PreparedStep(NamedTuple):
    """A step's shell code, prepared. It is empty for a step in any other language."""

    exchanges: list[tuple[Exchange, list[tuple[Statement, Prepared]]]]
    moves: list[int]  # by its text: 1 for each shell that it enters, -1 for each that it leaves

    @property
    def commands(self) -> list[Command]:
        return [c for _, group in self.exchanges for _, each in group for c in each.commands]


class Preparer:
    """Prepares one scenario's statements. Give it each of them, in order."""

    for_script = False

    def __init__(self) -> None:
        self.definitions = Definitions()

    def prepare(self, statement: Statement, shows_output: bool = False) -> Prepared:
        """`shows_output` is whether the page shows what the statement prints."""
        if not statement.serves and _PLAIN.fullmatch(statement.code):
            return Prepared(statement.code, is_plain=True)
        from ...syntax.bash import parse_leniently

        code = parse_leniently(statement.code)
        is_in_doubt = code.root.has_error or "<<" in statement.code
        if is_in_doubt and (error := syntax_error(statement.code)):
            return Prepared(failing(error))
        self.definitions.learn(code)
        entry = self.definitions.entry_in(code, code.root)
        if statement.serves:
            if entry and not statement.is_awaited:
                reason = "this opens a shell, which is no server: drop `:background:`"
                return Prepared(failing(reason))
            code, entry = _as_job(statement, code), None
        if entry and entry.node and re.match(_FILTERED, code.code[entry.node.end_byte :]):
            return Prepared(failing("cannot follow a shell whose output goes through a filter"))
        with suppress(RecursionError):
            if code.is_understood:
                return self._guard(code, entry, statement.serves, shows_output)
        return _unparsed(code, statement.serves)

    def prepare_step(self, step: Step) -> PreparedStep:
        """Prepare each statement of the step once."""
        exchanges, moves = [], []
        for exchange, statements in statements_of(step) if is_shell(step.language) else ():
            group = [(each, self.prepare(each, bool(exchange.expected))) for each in statements]
            exchanges.append((exchange, group))
            for prepared in (each for _, each in group if not each.replaces):
                # A writer skips `ssh` or `newgrp` so that the steps after it run here.
                # The steps after a skipped `docker run` have nowhere to run.
                if prepared.enters and (not step.skip or prepared.enters in ENGINES):
                    moves.append(1)
                elif prepared.leaves:
                    moves.append(-1)
        return PreparedStep(exchanges, moves)

    def _edits(self, code: ShellCode) -> Iterator[Edit]:
        """Those that a statement needs besides its guards."""
        source = " <&251" if self.for_script else " </dev/null"  # only a script has someone to ask
        for command in reading_the_keyboard(code, code.root) if "read" in code.code else ():
            if command.name == "read":
                end = command.starts[0] + len("read")
                yield end, end, source

    def _guard(self, code: ShellCode, entry: Command | None, serves: bool, shows: bool) -> Prepared:
        from .guards import Context
        from .scenario_guards import ScenarioGuards

        context = Context(self.definitions, self.for_script, serves, shows)
        guards = ScenarioGuards(code, context, self._edits(code))
        reading = reading_the_keyboard(code, code.root)
        return Prepared(
            guards.text(),
            may_open_shell=entry is not None or any(map(_may_open_shell, reading)),
            enters=entry.name if entry else "",
            replaces=entry is not None and "exec" in entry.wrappers,
            leaves=re.search(EXIT, code.code) is not None and "||" not in code.code,
            unchecked=guards.unchecked,
            commands=code.commands,
        )


def _unparsed(code: ShellCode, serves: bool) -> Prepared:
    """Code that only bash can parse has the ERR trap and `pipefail`, but no other guard."""
    started = "\ndoc_started server" if serves else ""
    text = f"doc_unparsed; {{ {code.code}{started}\n}}; doc_parsed"
    if not serves and re.search(_MAY_HIDE_A_FAILURE, code.code):
        text += f"; doc_expanded same {shlex.quote(code.code)}"
    return Prepared(text, may_open_shell=True, commands=code.commands)


def _may_open_shell(command: Command) -> bool:
    verb, launch = launch_of(command)
    if (
        verb in {"run", "exec"}
        and "$" not in (launch.target or "")
        and not launch.has("--entrypoint")
    ):
        program = "".join(launch.command[:1])
        # The engine reads ahead, so nobody would see a Python program take the probe for an answer.
        is_no_shell = program in _NO_SHELL or program.startswith("python")
        return launch.has("-i", "--interactive") and not is_no_shell
    return command.name not in _NO_SHELL


def python_call(step: Step) -> str:
    """Code that runs a Python block in the interpreter that the shell's blocks share."""
    return shlex.join(["doc_python", step.language, str(step.line), step.code])


def python_server(step: Step) -> Statement:
    """A `:background:` Python block has an interpreter of its own."""
    return Statement(0, interpreting("python3", "python", step.code), serves=True)


def failing(reason: str) -> str:
    """Code that fails for this reason."""
    return f"doc_why={shlex.quote(reason)}; false"


def readiness(check: str) -> str:
    """The code of a `:ready:` option. In `curl ... | jq .`, curl has to succeed too."""
    is_pipeline = "|" in check and not re.search(r"\|\||[;&(`\n]", check.replace(">&", ""))
    return Preparer().prepare(Statement(0, check), shows_output=True).code if is_pipeline else check


def saving(path: str, text: str) -> str:
    """Code that saves the text. `path` is shell code."""
    return f"doc_save {path} {here_document('FILE', text)}"


def here_document(name: str, text: str) -> str:
    while name in text.split("\n"):
        name += "_"
    return f"<<'{name}'\n{text}\n{name}"


def _as_job(server: Statement, code: ShellCode) -> ShellCode:
    """The page's own `&` stays where it is, so that `$!` means what the reader's would."""
    from ...syntax.bash import parse_leniently
    from ...syntax.lists import read_list
    from .idioms import starts_detached_container

    if server.in_background:
        return code
    if code.root.has_error or "<<" in server.code:
        return parse_leniently(f"{{ {server.code}\n}} &")
    last = read_list(code, code.root.named_children[0])[0][-1].parts
    detaches = len(last) == 1 and starts_detached_container(last[0].command)
    return code if detaches else parse_leniently(f"{server.code} &")
