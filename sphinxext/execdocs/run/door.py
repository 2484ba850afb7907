"""The channel on which shim.py hands a container's shell to the runner."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from . import frames
from .shell import READ_SIZE, Shell


class Door:
    def __init__(self, control: Path, key: str) -> None:
        self._control, self._key = control, key
        os.mkfifo(control / "in")
        os.mkfifo(control / "out")
        self.output = os.open(control / "out", os.O_RDWR | os.O_NONBLOCK)
        self.shell: Shell | None = None
        self.container: tuple[list[str], str] | None = None  # engine and name, if it is real
        self._reader = frames.FrameReader(key)

    def read(self) -> Iterator[tuple[bytes, bytes]]:
        if self.shell:
            yield from self.shell.read()
            return
        for kind, content in self._reader.feed(os.read(self.output, READ_SIZE)):
            if kind == frames.ENTERING:
                self.container = json.loads(content)
                self.shell = Shell(os.open(self._control / "in", os.O_RDWR), self.output, self._key)
            elif kind == frames.OUTPUT:
                yield kind, content

    def shut(self) -> None:
        if self.shell:
            self.shell.hang_up()
            self.shell = self.container = None
            # A shell that would not leave must not hear what is meant for the next.
            (self._control / "in").unlink()
            os.mkfifo(self._control / "in")

    def close(self) -> None:
        os.close(self.output)
