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

from ..hosts.locks import state_folder
from ..plan import Scenario
from . import processes
from .containers import removal
from .folders import copy_folder, is_full, remove_tree

_LEFT = "left"  # in a note's name, in place of the runner's id: the folder could not be removed
_NOTE = re.compile(rf"(\d+|{_LEFT})\.[0-9a-f]{{12}}")


class Workspace:
    """A run's folder. Steps start in `work`; `control` and `machine` are the runner's.

    The note is named for the runner's process and the run, and is locked while that process lives.
    """

    def __init__(self, folder: Path, note: Path, lock: int) -> None:
        self.folder, self.work, self.control = folder, folder / "work", folder / "control"
        self.machine = folder / "machine"  # notes the container in which the scenario itself runs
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

    def fill(self, scenario: Scenario, root: Path, start_in: Path | None) -> list[str]:
        """Copy `start_in` and the page's downloads to `work`. Returns notes of what is left out."""
        notes = copy_folder(start_in, self.work) if start_in else []
        for path in scenario_files(scenario):
            shutil.copy(root / path, self.work)
        return notes

    def remove_containers(self, grace: float) -> list[str]:
        """Remove the containers that the steps started. Returns what could not be removed."""
        return removal.remove_containers(self.control, self.run_id, grace)

    def remove(self) -> list[str]:
        """Remove the folder, but no mount that the page made. Returns what could not be removed."""
        errors = removal.remove_machine(self.machine, self.run_id)
        if is_full(self.folder):
            remove_tree(self.work)
            if os.path.lexists(self.work):
                removal.remove_work_as_root(self.control, self.folder)
            if not os.path.lexists(self.work):  # otherwise a retry will need `control`
                remove_tree(self.folder)
        if self.folder.exists():
            with suppress(OSError):
                self._note.rename(self._note.with_stem(_LEFT))
            errors.append(
                f"could not remove {self.folder}, which holds a mount or another user's files; "
                "once it does not, run `execdocs doctor --clear`"
            )
        self._note.unlink(missing_ok=True)
        os.close(self._lock)
        return errors


def clear_abandoned(grace: float, retry: bool = False) -> Iterator[str]:
    """Remove the processes, containers and folders of this user's dead runs, and say so.

    With `retry`, try again the folders that could not be removed before.
    """
    notes = [name for name in os.listdir(private_folder()) if _NOTE.fullmatch(name)]  # noqa: PTH208
    notes = [name for name in notes if retry or not name.startswith(_LEFT)]
    if not notes:
        return
    # One at a time: a note that another run is clearing would look like a living run's.
    turn = os.open(private_folder(), os.O_RDONLY)
    try:
        fcntl.flock(turn, fcntl.LOCK_EX)
        for name in notes:
            if workspace := _take_over(private_folder() / name):
                killed = "" if name.startswith(_LEFT) else "killed "
                done = f"removed what the {killed}run {workspace.run_id} left behind"
                yield from _clear(workspace, grace) or [done]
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


def _clear(workspace: Workspace, grace: float) -> list[str]:
    workspace.remove_containers(grace)
    processes.stop(processes.Family(workspace.run_id).members, grace)
    workspace.remove_containers(0)  # one may have been starting
    removal.remove_containers(workspace.machine, workspace.run_id, 0)
    return workspace.remove()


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
    """The folder for this user's notes of runs, and for the wrappers."""
    return _private_folder(state_folder())


@cache
def _private_folder(shared: Path) -> Path:
    folder = shared / f"runs-{os.getuid()}"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or not stat.S_ISDIR(status.st_mode):
        raise PermissionError(0, "it belongs to another user; set EXECDOCS_STATE", str(folder))
    return folder
