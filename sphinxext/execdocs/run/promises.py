"""The files that a step promises, as its shell sees them. That may be from inside a container."""

import os
import shlex

from ..plan import Step
from ..plan.text import MAX_FILE_BYTES
from ..syntax.paths import glob_word
from .attempt import Attempt
from .shell.prepare import Prepared
from .shell.session import Session


def promised(step: Step) -> list[str]:
    """The paths that a step promises to write. Its report is the last."""
    paths = (step.creates, step.metrics.file if step.metrics else None)
    return list(dict.fromkeys(path for path in paths if path))


def checks(step: Step) -> list[str]:
    """Shell code for each promise. The last leaves the step's reports in `doc_files`."""
    words = ([glob_word(path), path] for path in promised(step))
    return [shlex.join(["doc_promised", *dict.fromkeys(each)]) for each in words]


def marking(step: Step) -> str:
    """Shell code that notes where and when the step begins, and what is there already."""
    return shlex.join(["doc_mark", *map(glob_word, promised(step))])


def mark(session: Session, step: Step) -> str:
    """Run `marking`. Returns code that tells any shell of it, should the step move to another."""
    session.run(Prepared(marking(step)), float("inf"))
    return session.ask("declare -p doc_since doc_folder doc_before").strip()


def check(attempt: Attempt, mark: str) -> None:
    """Fail unless the step wrote its files and, in a live run, their figures hold."""
    step, session, mode = attempt.step, attempt.session, attempt.terminal.mode
    for code in checks(step):
        attempt.call(f"{mark}; {code}")
    if step.metrics and mode.is_live:
        names = session.ask("printf '%s\\n' \"${doc_files[@]}\"").splitlines()
        reports = [(name, _read(session, name)) for name in names]
        if reasons := mode.judge(step, reports, session.transcript.secrets.mask):
            failure = attempt.failure(reasons[0])
            failure.details["besides"] = list(reasons[1:])
            raise failure


def _read(session: Session, name: str) -> bytes:
    import base64

    limited = f"command -p head -c {MAX_FILE_BYTES + 1} <{shlex.quote(name)}"
    return base64.b64decode(os.fsencode(session.ask(f"{limited} | command -p base64")))
