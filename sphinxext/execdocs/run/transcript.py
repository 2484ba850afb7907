"""Where a scenario's output goes. All of it is masked on the way."""

import time
from collections.abc import Callable
from typing import BinaryIO

from .matching import as_seen
from .secrets import MaskedStream, Secrets

_TAIL_BYTES, _TAIL_LINES, _LINE_WIDTH = 16 * 1024, 25, 300
FIRST_HEARTBEAT, HEARTBEAT = 10.0, 30.0


class Stream:
    """One source of output, of which the end is kept for reports."""

    def __init__(self, secrets: Secrets, sink: Callable[[bytes], None]) -> None:
        self._masked = MaskedStream(secrets)
        self._sink = sink
        self._tail = b""

    def write(self, data: bytes) -> None:
        self._show(self._masked.feed(data))

    def flush(self) -> None:
        self._show(self._masked.flush())

    def forget(self) -> None:
        """Start the tail anew, for another command."""
        self.flush()
        self._tail = b""

    def tail(self) -> list[str]:
        """The last lines, once the output has ended."""
        self.flush()
        return self.recent_lines()

    def recent_lines(self) -> list[str]:
        """The last lines so far."""
        lines = as_seen(self._tail.decode(errors="replace")).strip("\n").split("\n")
        return [printable(line) for line in lines[-_TAIL_LINES:]] if any(lines) else []

    def _show(self, data: bytes) -> None:
        if data:
            self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
            self._sink(data)


class Transcript:
    """The output of the running step and of the servers. `copies` get both, as they come."""

    def __init__(
        self,
        secrets: Secrets,
        copies: tuple[BinaryIO, ...] = (),
        heartbeat: Callable[[str], None] | None = None,
    ) -> None:
        self.secrets = secrets
        self.step = Stream(secrets, self._copy)
        self.servers = Stream(secrets, self._copy)
        self.error: str | None = None  # why a copy could not be written
        self.copies = copies
        self._heartbeat = heartbeat
        self._title = ""
        self._started = time.monotonic()
        self._next_beat = FIRST_HEARTBEAT

    def begin(self, title: str, code: str) -> None:
        """Mark the start of a step."""
        self.step.forget()
        self._title, self._started, self._next_beat = title, time.monotonic(), FIRST_HEARTBEAT
        if self.copies:
            self.note(f"{title}\n{code}".replace("\n", "\n  | "))

    def note(self, text: str) -> None:
        """Add a line of the runner's own to the copies."""
        self._copy(f"\n--- {self.secrets.mask(text)}\n".encode())

    def show_life(self) -> None:
        """Now and then, tell how long the step has run, and what it printed last."""
        elapsed = time.monotonic() - self._started
        if self._heartbeat and self._title and elapsed >= self._next_beat:
            self._next_beat = elapsed + HEARTBEAT
            *_, last = self.step.recent_lines() or self.servers.recent_lines() or ["no output yet"]
            self._heartbeat(f"{self._title} has run for {duration(round(elapsed))}: {last}")

    def flush(self) -> None:
        self.step.flush()
        self.servers.flush()

    def _copy(self, data: bytes) -> None:
        for copy in self.copies:
            try:
                rest = memoryview(data)
                while rest:
                    rest = rest[copy.write(rest) :]
                copy.flush()
            except OSError as error:
                self.copies = tuple(other for other in self.copies if other is not copy)
                self.error = f"cannot write {copy.name}: {error.strerror}"


def duration(seconds: float) -> str:
    """Such as `1h5m`."""
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    parts = zip((hours, minutes, round(seconds, 3)), "hms", strict=True)
    return "".join(f"{amount:g}{unit}" for amount, unit in parts if amount) or "0s"


def printable(line: str) -> str:
    """The line, short enough for a report and harmless to a terminal."""
    if len(line) > _LINE_WIDTH:
        line = f"{line[: _LINE_WIDTH // 2]} [...] {line[-_LINE_WIDTH // 2 :]}"
    return "".join(char if char.isprintable() else "\N{REPLACEMENT CHARACTER}" for char in line)
