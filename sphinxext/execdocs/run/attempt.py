"""One try at one step: send its statements to the shell, and place a failure on the page."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ..plan import Step, display_path
from .failure import StepFailed
from .modes import Mode
from .shell.prepare import Prepared, PreparedStep, Preparer
from .shell.session import Session
from .shell.spotting import WATCH, may_set_a_secret, watching_files
from .shell.state import Ending, Origin, Shell

_NO_SHELL = (
    "this was meant to open a shell, but none opened, so the steps after it have nowhere to run"
)
_JOB_FAILURES = ("the job ", "the server ")
_HELPER_SECONDS = 30


@dataclass
class Terminal:
    """What the evaluators of a document share. It is in Sybil's namespace, as `terminal`."""

    session: Session
    mode: Mode
    before_exit: Callable[[], None]  # called while an inner shell is still open
    is_updating: bool  # wrong output does not stop a step, so that all of it can be rewritten
    preparer: Preparer = field(default_factory=Preparer)
    watched: set[Shell] = field(default_factory=set)  # the shells that report their secrets
    _last: tuple[Step, PreparedStep] | None = None

    def prepared(self, step: Step) -> PreparedStep:
        """The step's statements with their guards. A retry gets the same again."""
        if not self._last or self._last[0] is not step:
            self._last = step, self.preparer.prepare_step(step)
        return self._last[1]


class Attempt:
    """One try at a step. `origin` is the running statement, and `status` the last exit status."""

    def __init__(self, step: Step, terminal: Terminal) -> None:
        self.step, self.terminal, self.session = step, terminal, terminal.session
        self.deadline = time.monotonic() + step.timeout
        self.origin = Origin(step.source, step.line, step.code)
        self.status = 0
        self.exited_as_promised = step.exit == 0
        self.has_served = False
        self.mismatches: list[StepFailed] = []  # the wrong output that `--update` has gone past
        self._inherits_jobs = any(shell.has_jobs_to_check for shell in self.session.shells)

    def send(self, prepared: Prepared) -> Ending:
        """Run one statement of the page, and fail if it does."""
        step, unchecked = self.step, self.terminal.mode.unchecked
        unchecked.source, unchecked.line = self.origin.source, self.origin.line
        if prepared.leaves and self.session.shell.level:
            self.check_jobs()
            self.terminal.before_exit()
        if step.exit:
            prepared = prepared._replace(allowed_status=step.exit)
        self._watch_for_secrets(prepared.is_plain)
        ending = self.session.run(prepared, self.deadline, self.origin, self.status)
        self.exited_as_promised |= ending.exited_as_promised
        self.status = ending.status
        self.raise_for(ending)
        if prepared.enters and not ending.entered:
            raise self.failure(_NO_SHELL)
        return ending

    def check_jobs(self, settle: bool = False) -> None:
        """Fail if a background job has failed. With `settle`, a new job gets a second to do so."""
        if self.session.shell.has_jobs_to_check:
            self.call("doc_check_jobs settle" if settle else "doc_check_jobs")

    def run_exit_trap(self) -> None:
        """Fail if the page's EXIT trap names a program that cannot be run."""
        self.raise_for(self.session.run_exit_trap(self.deadline))

    def call(self, helper: str) -> None:
        """Run a helper of the runner's own, whose failure is the step's."""
        deadline = max(self.deadline, time.monotonic() + _HELPER_SECONDS)
        self.raise_for(self.session.run(Prepared(helper), deadline))

    def raise_for(self, ending: Ending) -> None:
        """Raise the statement's failure, or that of a job's `$(...)`, at its line of the page."""
        session, step = self.session, self.step
        dropped, session.dropped = session.dropped, None
        shell, reported = dropped or (session.shell, ending.failure)
        if not reported:
            return
        self.status, failure = reported.status, self.failure(reported.reason)
        if located := shell.locate(reported):
            origin, offset = located
            failure.source, failure.command = origin.source, origin.code
            if reported.line.startswith("="):  # a line of a Python block
                failure.line = origin.line + offset
                failure.command = origin.code.split("\n")[offset]
            else:
                failure.line = origin.line + _start_of_command(origin.code, offset)
            if origin != self.origin:
                here = f"{display_path(self.origin.source)}:{self.origin.line}"
                failure.details["seen at"] = [here]
            if self._inherits_jobs and (dropped or reported.reason.startswith(_JOB_FAILURES)):
                failure.is_final = origin.source != step.source or origin.line < step.line
        raise failure

    def _watch_for_secrets(self, is_plain: bool) -> None:
        """Have the shell report its variables. That is slow, so only once it may hold a secret."""
        shell, watched, code = self.session.shell, self.terminal.watched, self.origin.code
        if "@" in code:
            self.session.transcript.secrets.learn_urls(code)
        may_set_one = not is_plain and ("://" in code or may_set_a_secret(code))
        if shell not in watched and (shell.is_remote or may_set_one):
            watched.add(shell)
            self.call(WATCH)
        if may_set_one and (watching := watching_files(code)):
            self.call(watching)

    def failure(self, reason: str) -> StepFailed:
        """A failure of the running statement."""
        return StepFailed(self.origin.source, self.origin.line, reason, self.origin.code)


def _start_of_command(code: str, offset: int) -> int:
    """The first line of the command at this line of the code. Bash may name any of its lines."""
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
