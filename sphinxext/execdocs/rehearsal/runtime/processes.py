"""Find and stop processes by a variable that they inherited."""

import os


def marked(name: str, value: str) -> list[int]:
    """The ids of the other processes that have this variable with this value."""
    mark = os.fsencode(f"{name}={value}")
    processes = map(int, filter(str.isdigit, os.listdir("/proc")))
    return [each for each in processes if each != os.getpid() and mark in _environment(each)]


def signal_marked(name: str, value: str, number: int) -> bool:
    """Signal the processes that have this variable, and say whether there were any."""
    processes = marked(name, value)
    for process in processes:
        try:
            os.kill(process, number)
        except ProcessLookupError:
            continue
    return bool(processes)


def _environment(process: int) -> list[bytes]:
    try:
        with open(f"/proc/{process}/environ", "rb") as file:
            return file.read().split(b"\0")
    except OSError:
        return []
