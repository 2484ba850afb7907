"""Find out whether a statement has opened a shell, by typing at it.

A statement that might open one reads its input, its "keyboard", from `doc_feed` (runner.sh). That
lists the statement's processes. A program that plainly waits for an answer gets the end of the
input. Anything that may be a shell gets the probe, a harmless line, and a shell that answers it is
sent the next steps the same way. Each message to `doc_feed` is a comment to bash, so a step that is
meant for one shell cannot run in another.
"""

import time

from ...syntax.commands import Command, read_command
from ...syntax.docker import ENGINES
from ...syntax.entry import RELAYS, opens_shell
from .prepare import Prepared

_LOOK, _WARY_LOOK, _RARE_LOOK = 0.2, 2.0, 5.0  # seconds between looks
# How long a program may read without an answer. A relay may have a shell yet to start.
_PATIENCE, _RELAY_PATIENCE = 0.3, 8.0
_PROBE_BYTES = 64  # shells that read in blocks never get half a line
_READ_AHEAD = {*RELAYS, "mpirun", "mpiexec", "ffmpeg"}  # they read input that nobody asked for

QUIT, _END_OF_INPUT, _WAS_IT_READ, _LIST = b"#q\n", b"#e\n", b"#?\n", b"#l\n"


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
    """Decides what the feeder is to do while one statement runs."""

    def __init__(self, key: str, prepared: Prepared) -> None:
        line = probe(key).replace("\\", "\\\\").replace("%", "%%")
        self._probe = f"#p{line}\\n\n".encode()
        self._shell_is_due = self._may_probe = bool(prepared.enters)
        # podman can lose the output of a container that ends just as input arrives.
        is_wary = not prepared.enters and any(engine in prepared.code for engine in ENGINES)
        self._interval = _WARY_LOOK if is_wary else _LOOK
        self._started = time.monotonic()
        self._next_look = self._started + (0 if prepared.enters else self._interval)
        self._relays: list[Command] = []  # those of the latest list
        self._reads_ahead = not _READ_AHEAD.isdisjoint(prepared.code.split())
        self._read_since: float | None = None
        self._has_probed = self._was_read = self._is_asked = self._has_ended = False
        self._is_closed = not prepared.may_open_shell
        self.was_ever_read, self.open_questions = False, 0

    @property
    def may_have_answered(self) -> bool:
        """Whether a program that has read the probe would take it for a reader's answer."""
        return self._has_probed and not self._shell_is_due and not self._reads_ahead

    def note_answer(self, was_read: bool) -> None:
        """Take in whether the probe has been read."""
        self.open_questions -= 1
        self._was_read |= was_read
        self.was_ever_read |= was_read

    def note_process(self, frame: str) -> None:
        """Take in a line of `doc_list_readers`. An empty one ends the list."""
        state, *words = frame.split("\x1f")
        command = read_command([word.lstrip("-") for word in words[:1]] + words[1:])
        self._reads_ahead |= command.name in _READ_AHEAD
        if command.name in RELAYS:
            self._relays.append(command)
        if state == "r" and command.name not in RELAYS and not opens_shell(command):
            self._is_asked = True
        elif state in {"r", "w"}:
            self._may_probe = True
        elif not state and (self._is_asked or (self._may_probe and not self._has_probed)):
            self._next_look = 0

    def due(self) -> bytes:
        """What to send now, if anything."""
        now = time.monotonic()
        if now < self._next_look or self._has_ended:
            return b""
        self._next_look = now + max(self._interval, min((now - self._started) / 20, _RARE_LOOK))
        if self._is_closed:
            return b"#\n"  # lets `doc_feed` notice that its shell has ended
        self._read_since = (self._read_since or now) if self._was_read else None
        if self._is_asked or (
            self._read_since and not self._may_be_a_shell(now - self._read_since)
        ):
            self._is_closed = True
            return _END_OF_INPUT
        self._was_read, self._relays = False, []
        message = b"" if self._shell_is_due else _LIST
        if self._may_probe:
            message = self._question() + message + self._probe
            self._has_probed = True
        return message

    def last_question(self) -> bytes:
        """What to send when the statement has ended."""
        self._has_ended = True
        return self._question() if self.may_have_answered else b""

    def _question(self) -> bytes:
        self.open_questions += 1
        return _WAS_IT_READ

    def _may_be_a_shell(self, waited: float) -> bool:
        if self._shell_is_due or waited < _PATIENCE:
            return True
        relays = self._relays
        return any(map(opens_shell, relays)) or (bool(relays) and waited < _RELAY_PATIENCE)
