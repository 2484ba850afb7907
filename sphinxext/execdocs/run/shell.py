"""One bash, seen from the runner: commands go down one pipe, output and frames come up another."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import frames
from .processes import tick

_READ_SIZE = 64 * 1024
_SIGPIPE_STATUS = 141
_LAST_WORD = re.compile(r"\$\{?_\b")
_RESUME = '__execdocs_top=$LINENO; __execdocs_resume {} "$__execdocs_word" && : "$__execdocs_word"'


@dataclass(frozen=True)
class Result:
    """`statuses` is `$?`, then `PIPESTATUS`. It is empty if the command never finished."""

    statuses: tuple[int, ...]
    offset: int | None = None  # lines from its top to where it failed

    @property
    def status(self) -> int:
        return self.statuses[0] if self.statuses else 2

    @property
    def pipeline_status(self) -> int:
        """A writer that stops because its reader has had enough has not failed."""
        failed = (code for code in self.statuses[1:] if code not in {0, _SIGPIPE_STATUS})
        return self.status or next(failed, 0)


class Shell:
    def __init__(self, commands: int, output: int, key: str) -> None:
        self.commands, self.output = commands, output
        os.set_blocking(commands, False)
        os.set_blocking(output, False)
        self.unsent = b""
        self.result: Result | None = None  # of the last command; None while it runs
        self.started = 0  # the tick at which it began
        self.pid = 0  # as the shell sees it
        self.jobs: list[int] = []  # every `$!` so far
        self.has_python = False
        self.is_silent = False  # nothing holds its output open any more
        self._has_options = False  # -e, -v or -x, which the next command wants back
        self._key = key
        self._reader = frames.FrameReader(key)

    def greet(self, setup: str = "") -> None:
        # With a count, `read` takes its input in one piece.
        code = f"__execdocs_key={self._key}\n{setup}\n{script('prelude.sh')}"
        size = len(code.encode(errors="replace"))
        self.send(f'LC_ALL=C read -rN{size} _xk; eval "$_xk"\n{code}_xd\n')

    def become_bash(self) -> None:
        """An image's shell may be another. It answers first, so that it reads no further."""
        self.send(f'printf "\\0%sD,0,,,,\\0" {self._key}; [ -n "$BASH_VERSION" ] || exec bash\n')

    def query(self, code: str) -> None:
        self.send(f"( set +fu; {code}\n) </dev/null 2>/dev/null | __execdocs_relay A || :\n_xd\n")

    def start(self, code: str, last_status: int) -> None:
        """The command runs at the top level, not in a function, so `declare` stays global."""
        if self._has_options or last_status or "\n" in code or _LAST_WORD.search(code):
            code = f"{{ {_RESUME.format(last_status)}; }} 2>/dev/null\n{code}"
        quoted = shlex.quote(code + "\n\n")
        self.send(f'for _ in 1;do eval {quoted}"$_xk" </dev/null;done\n_xd\n')

    def send(self, text: str) -> None:
        self.result, self.started = None, tick()
        self.unsent += text.encode(errors="replace")
        self.write()

    def write(self) -> None:
        try:
            self.unsent = self.unsent[os.write(self.commands, self.unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self.unsent = b""

    def read(self) -> Iterator[tuple[bytes, bytes]]:
        """Yield (kind, content) for whatever has arrived."""
        try:
            data = os.read(self.output, _READ_SIZE)
        except BlockingIOError:
            return
        self.is_silent = not data
        for kind, content in self._reader.feed(data):
            if kind == frames.DONE:
                self._finish(*content.decode().split(",")[1:-1])
            elif kind in {frames.SERVER, frames.ANSWER}:
                yield kind, content[1:] + (b"" if content.startswith(b"+") else b"\n")
            else:
                yield kind, content

    def hang_up(self) -> None:
        """End the shell's input, as Ctrl-D would."""
        if self.commands >= 0:
            os.close(self.commands)
            self.commands, self.unsent = -1, b""

    def close(self) -> None:
        self.hang_up()
        os.close(self.output)

    def _finish(self, pid: str, job: str, options: str, offset: str, *statuses: str) -> None:
        self.pid, self._has_options = int(pid), bool(options)
        if job and self.jobs[-1:] != [int(job)]:
            self.jobs.append(int(job))
        self.result = Result(tuple(map(int, statuses)), int(offset) if offset else None)


class ContainerShell(Shell):
    """The shell that shim.py has announced, on pipes that the host's shell never reads."""

    def __init__(self, announcement: bytes, key: str) -> None:
        folder, engine, name = json.loads(announcement)
        self.container: tuple[list[str], str] | None = (engine, name) if name else None  # if real
        super().__init__(
            os.open(f"{folder}/in", os.O_RDWR), os.open(f"{folder}/out", os.O_RDWR), key
        )


@cache
def script(name: str) -> str:
    """A program that ships beside this module, less its comments: bash reads a byte at a time."""
    lines = Path(__file__).with_name(name).read_text().splitlines(keepends=True)
    return "".join(line for line in lines if line.strip() and not line.lstrip().startswith("#"))


def python_setup() -> str:
    """Shell code that defines `execdocs_python`."""
    return f"__execdocs_interpreter={shlex.quote(script('interpreter.py'))}\n{script('python.sh')}"
