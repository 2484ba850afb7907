"""A run's folder, and the note that lets the next run clear up if this one is killed."""

import fcntl
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..hosts import state_folder
from . import containers, processes


class Workspace:
    """The note is locked for as long as its runner lives."""

    def __init__(self, folder: Path, note: Path, lock: int) -> None:
        self.folder, self.work, self.control = folder, folder / "work", folder / "control"
        self.run_id = note.suffix[1:]
        self._note, self._lock = note, lock

    @classmethod
    def create(cls) -> "Workspace":
        run_id = "e" + os.urandom(6).hex()[1:]  # as a number, too large to be any real limit
        folder = _resolved(tempfile.gettempdir()) / f"execdocs-{run_id}"
        note = private_folder() / f"{os.getpid()}.{run_id}"
        lock = os.open(note, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        workspace = cls(folder, note, lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            os.write(lock, os.fsencode(folder))
            folder.mkdir(0o700)
            workspace.work.mkdir()
        except OSError:
            workspace.remove()
            raise
        return workspace

    def remove(self) -> list[str]:
        """Returns what could not be removed."""
        try:
            self.work.rmdir()
            self.folder.rmdir()
        except OSError:
            remove_tree(self.work)
            if self.work.exists():
                containers.empty_as_root(self.control, self.work)
            remove_tree(self.folder)
        self._note.unlink(missing_ok=True)
        os.close(self._lock)
        return [f"could not remove {self.folder}"] if self.folder.exists() else []


def clear_abandoned(grace: float) -> Iterator[str]:
    """Remove the processes, containers and folders of this user's dead runs. Yields their ids."""
    for note in private_folder().iterdir():
        if workspace := _take_over(note):
            _clear(workspace, grace)
            yield workspace.run_id


def has_run(pid: int) -> bool:
    return any(private_folder().glob(f"{pid}.*"))


def remove_tree(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():  # some tools leave read-only folders
        for parent, names, _ in os.walk(folder):
            for path in (Path(parent, name) for name in names):
                with suppress(OSError):
                    if not path.is_symlink():
                        path.chmod(0o700)
        shutil.rmtree(folder, ignore_errors=True)


def _clear(workspace: Workspace, grace: float) -> None:
    run_id = workspace.run_id
    containers.remove_containers(workspace.control, run_id, grace)
    processes.stop(processes.Family(run_id).members, grace)
    containers.remove_containers(workspace.control, run_id, 0)  # one may have been starting
    workspace.remove()


@cache
def _resolved(folder: str) -> Path:
    return Path(folder).resolve()


def _take_over(note: Path) -> Workspace | None:
    if not re.fullmatch(r"\d+\.[0-9a-f]{12}", note.name):
        return None
    try:
        lock = os.open(note, os.O_RDONLY)
    except OSError:
        return None
    with suppress(OSError):
        # An empty note is one that its runner has yet to lock.
        folder = Path(os.fsdecode(os.read(lock, 4096)))
        if folder.name == f"execdocs-{note.suffix[1:]}":
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if note.exists():
                return Workspace(folder, note, lock)
    os.close(lock)
    return None


def private_folder() -> Path:
    """For this user's notes and shims."""
    return _private_folder(state_folder())


@cache
def _private_folder(shared: Path) -> Path:
    folder = shared / f"runs-{os.getuid()}"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or not stat.S_ISDIR(status.st_mode):
        raise PermissionError(0, "it belongs to another user; set EXECDOCS_STATE", str(folder))
    return folder
