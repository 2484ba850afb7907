"""One bash, seen from the runner: the text to send it, and what it has said of itself."""

from typing import NamedTuple

from ...syntax.commands import LAST_WORD
from ..processes import tick
from .frames import KEY_TO_COME
from .helpers import Helpers
from .prepare import Prepared

_ESCAPES = ("\\", "\\\\"), ("'", "\\'"), ("\n", "\\n"), ("\r", "\\r")  # for `$'...'`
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


class Ending:
    """How a statement ended."""

    status = 0
    failure: ShellFailure | None = None
    exited_as_promised = False

    def __init__(self, entered: bool = False) -> None:
        self.entered = entered  # it has not ended: it has opened a shell, where the reader now is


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
        self._setup = ""  # code that has yet to be sent
        self._has_options = False  # such as -e or -x, which the next statement wants back
        self._next_line = self._last_height = 0
        self._causes: dict[int, str] = {}  # the line at which a subshell failed with each status
        self._origins: list[tuple[int, Origin]] = []  # each statement, with its line for bash

    def greeting(self, setup: str) -> bytes:
        """The text that turns a new bash into one that takes statements.

        The guards' helpers and `setup` take as long as bash itself to load, so on the host they
        wait for a statement that is not plain.
        """
        self._setup = f"doc_set_up\n{setup}\n"
        code = f"doc_key={self._key} doc_level={self.level}\ndoc_greet\n"
        if self.is_remote:
            code, self._setup = code + self._setup, ""
        return f"{_in_one_piece(self._helpers.needed_by(code) + code)}_p\n".encode(errors="replace")

    def statement(self, prepared: Prepared, status: int = 0, origin: Origin | None = None) -> bytes:
        """The text that runs it. `status` is what `$?` is to be."""
        # The runner cannot signal an inner shell's processes, but a feeder in there can.
        self.has_feeder = (prepared.may_open_shell or self.is_remote) and not prepared.leaves
        code = prepared.code
        resumes = self._has_options or status or ("_" in code and LAST_WORD.search(code))
        # `eval` counts on from its own line, so blank lines keep two statements' numbers apart.
        text = "\n" * self._last_height
        self._next_line += self._last_height
        self._last_height = code.count("\n")
        if prepared.is_plain and not (resumes or self.has_feeder or prepared.allowed_status):
            text += f"{code} <&-\n_p\n"
        else:
            if resumes:
                code = f'{{ doc_resume {status} "$doc_word" && : "$doc_word"; }} 2>&-; {code}'
            if prepared.allowed_status:
                code = f"doc_allowed={prepared.allowed_status}; {code}"
            text = self._with_helpers(text + self._evaluating(code, prepared.may_open_shell))
        if origin:
            self._origins.append((self._next_line, origin))
        self._causes.clear()
        self.is_busy, self.ending, self.started = True, Ending(), tick()
        return text.encode(errors="replace")

    def _evaluating(self, code: str, may_open_shell: bool) -> str:
        """A line that runs the code outside any function, so that `declare` is global."""
        for special, escaped in _ESCAPES:
            code = code.replace(special, escaped)
        source = "<&252 251<&- 252<&-" if self.has_feeder and may_open_shell else "</dev/null"
        text = f"for _ in 1;do eval $'{code}\\n\\n'\"$_k\" {source};done;_d"
        # All on one line, since bash may not read while the feeder does.
        return f"doc_keyboard;{text};doc_keyboard_away\n" if self.has_feeder else f"{text}\n"

    def _with_helpers(self, text: str) -> str:
        """The text, after whatever it needs and the shell still lacks."""
        self.has_exit_trap |= "doc_rewatch own" in text or "doc_python " in text
        text, setup, self._setup = text.replace(KEY_TO_COME, self._key), self._setup, ""
        if not (helpers := self._helpers.needed_by(setup + text)):
            return text
        self.has_jobs_to_check |= "doc_note_job" in helpers
        self._next_line += 1
        return _in_one_piece(helpers + setup) + text

    def note_failure(self, failure: ShellFailure, is_final: bool) -> None:
        """Keep the statement's first failure. A subshell's is not final: it may be handled."""
        if not is_final:
            self._causes.setdefault(failure.status, failure.line)
        elif self.is_busy and not self.ending.failure:
            self.ending.failure = failure

    def finish(self, pid: str, job: str, options: str, line: str, status: str, met: str) -> None:
        """Take in the frame that ends a statement."""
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
        return failure._replace(line=self._causes.get(failure.status, failure.line))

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
