"""Turn a page's statements into the code that is run, for the runner and the script alike."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ...plan import Step
from ...plan.languages import is_shell
from ...syntax.commands import Command
from ...syntax.console import Exchange, interpreting, statements_of
from ...syntax.docker import ENGINES, launch_of
from ...syntax.entry import Definitions, leaves_shell, reading_the_keyboard
from ...syntax.statements import Statement, syntax_error

if TYPE_CHECKING:
    from ...syntax.bash import ShellCode
    from .guards import Guards

# These never open a shell, so they need no keyboard. Any other program might.
_NO_SHELL = """
    : [ alias awk basename cat cd chmod cmp cp cut date diff dirname echo exit false find grep head
    hostname kill ln logout ls mkdir mv printf pwd read rm sed seq set sleep sort tail tee test
    touch tr true ulimit umask uname wait wc which
""".split()
# Most statements are so plain that they need no parser.
_PLAIN = re.compile(r"""(cd|echo|ls|mkdir|pwd|touch|true|false)\b(?![-.=])[^\n;&|#`(){[<>'"\\]*""")
_MAY_HIDE_A_FAILURE = re.compile(r"[&`!]|sh -|[$<>]\(")
_FILTERED = re.compile(r"\s*(2>&1\s*)?\|&?\s*(?!tee\b|cat\b)[\w./]")
_TERMINAL_FLAG = re.compile(r"""(?<=[\s('"])(?:-(i?)t(i?)|--tty)(?=[\s)'"])""")


class Prepared(NamedTuple):
    """A statement with its guards, and what its text leads one to expect."""

    code: str
    is_plain: bool = False  # one whole command that reads nothing
    may_open_shell: bool = False
    enters: str = ""  # the program that is meant to open one
    replaces: bool = False  # it does so by `exec`, so one `exit` leaves both shells
    leaves: bool = False  # it ends with `exit`
    defines_function: bool = False
    unchecked: Sequence[str] = ()  # why a failure in it could go unseen
    allowed_status: int = 0  # the step's `:exit:`


class PreparedStep(NamedTuple):
    """A step's shell code, prepared. It is empty for a step in any other language."""

    exchanges: list[tuple[Exchange, list[tuple[Statement, Prepared]]]]
    moves: list[int]  # by its text: 1 for each shell that it enters, -1 for each that it leaves


class Preparer:
    """Prepares one scenario's statements. Give it each of them, in order."""

    def __init__(self, for_script: bool = False) -> None:
        self._for_script = for_script
        self._definitions = Definitions()
        self._own_files: dict[str, str] = {}

    def note_file(self, path: str, text: str) -> None:
        """The page has written this file, so a failure in it is the page's if it is sourced."""
        if re.fullmatch(r"[\w.-]+", name := path.rpartition("/")[2]):
            self._own_files[name] = text + "\n"

    def prepare(self, statement: Statement, shows_output: bool = False) -> Prepared:
        """`shows_output` is whether the page shows what the statement prints."""
        if not statement.serves and _PLAIN.fullmatch(statement.code):
            return Prepared(statement.code, is_plain=True)
        from ...syntax.bash import parse_leniently

        code = parse_leniently(statement.code)
        is_in_doubt = code.root.has_error or "<<" in statement.code
        if is_in_doubt and (error := syntax_error(statement.code)):
            return Prepared(failing(error))
        if statement.serves:
            if not statement.is_awaited and self._definitions.entry_in(code):
                reason = "this opens a shell, which is no server: drop `:background:`"
                return Prepared(failing(reason))
            code = _as_job(statement, code)
        with suppress(RecursionError):
            if code.is_understood:
                return self._guard(code, statement.serves, shows_output)
        return _unparsed(code.code, statement.serves)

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

    def _guard(self, code: ShellCode, serves: bool, shows_output: bool) -> Prepared:
        from .guards import Context, PageFacts
        from .inner_code import guard_inner_code
        from .scenario_guards import ScenarioGuards

        page = PageFacts(self._own_files, self._definitions.meaning, serves, shows_output)
        guards = ScenarioGuards(code, page, Context())
        guard_inner_code(guards)
        reading = [code.command(node) for node in reading_the_keyboard(code.root)]
        for command in reading:
            if command.name == "read":  # only a script has someone to ask
                source = "<&251" if self._for_script else "</dev/null"
                guards.insert(command.starts[0] + len("read"), f" {source}")
        if self._for_script:
            _drop_terminals(code, guards)
        if re.match(r"(cat|echo|printf|tee)\s", code.code):
            for path in re.findall(r"(?:(?<!>)>|\btee) *['\"]?([^\s'\";&|>]+)", code.code):
                self.note_file(path, _printed_text(code))
        entry = self._definitions.entry_in(code)
        if entry and entry.node and _FILTERED.match(code.code, entry.node.end_byte):
            return Prepared(failing("cannot follow a shell whose output goes through a filter"))
        return Prepared(
            guards.text(),
            may_open_shell=entry is not None or any(map(_may_open_shell, reading)),
            enters=entry.name if entry else "",
            replaces=entry is not None and "exec" in entry.wrappers,
            leaves=leaves_shell(code.code),
            defines_function=any(node.type == "function_definition" for node in code.nodes),
            unchecked=guards.unchecked,
        )


def _unparsed(code: str, serves: bool) -> Prepared:
    """Code that only bash can parse has the ERR trap and `pipefail`, but no other guard."""
    started = "\ndoc_started server" if serves else ""
    text = f"doc_unparsed; {{ {code}{started}\n}}; doc_parsed"
    if not serves and _MAY_HIDE_A_FAILURE.search(code):
        text += f"; doc_expanded same {shlex.quote(code)}"
    return Prepared(text, may_open_shell=True, defines_function=True)


def _printed_text(code: ShellCode) -> str:
    """What `cat <<EOF`, `echo` or `printf` prints, as nearly as the page's text tells."""
    documents = [code.text(node) for node in code.nodes if node.type == "heredoc_body"]
    words = code.commands[0].arguments if code.commands else []
    return "\n".join(documents or words).replace("\\n", "\n")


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
    from .conditions import command_of, starts_detached_container

    if server.in_background:
        return code
    if code.root.has_error or "<<" in server.code:
        return parse_leniently(f"{{ {server.code}\n}} &")
    last = read_list(code.root.named_children[0])[0][-1].parts
    detaches = len(last) == 1 and starts_detached_container(command_of(code, last[0]))
    return code if detaches else parse_leniently(f"{server.code} &")


def _drop_terminals(code: ShellCode, guards: Guards) -> None:
    """A script has no terminal to give to a container. In a live run, the wrapper drops it."""
    spans = [(n.start_byte, n.end_byte) for n in code.nodes if n.type == "variable_assignment"]
    spans = [span for span in spans if re.search(r"-(it|ti)\b", code.code[span[0] : span[1]])]
    for command in code.commands:
        verb, launch = launch_of(command)
        if verb in {"run", "exec", "create"} and not launch.has("-d", "--detach"):
            spans.append((command.starts[0], command.starts[-len(launch.command) - 1] + 1))
        elif command.name == "alias" and re.search(r"(docker|podman) .*run", code.code):
            spans.append((command.starts[0], len(code.code)))
    for start, end in spans:
        for flag in _TERMINAL_FLAG.finditer(code.code, start, end):
            guards.replace(flag.start(), flag.end(), "-i" if flag[1] or flag[2] else "")
