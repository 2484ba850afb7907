"""Find out whether a statement has opened a shell, by typing at it.

A statement that might open one reads its input from `doc_type` (runner.sh), which types a
harmless line. A shell answers that line, and is then sent the next steps the same way. Any other
program that waits for input gets the end of it. Each message to `doc_type` is a comment to bash,
so a step that is meant for one shell cannot run in another.
"""

import time
from collections.abc import Callable

from ...syntax.commands import read_command
from ...syntax.docker import ENGINES
from ...syntax.entry import RELAYS, opens_shell
from .prepare import Prepared

_LOOK, _WARY_LOOK = 0.2, 2.0  # seconds between looks
# How long a program may read without an answer. A relay may have a shell yet to start.
_PATIENCE, _RELAY_PATIENCE = 0.3, 8.0
_PROBE_BYTES = 64  # shells that read in blocks never get half a line

QUIT, END_OF_INPUT = b"#q\n", b"#e\n"


def forwarded(data: bytes, levels: int) -> bytes:
    """The message that carries data to the shell this many levels in."""
    for _ in range(levels):
        data = b"#d" + data.replace(b"\\", b"\\\\").replace(b"\n", b"\\n") + b"\n"
    return data


def signal_message(name: str) -> bytes:
    return f"#s {name}\n".encode()


def probe(key: str) -> str:
    return f"printf '\\0%sE\\0' {key}".ljust(_PROBE_BYTES - 1)


def become_bash(key: str) -> str:
    """For any shell that has answered. It says that it is ready, and then reads no further."""
    ready = f"printf '\\0%sB\\0' {key}"
    login = '$([ -z "$BASH" ] || ! shopt -q login_shell || echo -l)'
    return (
        "[ ! -t 0 ] || exit 1; "  # a terminal would echo and garble the steps
        f"{ready}; case $-:$BASH in *i*:*|*:) exec bash {login};; esac\n"
    )


class Prober:
    """Decides what to type while one statement runs."""

    def __init__(
        self, key: str, prepared: Prepared, running: Callable[[], list[list[str]]]
    ) -> None:
        """`running` gives the command lines of the scenario's processes."""
        self._probe = (
            b"#p" + probe(key).replace("\\", "\\\\").replace("%", "%%").encode() + b"\\n\n"
        )
        self._shell_is_due, self._running = bool(prepared.enters), running
        # podman can lose the output of a container that ends just as input arrives.
        is_wary = not prepared.enters and any(engine in prepared.code for engine in ENGINES)
        self._interval = _WARY_LOOK if is_wary else _LOOK
        self._next_look = time.monotonic() + (0 if prepared.enters else self._interval)
        self._read_since: float | None = None
        self._has_typed = self._was_read = False
        self._is_closed = not prepared.may_open_shell

    def note_read(self) -> None:
        self._was_read = True

    def due(self) -> bytes:
        """What to send now, if anything."""
        now = time.monotonic()
        if now < self._next_look:
            return b""
        self._next_look = now + self._interval
        self._read_since = (self._read_since or now) if self._was_read else None
        self._was_read = False
        if self._is_closed:
            return b"#\n"  # lets `doc_type` notice that its shell has ended
        if self._read_since and not self._may_be_a_shell(now - self._read_since):
            self._is_closed = True
            return END_OF_INPUT
        question, self._has_typed = b"#?\n" * self._has_typed, True
        return question + self._probe

    def _may_be_a_shell(self, waited: float) -> bool:
        if self._shell_is_due or waited < _PATIENCE:
            return True
        relays = [c for c in map(read_command, self._running()) if c.name in RELAYS]
        return any(map(opens_shell, relays)) or (bool(relays) and waited < _RELAY_PATIENCE)
