"""Where a scenario's output goes. All of it is masked on the way."""

import time
from collections.abc import Callable
from typing import BinaryIO

from ..plan.wording import duration, printable, shortened
from .matching import as_seen
from .secrets import MaskedStream, Secrets

_TAIL_BYTES, _TAIL_LINES = 16 * 1024, 25
FIRST_HEARTBEAT, HEARTBEAT = 10.0, 30.0


class Stream:
    """One source of output. Its end is kept for reports, and all of it goes to the copies."""

    def __init__(self, transcript: "Transcript") -> None:
        self._transcript, self._masked = transcript, MaskedStream(transcript.secrets)
        self._tail = b""  # unmasked. Half of a full one is never shown: the cut may split a secret.

    def write(self, data: bytes) -> None:
        self._tail = (self._tail + data[-2 * _TAIL_BYTES :])[-2 * _TAIL_BYTES :]
        if self._transcript.copies:
            self._transcript.copy(self._masked.feed(data))

    def flush(self) -> None:
        if held := self._masked.flush():
            self._transcript.copy(held)

    def forget(self) -> None:
        """Start the tail anew, for another command."""
        self.flush()
        self._tail = b""

    def tail(self, has_ended: bool = True) -> list[str]:
        """The last lines. Until the output has ended, they lack what may be half a secret."""
        masked = MaskedStream(self._transcript.secrets)
        data = masked.feed(self._tail) + (masked.flush() if has_ended else b"")
        if len(self._tail) == 2 * _TAIL_BYTES:
            data = data[len(data) // 2 :]
        lines = as_seen(data.decode(errors="replace")).strip("\n").split("\n")
        return [for_a_report(line) for line in lines[-_TAIL_LINES:]] if any(lines) else []


class Transcript:
    """The output of the running step and of the servers. `copies` get both, as they come."""

    def __init__(
        self,
        secrets: Secrets,
        copies: tuple[BinaryIO, ...] = (),
        heartbeat: Callable[[str], None] | None = None,
    ) -> None:
        self.secrets = secrets
        self.step = Stream(self)
        self.servers = Stream(self)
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
        self.note(f"{title}\n{code}".replace("\n", "\n  | "))

    def note(self, text: str) -> None:
        """Add a line of the runner's own to the copies."""
        if self.copies:
            self.step.flush()
            self.copy(f"\n--- {self.secrets.mask(text)}\n".encode())

    def show_life(self) -> None:
        """Now and then, tell how long the step has run, and what it printed last."""
        elapsed = time.monotonic() - self._started
        if self._heartbeat and self._title and elapsed >= self._next_beat:
            self._next_beat = elapsed + HEARTBEAT
            *_, last = self.step.tail(False) or self.servers.tail(False) or ["no output yet"]
            self._heartbeat(f"{self._title} has run for {duration(elapsed)}: {last}")

    def flush(self) -> None:
        self.step.flush()
        self.servers.flush()

    def copy(self, data: bytes) -> None:
        """Write masked output to each copy."""
        for copy in self.copies:
            try:
                rest = memoryview(data)
                while rest:
                    rest = rest[copy.write(rest) :]
                copy.flush()
            except OSError as error:
                self.copies = tuple(other for other in self.copies if other is not copy)
                self.error = f"cannot write {copy.name}: {error.strerror}"


def for_a_report(line: str) -> str:
    """A line of output, short enough for a report and harmless to a terminal."""
    return printable(shortened(line), keep_spaces=True)
