"""Named locks and a waiting line for them, shared by every process and user of a host.

Each is a `flock`, so the kernel frees it when its process dies, however it dies.
"""

import fcntl
import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

_OPEN: set[int] = set()


def state_folder() -> Path:
    """Where the runs on this host meet. Like /tmp, it is open to all users."""
    return _made(os.environ.get("EXECDOCS_STATE", ""))


@cache
def _made(name: str) -> Path:
    # /var/tmp is read-only in some containers.
    default = "/var/tmp/execdocs" if os.access("/var/tmp", os.W_OK) else "/tmp/execdocs"
    folder = Path(name or default).absolute()
    with suppress(FileExistsError):
        folder.mkdir(parents=True)
        folder.chmod(0o1777)
    return folder


def try_lock(name: str) -> int | None:
    """Take the lock unless it is held. The result is for `unlock`."""
    path = state_folder() / f"{name}.lock"
    # The kernel refuses O_CREAT on another user's file in such a folder, so creating stands apart.
    with suppress(FileExistsError):
        _create(path, "")
    return _flock(path, fcntl.LOCK_EX)


def unlock(descriptor: int) -> None:
    _OPEN.discard(descriptor)
    os.close(descriptor)


def is_locked(name: str) -> bool:
    return _is_held(state_folder() / f"{name}.lock")


@contextmanager
def place_in_line(names: Collection[str]) -> Iterator[Callable[[], set[str]]]:
    """Queue for some locks. Yields a function that gives the names which earlier comers want."""
    folder = state_folder()
    ticket = folder / f"{time.monotonic_ns():020}-{os.getpid()}.ticket"
    draft = ticket.with_suffix(".draft")  # an unlocked ticket would be taken for a dead one
    _create(draft, "\n".join(names))
    descriptor = _flock(draft, fcntl.LOCK_EX)
    draft.rename(ticket)

    def wanted_by_earlier() -> set[str]:
        wanted: set[str] = set()
        for other in folder.glob("*.ticket"):
            with suppress(OSError):  # gone meanwhile, or left by another user's dead run
                if not _is_held(other):
                    other.unlink()
                elif other.name < ticket.name:
                    wanted.update(other.read_text(errors="replace").split())
        return wanted

    try:
        yield wanted_by_earlier
    finally:
        ticket.unlink(missing_ok=True)
        if descriptor is not None:
            unlock(descriptor)


def _create(path: Path, text: str) -> None:
    with path.open("x") as file:
        os.fchmod(file.fileno(), 0o644)  # whatever the umask: other users lock it too
        file.write(text)


def _flock(path: Path, kind: int) -> int | None:
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    _OPEN.add(descriptor)
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        unlock(descriptor)
        return None
    return descriptor


def _is_held(path: Path) -> bool:
    try:
        descriptor = _flock(path, fcntl.LOCK_SH)
    except FileNotFoundError:
        return False
    if descriptor is not None:
        unlock(descriptor)
    return descriptor is None


def _disown() -> None:
    """Close the lock files in a forked child, which would otherwise keep the locks held."""
    while _OPEN:
        os.close(_OPEN.pop())


os.register_at_fork(after_in_child=_disown)
