"""Background steps: keep a server's output apart, and wait until it is ready or dead."""

import re
import time
from contextlib import suppress

from ..syntax.paths import glob_word
from .attempt import Attempt
from .failure import StepFailed
from .shell.prepare import Prepared, readiness
from .shell.session import Session, Stopped, TimedOut

_FIRST_POLL, _SLOWEST_POLL = 0.05, 2.0
_TIME_TO_FALL_SILENT = 5.0  # for a server that the page has just stopped
_ONLY_WAITS = re.compile(r"true|:|sleep \S+")
_DETACHES = re.compile(r"\s(-[it]*d[it]*|--detach|--daemon\w*)\b")
_LOG_FILE = re.compile(r"""(?:^|\s)[&1]?>>?\s*["']?(?!/dev/)([^\s&"'(]+)""")


def start(attempt: Attempt, server: Prepared) -> None:
    """Run the statement that starts a server, with its output sent to the servers' log."""
    if not attempt.has_served and _is_answered_already(attempt):
        raise attempt.failure(
            f"`{attempt.step.ready}` succeeds before this server has started, so it cannot tell "
            "whether the server works; stop whatever answers it, or change `:ready:`"
        )
    attempt.has_served = attempt.session.shell.has_servers = True
    code = server.code
    if "doc_detached" not in code:
        # As at a prompt, a job has a process group of its own, so `kill %1` stops all of it.
        code = f"set -m; {{ {code}\n}} >&254 2>&1 253>&-; set +m"
    attempt.send(Prepared(f"doc_open_log; {code}", unchecked=server.unchecked))


def await_ready(attempt: Attempt, began: int) -> None:
    """Try the step's check until it succeeds. Fails as soon as it never can."""
    session, deadline, delay = attempt.session, attempt.deadline, _FIRST_POLL
    probe, job = _probe(attempt), session.shell.jobs[-1:]
    while True:
        session.pause(min(delay, deadline - time.monotonic()))
        if time.monotonic() >= deadline:
            raise TimedOut
        is_ready = not session.run(probe, deadline).failure
        try:
            attempt.check_jobs()
        except StepFailed as failure:
            failure.reason += " before it was ready"
            raise
        if is_ready:
            attempt.call("doc_newest=-9")  # it is up, so no later look need wait for it to settle
            return
        has_ended = job and not session.ask(f"echo ${{doc_jobs[{job[0]}]-}}").strip()
        if has_ended and not _has_detached(attempt, began) and session.run(probe, deadline).failure:
            raise attempt.failure("the server exited with status 0 before it was ready")
        delay = min(delay * 2, _SLOWEST_POLL)


def log(session: Session, command: str) -> list[str]:
    """The end of what the servers wrote, there too where the command sends it to a file."""
    transcript = session.transcript
    if any(shell.has_servers for shell in session.shells) and not session.shell.is_busy:
        with suppress(Stopped):  # what has arrived so far will do
            session.pause(_FIRST_POLL)
            session.fetch_log()
            if redirected := _LOG_FILE.search(command):
                kept = session.ask(f"command -p tail -c 16384 -- {glob_word(redirected[1])}")
                transcript.servers.write(kept.encode(errors="replace"))
    return transcript.servers.tail()


def should_fail_before_start(check: str, server: str) -> bool:
    """Whether a `:ready:` check that succeeds before the server starts shows a mistake.

    It does not if it only waits, or if it reads a log that the server is about to empty.
    """
    log_file = _LOG_FILE.search(server)
    is_about_to_be_emptied = log_file and ">>" not in log_file[0] and log_file[1] in check
    return not (_ONLY_WAITS.fullmatch(check) or is_about_to_be_emptied)


def _probe(attempt: Attempt) -> Prepared:
    return Prepared(f"( {readiness(attempt.step.ready or '')}\n) >/dev/null 2>&1 || doc_ok")


def _is_answered_already(attempt: Attempt) -> bool:
    """Whether the step's check succeeds, and goes on doing so, with no server started."""
    session, check = attempt.session, attempt.step.ready
    if not check or not should_fail_before_start(check, attempt.origin.code):
        return False
    deadline, has_answered = time.monotonic() + _TIME_TO_FALL_SILENT, False
    with suppress(TimedOut):  # a check may do its own waiting
        while time.monotonic() < deadline:
            if session.run(_probe(attempt), deadline).failure:
                return False
            has_answered = True
            session.pause(_TIME_TO_FALL_SILENT / 20)
    return has_answered


def _has_detached(attempt: Attempt, began: int) -> bool:
    """A command that succeeds may have left a daemon to do the serving."""
    code = attempt.origin.code
    if re.search(r"(docker|podman) +(container +)?run\b", code):
        return False  # the job ended because the container did
    return attempt.session.host.has_daemon(began) or bool(_DETACHES.search(code))
