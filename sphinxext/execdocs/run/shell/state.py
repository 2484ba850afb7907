"""One bash, seen from the runner: the text to send it, and what it has said of itself."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...syntax.commands import LAST_WORD
from ..processes import tick
from .frames import KEY_TO_COME
from .helpers import Helpers
from .prepare import Prepared

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r"})
_SYNTAX_ERROR = 2  # bash's status for one


class Origin(NamedTuple):
    """Where a page has a statement."""

    source: str
    line: int
    code: str


class ShellFailure(NamedTuple):
    """A failure as a shell reports it."""

    status: int
    line: str  # as bash counts the lines that it has read, or `=` and a line of the page
    reason: str

    @classmethod
    def parse(cls, frame: str) -> "ShellFailure":
        status, line, reason = frame.split(",", 2)
        return cls(int(status), line, reason)


@dataclass
class Ending:
    """How a statement ended."""

    status: int = 0
    failure: ShellFailure | None = None
    exited_as_promised: bool = False
    entered: bool = False  # it has not ended: it has opened a shell, where the reader now is
    notes: list[ShellFailure] = field(default_factory=list)


class Shell:
    """`level` is 0 for the host's, and one more for each that is opened from it."""

    def __init__(self, level: int, key: str, is_contained: bool = False) -> None:
        self.level, self._key = level, key
        # Whether its processes may be out of the runner's reach: in a container, or another user's.
        self.is_remote = level > 0 or is_contained
        self.pid = 0  # as the shell sees it
        self.started = 0  # the tick at which its statement began
        self.jobs: list[int] = []  # every `$!` so far
        self.has_jobs_to_check = self.has_servers = self.has_feeder = False
        self.has_exit_trap = False  # or a Python interpreter: either needs a look as the shell ends
        self.is_busy = True
        self.ending = Ending()
        self._helpers = Helpers("runner")
        self._has_options = False  # such as -e or -x, which the next statement wants back
        self._next_line = self._last_height = 0
        self._origins: list[tuple[int, Origin]] = []  # each statement, with its line for bash

    def greeting(self, setup: str) -> bytes:
        """The text that turns a new bash into one that takes statements."""
        code = f"doc_key={self._key} doc_level={self.level}\ndoc_greet\n{setup}\n"
        return f"{_in_one_piece(self._helpers.needed_by(code) + code)}_d\n".encode(errors="replace")

    def statement(self, prepared: Prepared, status: int = 0, origin: Origin | None = None) -> bytes:
        """The text that runs it: at the top level, not in a function, so `declare` is global."""
        # The runner cannot signal an inner shell's processes, but a feeder in there can.
        self.has_feeder = (prepared.may_open_shell or self.is_remote) and not prepared.leaves
        # `eval` counts on from its own line, so blank lines keep two statements' numbers apart.
        text = "\n" * self._last_height + self._message(prepared, status)
        self._next_line += self._last_height
        self._last_height = prepared.code.count("\n")
        if "doc_" in text:
            text = text.replace(KEY_TO_COME, self._key)
            self.has_exit_trap |= "doc_rewatch own" in text or "doc_python " in text
            if helpers := self._helpers.needed_by(text):
                self.has_jobs_to_check |= "doc_note_job" in helpers
                text = _in_one_piece(helpers) + text
                self._next_line += 1
        if origin:
            self._origins.append((self._next_line, origin))
        self.is_busy, self.ending, self.started = True, Ending(), tick()
        return text.encode(errors="replace")

    def _message(self, prepared: Prepared, status: int) -> str:
        code = prepared.code
        if self._has_options or status or ("_" in code and LAST_WORD.search(code)):
            code = f'{{ doc_resume {status} "$doc_word" && : "$doc_word"; }} 2>&-; {code}'
        elif prepared.is_plain and not (self.has_feeder or prepared.allowed_status):
            return f"{code} <&-\n_p\n"
        if prepared.allowed_status:
            code = f"doc_allowed={prepared.allowed_status}; {code}"
        source = (
            "<&252 251<&- 252<&-" if self.has_feeder and prepared.may_open_shell else "</dev/null"
        )
        text = f"for _ in 1;do eval $'{code.translate(_ESCAPES)}\\n\\n'\"$_k\" {source};done;_d"
        # All on one line, since bash may not read while the feeder does.
        return f"doc_keyboard;{text};doc_keyboard_away\n" if self.has_feeder else f"{text}\n"

    def note_failure(self, failure: ShellFailure, is_final: bool) -> None:
        """Keep the statement's first failure. A subshell's is not final: it may be handled."""
        if not is_final:
            self.ending.notes.append(failure)
        elif self.is_busy and not self.ending.failure:
            self.ending.failure = failure

    def finish(self, fields: list[str]) -> None:
        """Take in the frame that ends a statement."""
        pid, job, options, line, status, met = fields
        self.pid, self._has_options, self._next_line = int(pid), bool(options), int(line or 0) + 1
        if job and self.jobs[-1:] != [int(job)]:
            self.jobs.append(int(job))
        ending = self.ending
        ending.status = ending.failure.status if ending.failure else int(status or _SYNTAX_ERROR)
        ending.exited_as_promised = bool(met)
        if ending.failure is None and ending.status and not met:
            ending.failure = ShellFailure(ending.status, "", f"exit status {ending.status}")
        elif ending.failure and not ending.failure.reason.startswith("the "):
            ending.failure = self.at_its_cause(ending.failure)
        self.is_busy = False

    def at_its_cause(self, failure: ShellFailure) -> ShellFailure:
        """The failure, at the line where a subshell noted the same status, if one did."""
        inner = (note for note in self.ending.notes if note.status == failure.status)
        return failure._replace(line=next(inner, failure).line)

    def locate(self, failure: ShellFailure) -> tuple[Origin, int] | None:
        """The statement in which a failure lies, and how many lines below its top."""
        number = failure.line.removeprefix("=")
        for top, origin in reversed(self._origins) if number.isdecimal() else ():
            offset = int(number) - (top if number == failure.line else origin.line)
            if 0 <= offset <= origin.code.count("\n"):
                return origin, offset
        return None


def _in_one_piece(code: str) -> str:
    """Text that has bash run the code as one line. With a count, `read` takes it in one call."""
    return f'LC_ALL=C read -rN{len(code.encode(errors="replace"))} _t;eval "$_t"\n{code}'
