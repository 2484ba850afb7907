"""One bash, seen from the runner: commands go down one pipe, output and frames come up another."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import frames
from .processes import tick

READ_SIZE = 64 * 1024
_SIGPIPE_STATUS = 141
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
        self._key = key
        self._reader = frames.FrameReader(key)

    def greet(self, setup: str = "") -> None:
        self.send(f"__execdocs_key={self._key}\n{setup}\n{script('prelude.sh')}__execdocs_done\n")

    def become_bash(self) -> None:
        """An image's shell may be another. It answers first, so that it reads no further."""
        self.send(f'printf "\\0%sD0,,,0\\0" {self._key}; [ -n "$BASH_VERSION" ] || exec bash\n')

    def query(self, code: str) -> None:
        self.send(
            f"( set +fu; {code}\n) </dev/null 2>/dev/null | __execdocs_relay A || :\n"
            "__execdocs_done\n"
        )

    def start(self, code: str, last_status: int) -> None:
        wrapped = f"{{ {_RESUME.format(last_status)}; }} 2>/dev/null\n{code}\n\n"
        self.send(
            f'__execdocs_code={shlex.quote(wrapped)}$__execdocs_keep; eval "$__execdocs_run"\n'
            "__execdocs_done 2>/dev/null\n"
        )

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
            data = os.read(self.output, READ_SIZE)
        except BlockingIOError:
            return
        self.is_silent = not data
        for kind, content in self._reader.feed(data):
            if kind == frames.DONE:
                self._finish(*content.decode().split(","))
            elif kind in {frames.SERVER, frames.ANSWER}:
                yield kind, content[1:] + (b"" if content.startswith(b"+") else b"\n")
            else:
                yield kind, content

    def hang_up(self) -> None:
        """End the shell's input, as Ctrl-D would."""
        if self.commands >= 0:
            os.close(self.commands)
            self.commands, self.unsent = -1, b""

    def _finish(self, pid: str, job: str, offset: str, statuses: str) -> None:
        self.pid = int(pid)
        if job and self.jobs[-1:] != [int(job)]:
            self.jobs.append(int(job))
        self.result = Result(tuple(map(int, statuses.split())), int(offset) if offset else None)


@cache
def script(name: str) -> str:
    """A program that ships beside this module, less its comments: bash reads a byte at a time."""
    lines = Path(__file__).with_name(name).read_text().splitlines(keepends=True)
    return "".join(line for line in lines if line.strip() and not line.lstrip().startswith("#"))


def python_setup() -> str:
    """Shell code that defines `execdocs_python`."""
    return f"__execdocs_interpreter={shlex.quote(script('interpreter.py'))}\n{script('python.sh')}"
