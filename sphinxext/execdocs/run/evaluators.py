"""A Sybil evaluator for each language. Each makes one attempt at one step."""

import shlex
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from sybil import Example

from ..plan import Language, Step, display_path
from ..syntax.console import Exchange, console_fault, statements_of
from ..syntax.paths import glob_word
from ..syntax.statements import Statement
from . import processes, promises, servers
from .failure import OUTPUT, SERVER_LOG, FailureText, StepFailed
from .matching import Matcher
from .modes import Mode
from .secrets import MAY_SET_A_SECRET, SECRETS_QUERY
from .shell.prepare import Prepared, Preparer, python_server, saving
from .shell.session import Interrupted, Session, Stopped, TimedOut
from .shell.state import Ending, Origin
from .transcript import duration

_NO_SHELL = (
    "this was meant to open a shell, but none opened, so the steps after it have nowhere to run"
)
_JOB_FAILURES = ("the job ", "the server ")


class Terminal(NamedTuple):
    """What the evaluators of a document share. It is in Sybil's namespace, as `terminal`."""

    session: Session
    mode: Mode
    preparer: Preparer
    before_exit: Callable[[], None]  # called while an inner shell is still open


class Unmet(Exception):
    """An optional step lacks a command."""


class Attempt:
    """What every language's steps have in common: their options, and how they fail."""

    def __init__(self, step: Step, terminal: Terminal) -> None:
        self.step, self.terminal, self.session = step, terminal, terminal.session
        self.deadline = time.monotonic() + step.timeout
        self.origin = Origin(step.source, step.line, step.code)  # of what is running
        self.status = 0
        self._exited_as_promised = step.exit == 0
        self._inherits_jobs = any(shell.has_jobs_to_check for shell in self.session.shells)

    @classmethod
    def evaluate(cls, example: Example) -> str | None:
        """The evaluator. Sybil raises any text that it returns as a failure."""
        attempt = cls(example.parsed, example.namespace["terminal"])
        try:
            attempt.run()
        except StepFailed as failure:
            return FailureText(attempt._with_evidence(failure))
        except Stopped as stop:
            return FailureText(attempt._with_evidence(attempt._explain(stop)))
        return None

    def execute(self) -> None:
        """Run the step's code. Raises StepFailed or Stopped."""
        raise NotImplementedError

    def run(self) -> None:
        step, session = self.step, self.session
        for name in step.needs.commands if step.optional else ():
            if not session.ask(f"command -v {name}"):
                raise Unmet(f"needs the command {name}")
        mark = promises.mark(session) if step.creates or step.metrics else None
        began = processes.tick() if step.background else 0
        self.execute()
        if not self._exited_as_promised:
            raise self.failure(f"exit status 0, but the page says {step.exit}")
        if step.ready and (problem := servers.await_ready(self, began)):
            raise self.failure(problem)
        self.check_jobs()
        if mark:
            self.origin = Origin(step.source, step.line, step.code)
            promises.check(self, mark)

    def send(self, prepared: Prepared) -> Ending:
        """Run one statement of the page, and fail if it does."""
        step, unchecked = self.step, self.terminal.mode.unchecked
        unchecked.source, unchecked.line = self.origin.source, self.origin.line
        if prepared.leaves and self.session.shell.level:
            self.check_jobs()
            self.terminal.before_exit()
        if step.exit:
            prepared = prepared._replace(allowed_status=step.exit)
        ending = self.session.run(prepared, self.deadline, self.origin, self.status)
        self._exited_as_promised |= ending.exited_as_promised
        self.status = ending.status
        self.raise_for(ending)
        if prepared.enters and not ending.entered:
            raise self.failure(_NO_SHELL)
        return ending

    def check_jobs(self, settle: bool = False) -> None:
        """Fail if a server, or another job, has failed by itself."""
        if self.session.shell.has_jobs_to_check:
            self.call("doc_check_jobs" + " settle" * settle)

    def learn_secrets(self) -> None:
        """A page may set a secret of its own."""
        pairs = (entry.partition("=") for entry in self.session.ask(SECRETS_QUERY).split("\x1e"))
        self.session.transcript.secrets.learn({name: value for name, _, value in pairs})

    def call(self, helper: str) -> None:
        """Run a helper of the runner's own, whose failure is the step's."""
        self.raise_for(
            self.session.run(Prepared(helper), max(self.deadline, time.monotonic() + 30))
        )

    def raise_for(self, ending: Ending) -> None:
        session, step = self.session, self.step
        dropped, session.dropped = session.dropped, None
        shell, fault = dropped or (session.shell, ending.failure)
        if not fault:
            return
        self.status, failure = fault.status, self.failure(fault.problem)
        if fault.line.startswith("="):  # a line of a Python block
            failure.line = int(fault.line[1:])
            failure.command = "".join(step.code.split("\n")[failure.line - step.line :][:1])
        elif located := shell.locate(fault):
            origin, offset = located
            failure.source, failure.command = origin.source, origin.code
            failure.line = origin.line + _start_of_command(origin.code, offset)
            if origin != self.origin:
                here = f"{display_path(self.origin.source)}:{self.origin.line}"
                failure.details["seen at"] = [here]
            if self._inherits_jobs and (dropped or fault.problem.startswith(_JOB_FAILURES)):
                failure.is_final = origin.source != step.source or origin.line < step.line
        raise failure

    def failure(self, problem: str) -> StepFailed:
        return StepFailed(self.origin.source, self.origin.line, problem, self.origin.code)

    def _explain(self, stop: Stopped) -> StepFailed:
        failure = self.failure(str(stop))
        if isinstance(stop, TimedOut):
            state = f"not ready (`{self.step.ready}`)" if self.step.ready else "still running"
            failure.problem = f"{state} after {duration(self.step.timeout)}"
            failure.outcome = "timed-out"
        elif isinstance(stop, Interrupted):
            failure.outcome = "interrupted"
        return failure

    def _with_evidence(self, failure: StepFailed) -> StepFailed:
        from .remedies import remedies

        session = self.session
        session.listener = None
        failure.details[OUTPUT] = session.transcript.step.tail()
        if not session.shell.is_busy and not session.signal:
            try:
                self.learn_secrets()
                self.check_jobs()
            except StepFailed as job:  # most likely the cause
                failure.details["also"] = [f"{job.place}: {job.problem}"]
                failure.is_final |= job.is_final
            except Stopped:
                pass
        failure.details[SERVER_LOG] = servers.log(session, failure.command)
        session.dropped = None  # no fault of the cleanup, or of the next try
        failure.details["try"] = list(remedies(failure, self.status, self.terminal.mode.is_live))
        failure.mask(session.transcript.secrets.mask)
        return failure


class ShellAttempt(Attempt):
    """Commands alone. What they print does not matter."""

    def execute(self) -> None:
        for exchange, statements in statements_of(self.step):
            self.exchange(exchange, statements)

    def exchange(self, exchange: Exchange, statements: list[Statement]) -> None:
        step, session = self.step, self.session
        for statement in statements:
            line = step.line + exchange.offset + statement.offset
            self.origin = Origin(step.source, line, statement.code)
            prepared = self.terminal.preparer.prepare(statement)
            may_set_a_secret = MAY_SET_A_SECRET.search(statement.code.lower())
            if may_set_a_secret:
                session.transcript.secrets.learn_urls(statement.code)
            self.send(servers.logged(session, prepared) if statement.serves else prepared)
            if may_set_a_secret:
                self.learn_secrets()


class ConsoleAttempt(ShellAttempt):
    """Commands after a prompt, which must print what the page shows."""

    def execute(self) -> None:
        if fault := console_fault(self.step.code):
            raise StepFailed(self.step.source, self.step.line + fault[0], fault[1], self.step.code)
        super().execute()

    def exchange(self, exchange: Exchange, statements: list[Statement]) -> None:
        # A server's output has no end to compare.
        if not exchange.expected or any(statement.serves for statement in statements):
            return super().exchange(exchange, statements)
        expected = "\n".join(exchange.expected)
        matcher = Matcher(expected)
        self.session.listener = matcher.feed
        super().exchange(exchange, statements)
        self.session.listener = None
        if (missing := matcher.missing()) is not None:
            self.origin = Origin(self.step.source, self.step.line + exchange.offset, exchange.code)
            failure = self.failure("the output is not what the page shows")
            failure.details["expected"] = exchange.expected
            if len(missing.strip("\n")) < len(expected):
                failure.details["first part not found"] = missing.strip("\n").splitlines()
            raise failure
        return None


class PythonAttempt(Attempt):
    """Code or a doctest, for the interpreter that the shell's Python blocks share."""

    def execute(self) -> None:
        step = self.step
        if step.background:
            server = self.terminal.preparer.prepare(python_server(step))
            self.send(servers.logged(self.session, server))
        else:
            call = ["doc_python", step.language, step.source, str(step.line), step.code]
            self.send(Prepared(shlex.join(call)))


class FileAttempt(Attempt):
    """Text that the reader saves under a name."""

    def execute(self) -> None:
        self.terminal.preparer.note_file(self.step.file or "")
        self.send(Prepared(saving(glob_word(self.step.file or ""), self.step.code)))


class JobCheck(Attempt):
    """Not a language: the last look at a shell's servers, before it is left."""

    def run(self) -> None:
        self.check_jobs(settle=True)


EVALUATORS: dict[Language, Callable[[Example], Any]] = {
    "shell": ShellAttempt.evaluate,
    "console": ConsoleAttempt.evaluate,
    "python": PythonAttempt.evaluate,
    "pycon": PythonAttempt.evaluate,
    "file": FileAttempt.evaluate,
}


def _start_of_command(code: str, offset: int) -> int:
    """Bash names some line of a command that has several. This is its first."""
    if not offset:
        return 0
    from ..syntax.bash import ShellCode

    rows = [
        (code.count("\n", 0, node.start_byte), code.count("\n", 0, node.end_byte))
        for node in ShellCode(code).nodes
        if node.type == "command"
    ]
    above = max((first for first, _ in rows if first <= offset), default=0)
    return next((first for first, last in rows if first <= offset <= last), above)
