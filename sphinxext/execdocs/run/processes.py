"""Find and signal the processes of one run, and no others.

A process belongs to a run if it carries the run's id, shares its shell's session, or descends from
one that does. The id is carried twice: in the environment, and as the limit on file locks, which
Linux no longer enforces. That limit survives `setsid`, `env -i` and a changed process title.
"""

import os
import resource
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

RUN_VARIABLE = "EXECDOCS_RUN"
_RLIMIT_LOCKS = 10
_CLOCK = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)
_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
# When each process started, by id and inode, so that old ones are not read again.
# A process that reuses an id has another inode.
_start_ticks: dict[tuple[str, int], int] = {}


class Process(NamedTuple):
    """A process as /proc shows it."""

    pid: int
    parent: int
    session: int
    started: int  # clock ticks since boot

    @property
    def own_pid(self) -> int:
        """Its id inside its own sandbox or container."""
        _, found, rest = _read(f"{self.pid}/status").partition(b"NSpid:")
        return int(rest.partition(b"\n")[0].split()[-1]) if found else self.pid

    @property
    def words(self) -> list[str]:
        return os.fsdecode(_read(f"{self.pid}/cmdline")).split("\0")[:-1]


def marking(run_id: str) -> str:
    """Shell code that marks the shell and all that it starts."""
    return f"ulimit -Sx {int(run_id, 16)} 2>/dev/null\n"


def unmark() -> None:
    """Take this process and its future children out of the run, once they leave its session."""
    os.environ.pop(RUN_VARIABLE, None)
    with suppress(OSError, ValueError):
        resource.setrlimit(_RLIMIT_LOCKS, (resource.getrlimit(_RLIMIT_LOCKS)[1],) * 2)


def tick() -> int:
    """Now, on the clock by which /proc dates processes."""
    return int(time.clock_gettime(_CLOCK) * _TICKS_A_SECOND)


def newest() -> int:
    """The id of the process that started last on this host."""
    return int((_read("loadavg").split() or [b"0"])[-1])


def running(since: int = 0) -> list[Process]:
    """Every process that started at or after the tick."""
    try:
        with os.scandir("/proc") as entries:
            names = {(entry.name, entry.inode()) for entry in entries if entry.name.isdigit()}
    except OSError:
        return []
    for name in {*_start_ticks.copy()} - names:
        _start_ticks.pop(name, None)
    processes = []
    for name in [name for name in names if _start_ticks.get(name, since) >= since]:
        if fields := _read(f"{name[0]}/stat").rpartition(b") ")[2].split():
            started = _start_ticks[name] = int(fields[19])
            # A zombie with threads left is still at work.
            if started >= since and (fields[0] != b"Z" or fields[17] != b"1"):
                processes.append(Process(int(name[0]), int(fields[1]), int(fields[3]), started))
    return processes


class Family:
    """The processes of one run. One that has been seen stays known when its parents are gone."""

    def __init__(self, run_id: str, since: int = 0) -> None:
        self._variable = f"{RUN_VARIABLE}={run_id}".encode()
        self._limit = str(int(run_id, 16)).encode()
        self._since = since
        self._seen: set[tuple[int, int]] = set()

    @property
    def has_been_seen(self) -> bool:
        return bool(self._seen)

    def members(self, session: int | None = None) -> list[Process]:
        candidates = running(self._since)
        roots = [
            process
            for process in candidates
            if process.session == session
            or (process.pid, process.started) in self._seen
            or self._limit in _read(f"{process.pid}/limits").split()
            or self._variable in _read(f"{process.pid}/environ").split(b"\0")
        ]
        found = with_descendants(roots, candidates)
        self._seen.update((process.pid, process.started) for process in found)
        return found


def with_descendants(roots: Iterable[Process], among: list[Process]) -> list[Process]:
    children = defaultdict(list)
    for process in among:
        children[process.parent].append(process)
    found = list(roots)
    for process in found:
        found.extend(children.pop(process.pid, ()))
    return list(dict.fromkeys(found))


def send(processes: Iterable[Process], number: int) -> None:
    for process in processes:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(process.pid, number)


def stop(
    find: Callable[[], list[Process]], grace: float, pause: Callable[[float], object] = time.sleep
) -> list[Process]:
    """Ask, wait, then kill. Returns those that could not be stopped."""
    left = unasked = find()
    asked: set[int] = set()
    began, delay = time.monotonic(), 0.002
    while left and (waited := time.monotonic() - began) < grace + 2:
        send(unasked, signal.SIGTERM)
        send(unasked, signal.SIGCONT)
        asked.update(process.pid for process in unasked)
        if waited >= grace:
            send(left, signal.SIGKILL)
        pause(delay := min(delay * 2, 0.1))
        left = find()
        # A new process may be helping its parent to end, so it is asked only once that has gone.
        pids = {process.pid for process in left}
        unasked = [each for each in left if each.pid not in asked and each.parent not in pids]
    return left


def _read(name: str) -> bytes:
    try:
        with open(f"/proc/{name}", "rb", buffering=0) as file:  # noqa: PTH123 (a hot path)
            return file.readall()
    except OSError:
        return b""
