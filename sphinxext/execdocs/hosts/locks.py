"""Named locks and a waiting line for them, shared by every process and user of a host.

Each is a `flock`, so the kernel frees it when its process dies, however it dies.
"""

import fcntl
import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path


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


def try_lock(name: str, held: ExitStack) -> bool:
    """Take the lock until `held` closes, unless another has it."""
    path = state_folder() / f"{name}.lock"
    # The kernel refuses O_CREAT on another user's file in such a folder, so creating stands apart.
    with suppress(FileExistsError):
        _create(path, "")
    return _flock(path, fcntl.LOCK_EX, held)


def is_locked(name: str) -> bool:
    return _is_held(state_folder() / f"{name}.lock")


@contextmanager
def place_in_line(names: Collection[str]) -> Iterator[Callable[[], set[str]]]:
    """Queue for some locks. Yields a function that gives the names which earlier comers want."""
    ticket = state_folder() / f"{time.monotonic_ns():020}-{os.getpid()}.ticket"

    def wanted_by_earlier() -> set[str]:
        wanted: set[str] = set()
        for other in ticket.parent.glob("*.ticket"):
            with suppress(OSError):  # gone meanwhile, or left by another user's dead run
                if not _is_held(other):
                    other.unlink()
                elif other.name < ticket.name:
                    wanted.update(other.read_text(errors="replace").split())
        return wanted

    with ExitStack() as held:
        draft = ticket.with_suffix(".draft")  # an unlocked ticket would be taken for a dead one
        _create(draft, "\n".join(names))
        _flock(draft, fcntl.LOCK_EX, held)
        held.callback(draft.rename(ticket).unlink, missing_ok=True)
        yield wanted_by_earlier


def _create(path: Path, text: str) -> None:
    with path.open("x") as file:
        os.fchmod(file.fileno(), 0o644)  # whatever the umask: other users lock it too
        file.write(text)


def _flock(path: Path, kind: int, held: ExitStack) -> bool:
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    held.callback(os.close, descriptor)
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _is_held(path: Path) -> bool:
    with suppress(FileNotFoundError), ExitStack() as held:
        return not _flock(path, fcntl.LOCK_SH, held)
    return False
