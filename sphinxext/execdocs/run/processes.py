"""Find and signal the processes of one run, and no others.

A process belongs to a run if it descends from the run's shell, shares its session, or carries the
run's id in its environment. The shell adopts orphans, so `setsid` and `env -i` do not escape.
"""

import ctypes
import os
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

RUN_VARIABLE = "EXECDOCS_RUN"
_PR_SET_CHILD_SUBREAPER = 36
_prctl = getattr(ctypes.CDLL(None), "prctl", None)


class Process(NamedTuple):
    pid: int
    parent: int
    session: int
    started: int  # clock ticks since boot

    @property
    def own_pid(self) -> int:
        """Its id as it sees it: a sandbox numbers its processes anew."""
        _, found, rest = _read(self.pid, "status").partition(b"NSpid:")
        return int(rest.partition(b"\n")[0].split()[-1]) if found else self.pid


def adopt_orphans() -> None:
    if _prctl:
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def tick() -> int:
    clock = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)
    return int(time.clock_gettime(clock) * os.sysconf("SC_CLK_TCK"))


def census() -> set[tuple[str, int]]:
    """Every process, cheaply. The inode tells a reused id from its earlier holder."""
    try:
        with os.scandir("/proc") as entries:
            return {(entry.name, entry.inode()) for entry in entries if entry.name.isdigit()}
    except OSError:
        return set()


def running(apart_from: Collection[tuple[str, int]] = ()) -> list[Process]:
    processes = []
    for name, _ in census().difference(apart_from):
        fields = _read(int(name), "stat").rpartition(b") ")[2].split()
        # A zombie with threads left is still at work.
        if fields and (fields[0] != b"Z" or fields[17] != b"1"):
            processes.append(Process(int(name), int(fields[1]), int(fields[3]), int(fields[19])))
    return processes


class Family:
    """The processes of one run. One that has been seen stays known when its parents are gone."""

    def __init__(self, run_id: str, strangers: Collection[tuple[str, int]] = ()) -> None:
        self._mark = f"{RUN_VARIABLE}={run_id}".encode()
        self._strangers = strangers
        self._seen: set[tuple[int, int]] = set()

    def members(self, session: int | None = None) -> list[Process]:
        candidates = running(apart_from=self._strangers)
        roots = [
            process
            for process in candidates
            if process.session == session
            or (process.pid, process.started) in self._seen
            or self._mark in _read(process.pid, "environ").split(b"\0")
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
    left = find()
    send(left, signal.SIGTERM)
    send(left, signal.SIGCONT)
    asked, delay = time.monotonic(), 0.002
    while left and (waited := time.monotonic() - asked) < grace + 2:
        if waited >= grace:
            send(left, signal.SIGKILL)
        pause(delay := min(delay * 2, 0.1))
        left = find()
    return left


def _read(pid: int, name: str) -> bytes:
    try:
        with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 (a hot path)
            return file.readall()
    except OSError:
        return b""
