"""A Sybil evaluator for each language. Each makes one attempt at one step."""

from collections.abc import Callable
from functools import partial

from sybil import Example

from ..plan import Language
from ..plan.wording import duration
from ..syntax.console import Exchange, why_unreadable
from ..syntax.paths import glob_word
from ..syntax.statements import Statement
from . import mismatches, processes, promises, servers
from .attempt import Attempt
from .failure import DIFF, SERVER_LOG, FailureText, StepFailed
from .matching import Expectation
from .shell.prepare import Prepared, python_call, python_server, saving
from .shell.session import Interrupted, Stopped, TimedOut
from .shell.state import Origin

_NO_COMMAND = "this block has only comments, so nothing ran"


class UnmetNeedError(Exception):
    """An optional step lacks a command."""


def _shell(attempt: Attempt) -> None:
    """Run a block of commands. What they print does not matter."""
    for exchange, statements in attempt.terminal.prepared(attempt.step).exchanges:
        _send_all(attempt, exchange, statements)


def _console(attempt: Attempt) -> None:
    """Run the commands after each prompt, which must print what the page shows."""
    step, session = attempt.step, attempt.session
    if finding := why_unreadable(step.code):
        raise StepFailed(step.source, step.line + finding[0], finding[1], step.code)
    for exchange, statements in attempt.terminal.prepared(step).exchanges:
        session.transcript.step.forget()
        # A server's output has no end to compare.
        serves = any(statement.serves for statement, _ in statements)
        if exchange.doctest:
            attempt.origin = Origin(step.source, step.line + exchange.offset, exchange.code)
            mismatches.send_doctest(attempt, statements[0][1], exchange.output_offset)
        elif exchange.expected and not serves:
            expectation = Expectation(exchange.readings)
            session.listener = expectation.feed
            _send_all(attempt, exchange, statements)
            session.listener = None
            mismatches.check_exchange(attempt, exchange, expectation)
        else:
            _send_all(attempt, exchange, statements)


def _python(attempt: Attempt) -> None:
    """Run code or a doctest in the interpreter that the shell's Python blocks share."""
    step = attempt.step
    call = Prepared(python_call(step))
    if step.background:
        servers.start(attempt, attempt.terminal.preparer.prepare(python_server(step)))
    elif step.language == "pycon":
        mismatches.send_doctest(attempt, call, 0)
    else:
        attempt.send(call)


def _file(attempt: Attempt) -> None:
    """Save the block's text under its name, as the reader would."""
    step = attempt.step
    attempt.terminal.preparer.definitions.note_file(step.file or "", step.code)
    attempt.send(Prepared(saving(glob_word(step.file or ""), step.code)))


def _send_all(
    attempt: Attempt, exchange: Exchange, statements: list[tuple[Statement, Prepared]]
) -> None:
    step = attempt.step
    for statement, prepared in statements:
        line = step.line + exchange.offset + statement.offset
        attempt.origin = Origin(step.source, line, statement.code)
        if statement.serves:
            servers.start(attempt, prepared)
        else:
            attempt.send(prepared)


def _with_options(run_code: Callable[[Attempt], None], attempt: Attempt) -> None:
    """Run the step's code, and check what its options promise."""
    step, session = attempt.step, attempt.session
    for name in step.needs.commands if step.optional else ():
        if not session.ask(f"command -v {name}"):
            raise UnmetNeedError(f"needs the command {name}")
    if step.language != "file" and _has_only_comments(step.code):
        hint = "; if `#` is root's prompt, remove it" if step.language == "shell" else ""
        attempt.terminal.mode.unchecked.add(_NO_COMMAND + hint)
    mark = promises.mark(session, step) if step.creates or step.metrics else None
    began = processes.tick() if step.background else 0
    run_code(attempt)
    if not attempt.exited_as_promised:
        raise attempt.failure(f"exit status 0, but the page says {step.exit}")
    if step.ready:
        servers.await_ready(attempt, began)
    attempt.check_jobs()
    if mark:
        attempt.origin = Origin(step.source, step.line, step.code)
        promises.check(attempt, mark)
    if attempt.mismatches:
        raise mismatches.combined(attempt.mismatches)


def _has_only_comments(code: str) -> bool:
    return all(line.lstrip()[:1] in {"", "#"} for line in code.split("\n"))


def _evaluate(run: Callable[[Attempt], None], example: Example) -> str | None:
    """Make one attempt. Returns the text of any failure, which Sybil then raises."""
    attempt = Attempt(example.parsed, example.namespace["terminal"])
    try:
        run(attempt)
    except StepFailed as failure:
        return FailureText(_with_evidence(attempt, failure))
    except Stopped as stop:
        return FailureText(_with_evidence(attempt, _failure_for(attempt, stop)))
    return None


def _failure_for(attempt: Attempt, stop: Stopped) -> StepFailed:
    step, failure = attempt.step, attempt.failure(str(stop))
    if isinstance(stop, TimedOut):
        state = f"not ready (`{step.ready}`)" if step.ready else "still running"
        failure.reason, failure.outcome = f"{state} after {duration(step.timeout)}", "timed-out"
    elif isinstance(stop, Interrupted):
        failure.outcome = "interrupted"
    return failure


def _with_evidence(attempt: Attempt, failure: StepFailed) -> StepFailed:
    """Add the output, any job that has failed, the servers' log and the likely remedy."""
    from .remedies import clues_in, remedies

    session = attempt.session
    session.listener = None
    if not failure.details.get(DIFF):
        failure.output = session.transcript.step.tail()
    if not session.shell.is_busy and not session.signal:
        try:
            attempt.check_jobs()
        except StepFailed as job:  # most likely the cause
            failure.details["also"] = [f"{job.place}: {job.reason}"]
            failure.is_final |= job.is_final
            failure.is_mismatch = False
        except Stopped:
            pass
    failure.details[SERVER_LOG] = servers.log(session, failure.command)
    session.dropped = None  # so that it does not fail the cleanup, or the next try
    failure.clues = list(clues_in(failure.output))
    failure.remedies = list(remedies(failure, attempt.status, attempt.terminal.mode))
    failure.mask(session.transcript.secrets)
    return failure


def _evaluator(run_code: Callable[[Attempt], None]) -> Callable[[Example], str | None]:
    return partial(_evaluate, partial(_with_options, run_code))


EVALUATORS: dict[Language, Callable[[Example], str | None]] = {
    "shell": _evaluator(_shell),
    "console": _evaluator(_console),
    "python": _evaluator(_python),
    "pycon": _evaluator(_python),
    "file": _evaluator(_file),
}
# The last look at a shell's jobs, before it is left.
evaluate_jobs = partial(_evaluate, partial(Attempt.check_jobs, settle=True))
evaluate_exit_trap = partial(_evaluate, Attempt.run_exit_trap)
