"""Messages to the runner, carried in a shell's own output.

A frame is a NUL, a random key, one letter for its kind, text, and a NUL. It is written in one
piece, so it can stand anywhere among the output of other processes.
"""

from collections.abc import Iterator

KEY_TO_COME = "doc_key_to_come"  # stands for the key in code that is guarded before it is sent

OUTPUT = b""  # not a frame: what stands between them
LOG = b"L"  # not a frame: what servers write, which has a pipe of its own
DONE = b"D"  # a statement has ended
FAILED = b"F"  # it has failed: status, line, reason
NOTE = b"N"  # a subshell has failed, which counts only if its status does: status, line, reason
DROPPED = b"U"  # something has failed whose status bash drops: shell's level, status, line, reason
UNCHECKED = b"X"  # something could not be guarded: 0, line, reason
PROCESS = b"P"  # a process of the statement: whether it reads the keyboard, and its words
ENTERED = b"E"  # a new shell has read the keyboard, and answers
READY = b"B"  # that shell is now bash
READ = b"R"  # with text, something has read the probe
SERVERS = b"S"  # with text, the servers' log starts here; without, it ends
VARIABLE = b"V"  # NAME=value, which may be a secret; with no NAME, the value is such pairs
DIGEST = b"H"  # from a shell that the runner cannot reach: a name, and its value's size and SHA-256
MISMATCH = b"M"  # a wrong answer to a `>>>` line, as JSON
ANSWER = b"A"  # the output of one of the runner's own queries


class FrameReader:
    """Takes a stream apart, however it is cut into reads."""

    def __init__(self, key: str) -> None:
        self._start = b"\0" + key.encode()
        self._held = b""

    def feed(self, data: bytes) -> Iterator[tuple[bytes, bytes]]:
        """Yield (kind, content) in the order written."""
        data, position = self._held + data, 0
        while (start := data.find(self._start, position)) >= 0:
            end = data.find(b"\0", start + 1)
            if end < 0:
                break
            if start > position:
                yield OUTPUT, data[position:start]
            body = data[start + len(self._start) : end]
            yield body[:1], body[1:]
            position = end + 1
        else:
            start = data.rfind(b"\0", max(position, len(data) - len(self._start)))
            if start < 0 or not self._start.startswith(data[start:]):
                start = len(data)
        self._held = data[start:]
        if start > position:
            yield OUTPUT, data[position:start]
