"""Background steps: keep a server's output apart, and wait until it is ready or dead."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from ..syntax.paths import glob_word
from .failure import StepFailed
from .shell.prepare import Prepared, readiness
from .shell.session import Session, Stopped, TimedOut

if TYPE_CHECKING:
    from .evaluators import Attempt

_FIRST_POLL, _SLOWEST_POLL = 0.02, 2.0
_DETACHES = re.compile(r"\s(-[it]*d[it]*|--detach|--daemon\w*)\b")
_LOG_FILE = re.compile(r"""(?:^|\s)[&1]?>>?\s*["']?([^\s&"'(]+)""")


def logged(session: Session, server: Prepared) -> Prepared:
    """The statement that starts a server, with its output sent to the servers' log."""
    session.shell.has_servers = True
    if "doc_detached" in server.code:
        return Prepared(f"doc_open_log; {server.code}")
    # As at a prompt, a job has a process group of its own, so `kill %1` stops all of it.
    return Prepared(f"doc_open_log; set -m; {{ {server.code}\n}} >&254 2>&1 253>&-; set +m")


def await_ready(attempt: Attempt, began: int) -> str | None:
    """Try the step's check until it succeeds. Returns why it never will, if that is known."""
    session, deadline, delay = attempt.session, attempt.deadline, _FIRST_POLL
    probe = Prepared(f"( {readiness(attempt.step.ready or '')}\n) >/dev/null 2>&1 || doc_ok")
    job = session.shell.jobs[-1:]
    while True:
        session.pause(min(delay, deadline - time.monotonic()))
        if time.monotonic() >= deadline:
            raise TimedOut
        is_ready = not session.run(probe, deadline).failure
        try:
            attempt.check_jobs()
        except StepFailed as failure:
            failure.problem += " before it was ready"
            raise
        if is_ready:
            attempt.call("doc_newest=-9")
            return None
        has_ended = job and not session.ask(f"echo ${{doc_jobs[{job[0]}]-}}").strip()
        if has_ended and not _has_detached(attempt, began) and session.run(probe, deadline).failure:
            return "the server exited with status 0 before it was ready"
        delay = min(delay * 1.5, _SLOWEST_POLL)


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


def _has_detached(attempt: Attempt, began: int) -> bool:
    """A command that succeeds may have left a daemon to do the serving."""
    code = attempt.origin.code
    if re.search(r"(docker|podman) +(container +)?run\b", code):
        return False  # its job stood for the container
    return attempt.session.host.has_daemon(began) or bool(_DETACHES.search(code))
