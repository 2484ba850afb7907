"""A reader's terminal: the host's shell, and the shells that are opened from it."""

import os
import signal
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from .. import processes
from ..interrupts import Interrupts
from ..transcript import Transcript
from ..workspace import Workspace
from . import following, frames
from .following import Prober
from .prepare import Prepared
from .process import HostProcess
from .state import Ending, Origin, Shell, ShellFailure

if TYPE_CHECKING:
    from ..modes import Mode

_POLL = 0.05
_QUERY_SECONDS = 120
_READS_TO_EMPTY_A_PIPE = 3
_AFTER_A_KILL = 2.0
_ASKED = "a program read from the keyboard: give it a flag such as `-y`, or `</dev/null`"
# A reader's new shell is interactive, so it reads .bashrc.
_READ_BASHRC = "[[ ! -r ~/.bashrc ]] || . <(doc_as_interactive ~/.bashrc) </dev/null; doc_watch\n"
# The trap runs in a subshell with a process group of its own, since it may `exit`, or `kill 0`.
_RUN_EXIT_TRAP = (
    "${doc_python_ends-}; set +e -m; trap : TERM; doc_tidying=; "
    '( eval "${doc_exits[3 * $$ + 1]-}" ); '
    "set +m; unset doc_tidying 'doc_exits[3 * $$ + 1]'"
)


class Stopped(Exception):
    """A statement did not run to its end."""


class TimedOut(Stopped):
    """The step's time ran out."""


class Interrupted(Stopped):
    """A signal came."""


class Session:
    """Runs statements where the reader is: in the last of `shells`."""

    def __init__(
        self,
        mode: "Mode",
        workspace: Workspace,
        transcript: Transcript,
        interrupts: Interrupts,
        grace: float,
    ) -> None:
        self.transcript = transcript
        self.listener: Callable[[bytes], None] | None = None  # hears output before it is masked
        self.clearing_up = False
        self.mismatches: list[bytes] = []  # as the Python interpreter has reported them
        # A job's `$(...)` may fail at any time, so this is kept apart from any statement's ending.
        self.dropped: tuple[Shell, ShellFailure] | None = None
        self._mode, self._workspace = mode, workspace
        self._interrupts, self._grace = interrupts, grace
        self._key = os.urandom(8).hex()
        self._probe = following.probe(self._key).encode()
        self._family = processes.Family(workspace.run_id, since=processes.tick())
        self._answer = bytearray()
        self._prober: tuple[Shell, Prober] | None = None
        self._start()

    @property
    def shell(self) -> Shell:
        return self.shells[-1]

    @property
    def signal(self) -> str | None:
        """The signal that the running step must stop for. A cleanup step needs a second one."""
        interrupts = self._interrupts
        return None if self.clearing_up and not interrupts.is_urgent else interrupts.first

    def grace(self) -> float:
        return self._interrupts.shorten(self._grace)

    def run(
        self,
        prepared: Prepared,
        deadline: float,
        origin: Origin | None = None,
        last_status: int = 0,
    ) -> Ending:
        """Returns when the reader has a prompt again, in whichever shell."""
        shell = self._ready_shell(deadline)
        self.host.note_first_statement()
        leaves = prepared.leaves and shell.level > 0
        code = self._mode.adapt(prepared.code, shell.level > 0)
        if leaves and shell.has_exit_trap and not self.clearing_up:
            code = f"${{doc_python_ends-}}; {code}"
        if code is not prepared.code or leaves != prepared.leaves:
            prepared = prepared._replace(code=code, leaves=leaves)
        self._send(shell.statement(prepared, 0 if leaves else last_status, origin), shell)
        for reason in prepared.unchecked:
            self._mode.unchecked.add(reason)
        prober = Prober(self._key, prepared) if shell.has_feeder else None
        self._prober = (shell, prober) if prober else None
        self._await(shell, deadline)
        if shell not in self.shells:
            if not leaves:
                raise Stopped(self._why_it_ended(shell))
            shell = self.shell
        if shell.is_busy:
            self._enter(deadline)
            return Ending(entered=True)
        if prober and prober.may_have_answered:
            self._pump(lambda: not prober.open_questions, time.monotonic() + _AFTER_A_KILL)
            if prober.was_ever_read and not shell.ending.failure:
                self._mode.unchecked.add(_ASKED)
        self._prober = None
        return shell.ending

    def run_exit_trap(self, deadline: float) -> Ending:
        """Run the page's EXIT trap while its failure can still count."""
        self.shell.has_exit_trap = False
        return self.run(Prepared(_RUN_EXIT_TRAP), deadline)

    def ask(self, code: str) -> str:
        """The output of a query of the runner's own, which is no part of the transcript."""
        self._answer.clear()
        query = f"{{ ( set +fu; {code}\n) | doc_answer || :; }} 2>/dev/null"
        self.run(Prepared(query), time.monotonic() + _QUERY_SECONDS)
        return os.fsdecode(bytes(self._answer))

    def pause(self, seconds: float) -> None:
        """Wait, and take in what servers write meanwhile."""
        self._pump(lambda: bool(self.signal), time.monotonic() + seconds)
        if self.signal:
            raise Interrupted(f"stopped by {self.signal}")

    def fetch_log(self) -> None:
        """Bring in what an inner shell's servers have written."""
        if self.shell.is_remote and self.shell.has_servers and not self.shell.is_busy:
            self.run(Prepared("doc_send_log"), time.monotonic() + _QUERY_SECONDS)

    def leave(self, shell: Shell) -> None:
        """Close the shells that were opened from this one, and stop their jobs."""
        dropped = self.dropped
        while (inner := self.shell) is not shell and inner.level:
            self._exit(inner)
            if inner in self.shells:
                self._abort(self.shells[inner.level - 1])
        if self.dropped and self.dropped[0] not in self.shells:
            self.dropped = dropped  # a job that was stopped here has not failed

    def _exit(self, shell: Shell) -> None:
        """Have a remote shell stop its own jobs, and end."""
        grace, code = round(self.grace()), "exit 0"
        if shell.jobs:
            code = f"doc_signal TERM {grace}; doc_signal KILL 0; doc_send_log; {code}"
        if shell.pid and not shell.is_busy:
            self._send(shell.statement(Prepared(code, leaves=True)), shell)
            self._pump(self._has_left(shell), time.monotonic() + grace + _AFTER_A_KILL)

    def close(self) -> list[str]:
        """Stop all that the run started. Returns what could not be stopped."""
        self.leave(self.shells[0])
        if self.shell.is_remote:
            self._exit(self.shell)
        # Containers go first: with podman, what watches over one is a process of ours.
        self._workspace.remove_containers(self.grace())
        left = self.host.stop(self.grace, self._take_in)
        self._drain()
        self.transcript.flush()
        self.host.pipes.close()
        reasons = self._workspace.remove_containers(0)  # one may have been starting
        return reasons + [f"could not stop process {process.pid}" for process in left]

    def _start(self) -> None:
        mode, workspace = self._mode, self._workspace
        env = mode.env | {processes.RUN_VARIABLE: workspace.run_id}
        self.host = HostProcess(
            mode.command, env, workspace.work, self._family, self._key, mode.is_contained
        )
        self.shells = [self.host.shell]
        self._prober = None
        self._handshake = b""  # the last frame from a shell that is being entered
        self._reads_log = False
        setup = self.host.setup + processes.marking(workspace.run_id) + mode.setup
        if mode.is_contained:
            setup += _READ_BASHRC
        self._send(self.shell.greeting(setup), self.shell)

    def _ready_shell(self, deadline: float) -> Shell:
        """The current shell, at its prompt. If a step has ended it, cleanup gets a new one."""
        if self.shell.is_busy or self.host.pipes.is_silent:
            if self.host.has_ended:
                self.host.pipes.close()
                self._start()
            self._await(self.shell, deadline)
        return self.shell

    def _enter(self, deadline: float) -> None:
        """Make the shell that has just answered the reader's."""
        outer, shell = self.shell, Shell(len(self.shells), self._key)
        self.shells.append(shell)
        listener, self.listener = self.listener, None
        try:
            self._send(following.become_bash(self._key).encode(), shell)
            self._await(shell, deadline, frames.READY)
            if shell in self.shells:
                self._send(shell.greeting(_READ_BASHRC + self._mode.setup), shell)
                self._await(shell, deadline)
        finally:
            self.listener, self._handshake = listener, b""
        if shell not in self.shells:
            status = outer.ending.status
            raise Stopped(f"cannot follow into the shell that this opened: exit status {status}")

    def _await(self, shell: Shell, deadline: float, handshake: bytes = frames.ENTERED) -> None:
        """Until the statement ends, ends its own shell, or a new shell sends that frame."""
        has_ended = False
        while shell.is_busy and shell in self.shells and self._handshake != handshake:
            if has_ended:
                del self.shells[1:]
                self.shell.is_busy = True
                reason = "the step ended the shell" if self.shell.pid else "bash did not start"
                raise Stopped(reason)
            if self.signal or self.transcript.error or (left := deadline - time.monotonic()) <= 0:
                self._give_up(shell)
            if has_ended := not self._take_in(min(left, _POLL)) and self.host.has_ended:
                self._drain()

    def _give_up(self, shell: Shell) -> None:
        self._abort(shell)
        if self.signal:
            raise Interrupted(f"stopped by {self.signal}")
        if error := self.transcript.error:
            self.transcript.error = None  # cleanup can do without the log
            raise Stopped(error)
        raise TimedOut

    def _why_it_ended(self, shell: Shell) -> str:
        if self._handshake:  # the outer statement has gone on to open another
            self._abort(self.shell)
        return f"the shell that the page opened has ended: exit status {self.shell.ending.status}"

    def _has_left(self, shell: Shell) -> Callable[[], bool]:
        return lambda: shell not in self.shells or self.host.has_ended

    def _abort(self, shell: Shell) -> None:
        """End a shell's statement. If it will not end, end the shell."""
        has_left, was_busy = self._has_left(shell), shell.is_busy
        for number in (signal.SIGTERM, signal.SIGKILL):
            if not shell.pid or not shell.is_busy or has_left():
                break
            if not shell.is_remote:
                self.host.interrupt(number)
            elif shell.has_feeder:
                self._send(following.signal_message(number.name[3:]), shell)
            patience = self.grace() if number is signal.SIGTERM else _AFTER_A_KILL
            self._pump(lambda: not shell.is_busy or has_left(), time.monotonic() + patience)
        self._handshake = b""
        if was_busy and not shell.is_busy and not has_left():
            # A signal that came just too late would stop the next statement, so send an empty one.
            ending = shell.ending
            self._send(shell.statement(Prepared(":")), shell)
            self._pump(lambda: not shell.is_busy or has_left(), time.monotonic() + _AFTER_A_KILL)
            shell.ending = ending
        if shell.is_busy and shell in self.shells:
            if shell.level:
                self._abort(self.shells[shell.level - 1])
            else:
                self.host.kill()
                del self.shells[1:]

    def _pump(self, done: Callable[[], bool], deadline: float) -> None:
        while not done() and (left := deadline - time.monotonic()) > 0:
            self._take_in(min(left, _POLL))

    def _drain(self) -> None:
        for _ in range(_READS_TO_EMPTY_A_PIPE):
            if not self._take_in(0):
                break

    def _send(self, data: bytes, shell: Shell) -> None:
        if data:
            self.host.pipes.send(following.forwarded(data, shell.level))

    def _take_in(self, seconds: float) -> bool:
        """Handle what arrives within the time. False if the shell itself has said nothing."""
        if self._prober:
            self._send(self._prober[1].due(), self._prober[0])
        has_spoken = False
        for kind, content in self.host.pipes.receive(seconds):
            has_spoken = has_spoken or kind != frames.LOG
            if kind == frames.LOG or (kind == frames.OUTPUT and self._reads_log):
                self.transcript.servers.write(content)
            elif kind == frames.OUTPUT:
                self._hear(content)
            elif kind == frames.DONE:
                self._finish(*content.decode().split(","))
            else:
                self._receive(kind, content)
        self.transcript.show_life()
        return has_spoken

    def _receive(self, kind: bytes, content: bytes) -> None:
        """Take in a frame about a failure, or from the feeder."""
        text = content.decode(errors="replace")
        match kind:
            case frames.FAILED | frames.NOTE:
                self.shell.note_failure(ShellFailure.parse(text), kind == frames.FAILED)
            case frames.DROPPED:
                level, _, frame = text.partition(",")
                shell = next((each for each in self.shells if str(each.level) == level), self.shell)
                failure = shell.at_its_cause(ShellFailure.parse(frame))
                self.dropped = self.dropped or (shell, failure)
            case frames.UNCHECKED:
                unchecked, report = self._mode.unchecked, ShellFailure.parse(text)
                if located := self.shell.locate(report):
                    unchecked.entries.append((located[0].source, located[0].line, report.reason))
                else:
                    unchecked.add(report.reason)
            case frames.READ if self._prober:
                self._prober[1].note_answer(was_read=bool(content))
            case frames.PROCESS if self._prober:
                self._prober[1].note_process(text)
            case _:
                self._receive_other(kind, content)

    def _receive_other(self, kind: bytes, content: bytes) -> None:
        secrets = self.transcript.secrets
        match kind:
            case frames.VARIABLE:
                name, _, value = os.fsdecode(content).partition("=")
                pairs = (word.partition("=")[::2] for word in value.split())
                secrets.learn({name: value} if name else dict(pairs))
            case frames.DIGEST:
                secrets.learn_digest(os.fsdecode(content))
            case frames.MISMATCH:
                self.mismatches.append(content)
            case frames.ANSWER:
                self._answer += content[1:] + (b"" if content.startswith(b"+") else b"\n")
            case frames.SERVERS:
                self._reads_log = bool(content)
            case frames.READY:
                self._handshake = kind
            case frames.ENTERED if self._prober and not self._handshake:
                self._handshake, self._prober = kind, None

    def _hear(self, output: bytes) -> None:
        if not (self._handshake and self._key.encode() in output):  # a prompt's echo
            if self._prober:
                output = output.replace(self._probe + b"\n", b"")
            self.transcript.step.write(output)
            if self.listener:
                self.listener(output)

    def _finish(self, its_level: str, *fields: str) -> None:
        if (level := int(its_level)) >= len(self.shells):
            return
        shell = self.shells[level]
        if self.shells[-1] is not shell and (failure := self.shell.ending.failure):
            shell.ending.failure = shell.ending.failure or failure._replace(line="")
        del self.shells[level + 1 :]
        shell.finish(*fields)
        if shell.has_feeder:
            if self._prober and self._prober[0] is shell:
                self._send(self._prober[1].last_question(), shell)
            else:
                self._prober = None
            self._send(following.QUIT, shell)
            shell.has_feeder = False
