"""The pipes between the runner and the host's shell."""

import fcntl
import os
import select
import time

from . import frames

_READ_SIZE = 64 * 1024
_HIGH_DESCRIPTOR = 300  # above bash's, the helpers' and the page's


class Pipes:
    """Statements go down one pipe. Output and frames come up a second, servers' output a third."""

    def __init__(self, key: str) -> None:
        its_input, self._commands = os.pipe()
        self._output, its_output = os.pipe()
        self._log, low = os.pipe()
        its_log = fcntl.fcntl(low, fcntl.F_DUPFD_CLOEXEC, _HIGH_DESCRIPTOR)
        os.close(low)
        self.far_ends = its_input, its_output, its_log
        os.set_blocking(self._commands, False)
        self._reader, self._log_reader = frames.FrameReader(key), frames.FrameReader(key)
        self._unsent = b""
        self._open = {self._output, self._log}
        self._poll = select.poll()
        for source in self._open:
            self._poll.register(source, select.POLLIN)

    @property
    def is_silent(self) -> bool:
        """Whether nothing holds the shell's output open any more."""
        return self._output not in self._open

    def send(self, data: bytes) -> None:
        self._unsent += data
        try:
            self._unsent = self._unsent[os.write(self._commands, self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:  # the shell has ended
            self._unsent = b""

    def receive(self, seconds: float) -> list[tuple[bytes, bytes]]:
        """What has arrived, or the first that does within the time, as (kind, content)."""
        if self._unsent:
            self.send(b"")
            seconds = min(seconds, 0.001)
        if not self._open:  # nothing would wake the poll
            time.sleep(min(seconds, 0.0002))
            return []
        arrived: list[tuple[bytes, bytes]] = []
        for source, _ in self._poll.poll(1000 * seconds):
            if not (data := os.read(source, _READ_SIZE)):
                self._open.remove(source)
                self._poll.unregister(source)
            elif source == self._log:
                pieces = self._log_reader.feed(data)
                arrived += ((kind or frames.LOG, content) for kind, content in pieces)
            else:
                arrived += self._reader.feed(data)
        return arrived

    def hang_up(self) -> None:
        """End the shell's input, as Ctrl-D would."""
        if self._commands >= 0:
            os.close(self._commands)
            self._commands = -1

    def close(self) -> None:
        self.hang_up()
        os.close(self._output)
        os.close(self._log)
