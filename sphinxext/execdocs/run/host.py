"""The bash that a scenario starts in, and the tree of processes below it."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from . import processes
from .processes import Family, Process
from .shell import Shell


@cache
def _locate(program: str, path: str | None) -> str:
    return shutil.which(program, path=path) or program


class HostShell(Shell):
    def __init__(
        self, command: Sequence[str], env: dict[str, str], folder: Path, key: str, family: Family
    ) -> None:
        self._family = family
        its_input, commands = os.pipe()
        output, its_output = os.pipe()
        super().__init__(commands, output, key)
        try:
            self._process = subprocess.Popen(
                command,
                executable=_locate(command[0], env.get("PATH")),
                stdin=its_input,
                stdout=its_output,
                stderr=its_output,
                cwd=folder,
                env=env,
                start_new_session=True,
            )
        finally:
            os.close(its_input)
            os.close(its_output)

    @property
    def has_ended(self) -> bool:
        if self._process.returncode is None and self._process.poll() is not None:
            # Note its session's members now, while its id cannot yet mean another's.
            self._family.members(self._process.pid)
        return self._process.returncode is not None

    def members(self) -> list[Process]:
        return self._family.members(None if self.has_ended else self._process.pid)

    def started_by(self, shell: Shell, since: int = 0) -> list[Process]:
        """What this shell, or one below it, has started: all of it, or for its current command."""
        members = self.members()
        parent = self._find(shell, members)
        children = [
            process
            for process in members
            if parent and process.parent == parent.pid and process.started >= since
            if not since or process.own_pid not in shell.jobs
        ]
        return processes.with_descendants(children, members)

    def has_daemon(self, since: int) -> bool:
        """Whether something started at or after the tick has left the shell's session."""
        members = self.members()
        if (shell := self._find(self, members)) is None:
            return False
        own = {shell.session, self._process.pid}
        return any(process.started >= since and process.session not in own for process in members)

    def interrupt(self, shell: Shell, number: int) -> None:
        """Signal what the shell's current command started, and have it abandon that command."""
        victims = self.started_by(shell, shell.started)
        processes.send(filter(None, [self._find(shell, self.members())]), signal.SIGURG)
        processes.send(victims, number)

    def kill(self) -> None:
        self.members()
        self._process.kill()
        self._process.wait()

    def stop(self, grace: float, pause: Callable[[float], object]) -> list[Process]:
        """End the tree from its leaves: a sandbox that ends gives no grace to what is in it."""

        def work() -> list[Process]:
            members = self.members()
            parents = {process.pid: process.parent for process in members}
            shell = self._find(self, members)
            pid = shell.pid if shell else 0
            while pid in parents:
                pid = parents.pop(pid)
            return [process for process in members if process.pid in parents]

        if self.jobs:
            processes.stop(work, grace, pause)
        was_running = not self.has_ended
        self.hang_up()
        deadline = time.monotonic() + grace  # for the page's own EXIT trap
        while self._process.poll() is None and time.monotonic() < deadline:
            pause(0.01)
        if self._process.poll() is None:
            self.kill()
        if (
            was_running
            and not self._family.has_been_seen
            and processes.newest() == self._process.pid
        ):
            return []  # nothing on this host has started since the shell did
        session = self._process.pid if was_running else None
        return processes.stop(lambda: self._family.members(session), grace, pause)

    @staticmethod
    def _find(shell: Shell, members: list[Process]) -> Process | None:
        matches = [process for process in members if process.own_pid == shell.pid]
        return max(matches, key=lambda process: process.started, default=None)
