"""The bash that a scenario starts in, and the tree of processes below it."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from .. import processes
from ..processes import Family, Process
from .pipes import Pipes
from .state import Shell


class HostProcess:
    """The bash process. `shell` holds the state that it reports, and `pipes` leads to it."""

    def __init__(
        self,
        command: Sequence[str],
        env: dict[str, str],
        folder: Path,
        family: Family,
        key: str,
        is_contained: bool = False,
    ) -> None:
        self.shell, self.pipes, self._family = Shell(0, key, is_contained), Pipes(key), family
        its_input, its_output, its_log = self.pipes.far_ends
        self._newest = 0
        self.setup = "" if is_contained else f"exec 254>&{its_log} {its_log}>&-\n"
        try:
            self._process = subprocess.Popen(
                command,
                stdin=its_input,
                stdout=its_output,
                stderr=its_output,
                pass_fds=[its_log],
                cwd=folder,
                env=env,
                start_new_session=True,
            )
        finally:
            for end in self.pipes.far_ends:
                os.close(end)

    @property
    def has_ended(self) -> bool:
        if self._process.returncode is None and self._process.poll() is not None:
            # Note its session's members now, while its id cannot yet mean another's.
            self._family.members(self._process.pid)
        return self._process.returncode is not None

    def note_first_statement(self) -> None:
        """If the host starts no process after this, `stop` has nothing to look for."""
        self._newest = self._newest or processes.newest()

    def members(self) -> list[Process]:
        return self._family.members(None if self.has_ended else self._process.pid)

    def has_daemon(self, since: int) -> bool:
        """Whether something started at or after the tick has left the shell's session."""
        members = self.members()
        if (shell := self._find(members)) is None:
            return False
        own = {shell.session, self._process.pid}
        return any(process.started >= since and process.session not in own for process in members)

    def interrupt(self, number: int) -> None:
        """Signal what the current statement started, and have the shell abandon it."""
        if shell := self._find(self.members()):
            processes.send([shell], signal.SIGURG)
            # Listed anew, since the shell may have started one just before the signal.
            members, since = self.members(), self.shell.started
            children = [
                process
                for process in members
                if process.parent == shell.pid and process.started >= since
                if process.own_pid not in self.shell.jobs
            ]
            processes.send(processes.with_descendants(children, members), number)

    def kill(self) -> None:
        self.members()
        self._process.kill()
        self._process.wait()

    def stop(self, grace: Callable[[], float], pause: Callable[[float], object]) -> list[Process]:
        """Stop the jobs, then the shell, then what is left. Returns what would not stop.

        The jobs go first, since a sandbox that ends kills what is in it at once.
        """

        def started_by_the_shell() -> list[Process]:
            members = self.members()
            parents = {process.pid: process.parent for process in members}
            shell = self._find(members)
            pid = shell.pid if shell else 0
            while pid in parents:
                pid = parents.pop(pid)
            return [process for process in members if process.pid in parents]

        if self.shell.jobs and not self.shell.is_remote:
            processes.stop(started_by_the_shell, grace(), pause)
        was_running = not self.has_ended
        self.pipes.hang_up()
        hung_up = time.monotonic()  # the page's own EXIT trap may take a while
        while self._process.poll() is None and time.monotonic() < hung_up + max(grace(), 0.2):
            pause(0.01)
        if self._process.poll() is None:
            self.kill()
        if was_running and not self._family.has_been_seen and processes.newest() == self._newest:
            return []  # nothing on this host has started since the first statement was sent
        session = self._process.pid if was_running else None
        return processes.stop(lambda: self._family.members(session), grace(), pause)

    def _find(self, members: list[Process]) -> Process | None:
        """The shell's process. One in a container may have the same id there, but is younger."""
        matches = [process for process in members if process.own_pid == self.shell.pid]
        return min(matches, key=lambda process: process.started, default=None)
