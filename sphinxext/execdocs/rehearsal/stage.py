"""A rehearsal, and the stage that it sets for each scenario."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from ..syntax.checkouts import find_checkouts
from .catalog import load_catalog
from .checkouts import offer_checkouts
from .digests import Digests
from .runtime.containers import is_running, records
from .runtime.files import write_files
from .runtime.mounts import make_root_folder
from .runtime.world import World, append, load, save, within
from .sandbox import KERNEL_FOLDERS, can_nest, enclose, kernel_files, require_sandbox
from .toolbox import build_toolbox
from .unchecked import UncheckedItem, read_unchecked


class Rehearsal:
    """The stand-ins and tools that all scenarios of a run share.

    Raises InputError for a bad stand-in, or if there is no sandbox.

    `checkouts` are (URL, folder) pairs, to which the checkout that holds `pages` is added. A
    `survey` notes each tool, download or repository that it lacks, and carries on. With
    `no_sandbox`, the pages run on this machine as it is.
    """

    def __init__(
        self,
        standins: Path | None,
        folder: Path,
        checkouts: Iterable[tuple[str, str | Path]] = (),
        survey: bool = False,
        pages: Path | None = None,
        no_sandbox: bool = False,
    ) -> None:
        self._bwrap = None if no_sandbox else require_sandbox(str(pages or folder))
        self.sandboxed = not no_sandbox
        self._survey = survey
        catalog = load_catalog(standins)
        hosts = catalog.pop("@host", [])
        self.digests = Digests(catalog, hosts)
        self._host_files = _host_files(hosts)
        self._drafts = [path for host in hosts if host.get("draft") for path in host["files"]]
        folder.mkdir(parents=True, exist_ok=True)
        toolbox = Path(tempfile.mkdtemp(prefix="toolbox-", dir=folder)).resolve()
        self._setup = build_toolbox(toolbox, catalog, self._bwrap)
        places, mounts = offer_checkouts(
            find_checkouts(pages or Path("/"), checkouts),
            toolbox / "checkouts",
            self._setup["git"],
            sandboxed=self.sandboxed,
        )
        self._setup |= {
            "sandboxed": self.sandboxed,
            "bwrap": self._bwrap if self._bwrap and can_nest(self._bwrap) else None,
            "checkouts": places,
            "checkout_mounts": mounts,
            "image_files": _image_files(hosts),
            "paths": _with_folders(self._host_files),
            "kernel_files": kernel_files(self._host_files),
        }

    def stage(self, folder: Path, env_names: Iterable[str]) -> "Stage":
        """Lay out a pretend host in the scenario's folder. Each of `env_names` gets a dummy."""
        folder = folder.resolve()
        for name in ("home", "state/containers", "state/ports"):
            (folder / name).mkdir(parents=True)
        save(f"{folder}/state/setup", self._setup)
        if self._survey:
            (folder / "state/survey").touch()
        world = World(str(folder))
        make_root_folder(self._setup, world.host)
        shutil.copytree(f"{world.host}/root", folder / "home", dirs_exist_ok=True)
        write_files(self._setup, world.host, self._host_files)
        return Stage(world, self._bwrap, env_names, self._drafts)


class Stage:
    """One scenario's pretend host. `command`, run with `env` in `work`, starts its bash."""

    def __init__(
        self, world: World, bwrap: str | None, env_names: Iterable[str], drafts: list[str]
    ) -> None:
        self._world, self._drafts = world, drafts
        self._unchecked: list[UncheckedItem] = []
        self._bytes_read = 0  # of the file in which stand-ins note those
        bash = [f"{world.setup['tools']}/bash", "--noprofile", "--norc"]
        self.command = [*enclose(bwrap, world), *bash] if bwrap else bash
        dummies = {name: f"rehearsal-{name.lower()}" for name in env_names}
        user = {"USER": "reader", "LOGNAME": "reader", "SHELL": bash[0]}
        self.env = dummies | user | world.environment(f"{world.folder}/home", {})

    def adapt(self, code: str, in_container: bool) -> str:
        """Where nothing can be mounted, point the code at the scenario's own copies."""
        for path in (path for path in self._drafts if path.rstrip("/") in code):
            append(f"{self._world.state}/unchecked", f"draft\t{path}")
        if self._world.can_mount:
            return code
        return self._world.relocate(code, self._entered() if in_container else None)

    def used(self) -> list[str]:
        """The keys of the stand-ins that have been looked up so far."""
        path = Path(self._world.state, "used")
        return path.read_text("utf-8", "replace").splitlines() if path.exists() else []

    def unchecked_items(self) -> list[UncheckedItem]:
        """What has been passed over so far, in order. The list only grows."""
        with suppress(FileNotFoundError), Path(self._world.state, "unchecked").open("rb") as notes:
            notes.seek(self._bytes_read)
            self._unchecked += read_unchecked(notes.read().decode(errors="replace"))
            self._bytes_read = notes.tell()
        return self._unchecked

    def unchecked(self) -> list[str]:
        """Why the scenario so far is not a pass: each unchecked item once, with its remedy."""
        return [f"{item}; {item.remedy}" for item in dict.fromkeys(self.unchecked_items())]

    def _entered(self) -> dict[str, Any] | None:
        """The container whose shell the reader is in."""
        mark = f"{self._world.state}/entered"
        entered = load(mark) if os.access(mark, os.F_OK) else None
        running = filter(is_running, records(self._world))
        return next((record for record in running if record["id"] == entered), None)


def _host_files(hosts: list[dict[str, Any]]) -> dict[str, Any]:
    """Merge the `host` stand-ins. A site's file wins over a packaged file or folder."""
    site = {
        path: entry for host in hosts if "place" in host for path, entry in host["files"].items()
    }

    def clashes(path: str) -> bool:
        pairs = ((one, other) for each in site for one, other in ((path, each), (each, path)))
        return any(within(one, other) and not other.endswith("/") for one, other in pairs)

    packaged = (host["files"] for host in hosts if "place" not in host)
    return {
        path: entry for files in packaged for path, entry in files.items() if not clashes(path)
    } | site


def _image_files(hosts: list[dict[str, Any]]) -> dict[str, Any]:
    """The files that every image has: the packaged host's /etc folders, and os-release."""
    packaged = (item for host in hosts if "place" not in host for item in host["files"].items())
    below_etc = ((path, entry) for path, entry in packaged if path.startswith("/etc/"))
    return {path: entry for path, entry in below_etc if path.endswith(("/", "/os-release"))}


def _with_folders(files: Iterable[str]) -> list[str]:
    """The files, and the folders that hold them, short of those that the kernel or `/` holds."""
    paths: set[str] = set()
    for file in map(PurePosixPath, files):
        folders = () if str(file).startswith(KERNEL_FOLDERS) else file.parents[:-2]
        paths.update(map(str, (file, *folders)))
    return sorted(paths - {"/usr/local", "/usr/local/bin", "/usr/local/lib"})
