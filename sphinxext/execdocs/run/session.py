"""A reader's terminal: the host's shell and, for a time, a container's."""

import os
import select
import signal
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from . import containers, frames, processes
from .host import HostShell
from .interrupts import Interrupts
from .isolation import name_suffix
from .shell import ContainerShell, Result, Shell
from .shimming import install_shim
from .transcript import Transcript
from .workspace import Workspace, private_folder

DEFAULT_GRACE = 10.0
_POLL = 0.05
_QUERY_SECONDS = 120
_READS_TO_EMPTY_A_PIPE = 2
# A reader's shell is interactive, so it reads what the image put in .bashrc.
_READ_BASHRC = "if [[ -r ~/.bashrc ]]; then PS1='$ '; . ~/.bashrc </dev/null; fi"


class Stopped(Exception):
    """A command did not run to its end."""


class TimedOut(Stopped):
    pass


class Interrupted(Stopped):
    pass


@dataclass(frozen=True)
class Setting:
    """How the host's shell starts."""

    env: dict[str, str]
    command: Sequence[str] = ("bash", "--noprofile", "--norc")
    live: bool = True
    render_nodes: Sequence[str] = ()
    grace: float = DEFAULT_GRACE
    adapt: Callable[[str, bool], str] = field(default=lambda code, in_container: code)


class Session:
    def __init__(
        self, setting: Setting, workspace: Workspace, transcript: Transcript, interrupts: Interrupts
    ) -> None:
        self.setting, self.workspace, self.transcript = setting, workspace, transcript
        self.listener: Callable[[bytes], None] | None = None  # hears output before it is masked
        self.entries = 0  # how often a command has tried to open a container's shell
        self._interrupts = interrupts
        self._key = os.urandom(8).hex()
        self._answer = bytearray()
        self._family = processes.Family(workspace.run_id, since=processes.tick())
        self._env = setting.env | {processes.RUN_VARIABLE: workspace.run_id}
        self._setup = processes.marking(workspace.run_id) + install_shim(
            private_folder() if setting.live else workspace.control,  # all that a sandbox sees
            self._env,
            key=self._key,
            run=workspace.run_id,
            control=str(workspace.control),
            live=setting.live,
            render_nodes=list(setting.render_nodes),
        )
        self.host = self._start_host()
        self._inner: ContainerShell | None = None

    @property
    def in_container(self) -> bool:
        return self._inner is not None

    @property
    def shell(self) -> Shell:
        return self._inner or self.host

    def run(self, code: str, deadline: float, last_status: int = 0, leaves: bool = False) -> Result:
        """Run one command where the reader is. `leaves` says that it may end a container."""
        shell = self._ready_shell(deadline)
        shell.start(self.setting.adapt(code, self.in_container), last_status)
        result = self._await(shell, deadline)
        if shell is self.host and self.in_container:
            return self._enter(deadline)
        if shell.result is None and not leaves:
            raise Stopped(f"the container's shell ended: exit status {result.status}")
        return result

    def ask(self, code: str) -> str:
        """The output of a query of the runner's own, which is no part of the transcript."""
        deadline = time.monotonic() + _QUERY_SECONDS
        shell = self._ready_shell(deadline)
        self._answer.clear()
        shell.query(self.setting.adapt(code, self.in_container))
        self._await(shell, deadline)
        if shell.result is None:
            raise Stopped("the container's shell ended")
        return os.fsdecode(bytes(self._answer))

    def pause(self, seconds: float) -> None:
        """Wait, and take in what servers write meanwhile."""
        self._pump(lambda: bool(self._interrupts.pending), time.monotonic() + seconds)
        if self._interrupts.pending:
            raise Interrupted(f"stopped by {self._interrupts.pending}")

    def leave_container(self) -> None:
        if (shell := self._inner) is None:
            return
        if shell.jobs and shell.container:
            arguments = (shell.pid, "TERM", 0, round(self.setting.grace))
            containers.signal_inside(*shell.container, *arguments)
        elif shell.jobs:
            processes.stop(lambda: self.host.started_by(shell), self.setting.grace, self._doze)
        shell.hang_up()
        self._pump(lambda: self._is_idle(self.host), time.monotonic() + self.setting.grace)
        self._drop_container()
        if not self._is_idle(self.host):
            self._abort(self.host)

    def close(self) -> list[str]:
        """Stop all that the run started. Returns what could not be stopped."""
        self.leave_container()
        control, run_id, grace = self.workspace.control, self.workspace.run_id, self.setting.grace
        # Containers go first: with podman, what watches over one is a process of ours.
        containers.remove_containers(control, run_id, grace)
        left = self.host.stop(grace, self._doze)
        if not self.host.is_silent:
            self._drain()
        self.transcript.flush()
        self.host.close()
        problems = containers.remove_containers(control, run_id, 0)  # one may have been starting
        return problems + [f"could not stop process {process.pid}" for process in left]

    def _start_host(self) -> HostShell:
        host = HostShell(
            self.setting.command, self._env, self.workspace.work, self._key, self._family
        )
        host.greet(self._setup)
        return host

    def _ready_shell(self, deadline: float) -> Shell:
        """Cleanup steps get a new shell if a step ended the first."""
        if self.host.has_ended and not self.in_container:
            self.host.close()
            self.host = self._start_host()
        if not self.shell.pid:
            self._await(self.shell, deadline)
        return self.shell

    def _enter(self, deadline: float) -> Result:
        shell = self.shell
        self.entries += 1
        for greet in (shell.become_bash, lambda: shell.greet(_READ_BASHRC)):
            greet()
            result = self._await(shell, deadline)
            if shell.result is None:
                raise Stopped(f"the container gave no bash prompt: exit status {result.status}")
        return Result((0,))

    def _await(self, shell: Shell, deadline: float) -> Result:
        """The command's result; or, if it ended a container's shell, that of the host's command."""

        def is_over() -> bool:
            return self._is_idle(shell) or self.shell is not shell

        self._pump(
            lambda: is_over() or bool(self._interrupts.pending or self.transcript.error), deadline
        )
        if not is_over():
            self._abort(shell)
            if self._interrupts.pending:
                raise Interrupted(f"stopped by {self._interrupts.pending}")
            if error := self.transcript.error:
                self.transcript.error = None  # cleanup can do without the log
                raise Stopped(error)
            raise TimedOut
        if shell.result is None and self.shell is shell:
            self._drain()
            self._drop_container()
            if self.host.result is None:
                raise Stopped("the step ended the shell" if shell.pid else "bash did not start")
        return shell.result or self.host.result or Result((0,))

    def _is_idle(self, shell: Shell) -> bool:
        return bool(shell.result or self.host.result) or self.host.has_ended

    def _abort(self, shell: Shell) -> None:
        """End the running command, and keep the shell for cleanup steps if it will be kept."""
        for number, patience in ((signal.SIGTERM, self.setting.grace), (signal.SIGKILL, 2)):
            if not shell.pid:
                break
            if isinstance(shell, ContainerShell) and shell.container:
                arguments = (shell.pid, number.name.removeprefix("SIG"), shell.started, 0)
                containers.signal_inside(*shell.container, *arguments, *shell.jobs)
            else:
                self.host.interrupt(shell, number)
            self._pump(lambda: self._is_idle(shell), time.monotonic() + patience)
            if self._is_idle(shell):
                break
        if shell.result is None or self.shell is not shell:
            self._drop_container()
            if shell is self.host and shell.result is None:
                self.host.kill()
            elif not self._is_idle(self.host):
                self._abort(self.host)

    def _pump(self, done: Callable[[], bool], deadline: float) -> None:
        while not done() and (left := deadline - time.monotonic()) > 0:
            self._doze(min(left, _POLL))
            self.transcript.show_life()

    def _drain(self) -> None:
        for _ in range(_READS_TO_EMPTY_A_PIPE):
            self._doze(0)

    def _doze(self, seconds: float) -> None:
        """Take in what has arrived, or the first that arrives within the time."""
        shells = {shell.output: shell for shell in (self.host, self.shell) if not shell.is_silent}
        if self.host.is_silent:  # nothing would wake the poll
            time.sleep(min(seconds, _POLL if self.host.has_ended else 0.0001))
            seconds = 0
        shell, ready = self.shell, select.poll()
        for output in shells:
            ready.register(output, select.POLLIN)
        if shell.unsent:
            ready.register(shell.commands, select.POLLOUT)
        for source, _ in ready.poll(1000 * seconds):
            if source not in shells:
                shell.write()
                continue
            for kind, content in shells[source].read():
                self._receive(kind, content)

    def _drop_container(self) -> None:
        if self._inner:
            self._inner.close()
            self._inner = None

    def _receive(self, kind: bytes, content: bytes) -> None:
        if kind == frames.ENTERING:
            self._inner = self._inner or ContainerShell(content, self._key)
        elif kind == frames.ANSWER:
            self._answer += content
        elif kind == frames.SERVER:
            self.transcript.servers.write(content)
        else:
            self.transcript.step.write(content)
            if self.listener:
                self.listener(content.replace(name_suffix(self.workspace.run_id).encode(), b""))
