"""Turn signals into a flag, so that clearing up is never cut off half-way."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# GitHub follows a cancellation's first signal with a second after 7.5 s, and a kill 2.5 s later.
_GRACE_AFTER_A_SIGNAL = 4.0
_ONE_EVENT = 1.0  # a terminal and a parent process may both pass on the same Ctrl-C


class Interrupts:
    """The signals that have come, for all the scenarios of a process."""

    def __init__(self) -> None:
        self.first: str | None = None
        self.is_urgent = False  # a second has come, which cuts cleanup steps short too
        self._first_at = 0.0
        self._is_deferring = False

    def shorten(self, grace: float) -> float:
        """The grace to give. After a signal, all that is being stopped shares four seconds."""
        if self.first is None:
            return grace
        left = self._first_at + _GRACE_AFTER_A_SIGNAL - time.monotonic()
        return 0 if self.is_urgent else max(min(grace, left), 0)

    def check(self) -> None:
        """Raise KeyboardInterrupt if a signal has come."""
        if self.first:
            raise KeyboardInterrupt(f"stopped by {self.first}")

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """While this lasts, a signal sets `first` and does not raise. Only in the main thread."""
        if self._is_deferring or threading.current_thread() is not threading.main_thread():
            yield
            return
        self._is_deferring = True
        previous = {
            number: signal.signal(number, self._receive)
            for number in SIGNALS
            # `nohup` and `&` ask for theirs to be ignored.
            if signal.getsignal(number) is not signal.SIG_IGN
        }
        try:
            yield
        finally:
            self._is_deferring = False
            for number, handler in previous.items():
                signal.signal(number, handler)

    def _receive(self, number: int, frame: FrameType | None) -> None:
        name = signal.Signals(number).name
        if self.first is None:
            self.first, self._first_at = name, time.monotonic()
        elif name == self.first == "SIGINT" or time.monotonic() > self._first_at + _ONE_EVENT:
            self.is_urgent = True
