"""Turn signals into a flag, so that clearing up is never cut off half-way."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Interrupts:
    def __init__(self) -> None:
        self.received: list[str] = []
        self.clearing_up = False

    @property
    def pending(self) -> str | None:
        """The signal that the running step must stop for. Cleanup stops for a second Ctrl-C."""
        if self.clearing_up:
            return "SIGINT" if self.received.count("SIGINT") > 1 else None
        return self.received[0] if self.received else None

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """Raises KeyboardInterrupt at the end if a signal came."""
        in_main_thread = threading.current_thread() is threading.main_thread()
        previous = {
            number: signal.signal(number, self._receive)
            for number in SIGNALS
            # `nohup` and `&` ask for theirs to be ignored.
            if in_main_thread and signal.getsignal(number) is not signal.SIG_IGN
        }
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)
        if self.received:
            raise KeyboardInterrupt(f"stopped by {self.received[0]}")

    def _receive(self, number: int, frame: FrameType | None) -> None:
        self.received.append(signal.Signals(number).name)
