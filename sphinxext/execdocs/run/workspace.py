"""A run's folder, and the note that lets the next run clear up if this one is killed."""

import fcntl
import os
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..hosts import state_folder
from ..plan import Scenario
from ..syntax.docker import ENGINES
from . import processes
from .containers import removal

_NOTE = re.compile(r"\d+\.[0-9a-f]{12}")  # a runner's process id, and its run's
_MAY_PASS_THE_SHIM = re.compile(r"sudo|su |PATH=|env -|compose|\.sh\b|make")


class Workspace:
    """The note is locked for as long as its runner lives."""

    def __init__(self, folder: Path, note: Path, lock: int) -> None:
        self.folder, self.work, self.control = folder, folder / "work", folder / "control"
        self.run_id = note.suffix[1:]
        self._note, self._lock, self._created = note, lock, time.time()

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

    def add_downloads(self, scenario: Scenario, root: Path) -> None:
        """Save the files that the page offers and its steps name, as a reader would."""
        for path in scenario_files(scenario):
            shutil.copy(root / path, self.work)

    def remove_containers(self, grace: float) -> list[str]:
        """Returns what could not be removed."""
        if not os.access(self.control, os.F_OK):
            return []
        return removal.remove_containers(self.control, self.run_id, grace)

    def name_strays(self, scenario: Scenario, env: dict[str, str]) -> Iterator[str]:
        """Tell of containers that the scenario may have started where the shim could not see."""
        if any(_MAY_PASS_THE_SHIM.search(step.code) for step in scenario.steps if not step.skip):
            found = (shutil.which(name, path=env.get("PATH")) for name in ENGINES)
            names = {
                n for e in filter(None, found) for n in removal.unlabelled_since(e, self._created)
            }
            for name in sorted(names):
                yield f"container {name} appeared during the run, untracked; it is left as it is"

    def remove(self) -> list[str]:
        """Returns what could not be removed."""
        try:
            self.work.rmdir()
            self.folder.rmdir()
        except OSError:
            remove_tree(self.work)
            if self.work.exists():
                removal.empty_as_root(self.control, self.work)
            remove_tree(self.folder)
        self._note.unlink(missing_ok=True)
        os.close(self._lock)
        return [f"could not remove {self.folder}"] if self.folder.exists() else []


def clear_abandoned(grace: float) -> Iterator[str]:
    """Remove the processes, containers and folders of this user's dead runs. Yields their ids."""
    notes = [name for name in os.listdir(private_folder()) if _NOTE.fullmatch(name)]  # noqa: PTH208
    if not notes:
        return
    # One at a time: a note that another run is clearing would look like a living run's.
    turn = os.open(private_folder(), os.O_RDONLY)
    try:
        fcntl.flock(turn, fcntl.LOCK_EX)
        for name in notes:
            if workspace := _take_over(private_folder() / name):
                _clear(workspace, grace)
                yield workspace.run_id
    finally:
        os.close(turn)


def scenario_files(scenario: Scenario) -> list[str]:
    """Of the files that its page offers for download, those that a step names."""
    return [
        path
        for path, _ in scenario.downloads
        if any(path.rpartition("/")[2] in step.code for step in scenario.steps)
    ]


def scratch_folder(prefix: str) -> Path:
    return Path(tempfile.mkdtemp(prefix=prefix)).resolve()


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
    workspace.remove_containers(grace)
    processes.stop(processes.Family(workspace.run_id).members, grace)
    workspace.remove_containers(0)  # one may have been starting
    workspace.remove()


@cache
def _resolved(folder: str) -> Path:
    return Path(folder).resolve()


def _take_over(note: Path) -> Workspace | None:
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
