"""Learn what a reading depends on, by watching what the process opens.

No list could be kept by hand: conf.py and extensions may read any file.
"""

import os
import pathlib
import re
import site
import sys
import sysconfig
from collections.abc import Callable, Container
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from traceback import walk_stack
from typing import Any

from ..plan.cache import PRESENCE, VARIABLE, Stamps, changed, stamp

# Inputs are kept by docname, or under one of these.
SETUP = "/setup"  # a change may alter how any page reads
PAGE_LIST = "/pages"  # a change may alter the settings or the set of pages, which Sphinx notices

_PACKAGE = str(Path(__file__).parent.parent) + os.sep
_TEMPLATE_LOADERS = ("/jinja2/loaders.py", "/jinja2/utils.py", "/sphinx/jinja2glue.py")


class Watcher:
    """Stamps each file, folder and variable before this process reads it."""

    def __init__(self, scratch: Path) -> None:
        self.current_page: Callable[[], str] = lambda: ""
        self._inputs: dict[str, Stamps] = {SETUP: {}, PAGE_LIST: {}}
        self._written: set[str] = set()
        self._relied_on: set[str] = (
            set()
        )  # read by the project's code, so any page may depend on it
        self._paused = False
        installed = [*site.getsitepackages(), site.getusersitepackages()]
        libraries = tuple(f"{folder}/" for folder in (*installed, sysconfig.get_path("stdlib")))
        self._not_the_project = (*libraries, "<")
        self._unwatched = (*libraries, f"{scratch}/", "/proc/", "/sys/")
        # The names in these folders hold the version of everything that is installed.
        self._inputs[SETUP] = {folder: stamp(folder) for folder in installed}
        for module in list(sys.modules.values()):
            self._note(getattr(module, "__file__", None) or os.devnull, SETUP)
        sys.addaudithook(self._audit)
        # Sphinx opens what a link leads to, and following a link raises no audit event.
        self._readlink, os.readlink = os.readlink, self._follow_link
        for name in ("stat", "lstat", "access"):  # Nor does asking whether a file exists.
            self._watch_questions(name)

    def finish(self, kept: dict[str, Stamps], pages: Container[str]) -> dict[str, Stamps]:
        """All inputs. `kept` holds those of what was not read again."""
        self._paused = True
        inputs = kept | self._inputs
        inputs[SETUP] = kept.get(SETUP, {}) | self._inputs[SETUP]
        for name in list(self._inputs[SETUP]):
            # Extensions glance at the pages and at git, which is no cause to read all again.
            if (name in pages or "/.git/" in name) and name not in self._relied_on:
                inputs[PAGE_LIST][name] = inputs[SETUP].pop(name)
            inputs[SETUP].update({variable: stamp(variable) for variable in _variables_in(name)})
        return {
            # What the reading wrote for itself follows from the other inputs.
            owner: {
                name: mark
                for name, mark in stamps.items()
                if name.removeprefix(PRESENCE) not in self._written
            }
            for owner, stamps in inputs.items()
        }

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in {"open", "os.scandir", "os.listdir"} or self._paused:
            return
        if isinstance(arguments[0], int):
            return
        name = _absolute(arguments[0] or ".")
        if event != "open":
            self._note_use(name, PAGE_LIST)
        elif arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._written.add(name)
        elif name.endswith(".pyc"):
            with suppress(ValueError):
                self._note(source_from_cache(name), SETUP)
        else:
            self._note_use(name, SETUP)

    def _follow_link(self, path: Any, **options: Any) -> Any:
        if not self._paused:
            self._note(_absolute(path), self.current_page() or SETUP)
        return self._readlink(path, **options)

    def _watch_questions(self, function: str) -> None:
        """Replace a function of `os` that tells whether a file exists, with one that notes it."""
        real = getattr(os, function)

        def watched(path: Any, *arguments: Any, **options: Any) -> Any:
            # Sphinx's own questions are too many to ask again in each run, and change no page.
            if not self._paused and not isinstance(path, int) and self._project_is_calling():
                self._note_for_all_pages(PRESENCE + _absolute(path))
            return real(path, *arguments, **options)

        setattr(os, function, watched)
        for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if real in able:  # shutil looks there
                able.add(watched)
        if accessor := getattr(pathlib, "_NormalAccessor", None):  # Python 3.10 keeps its own.
            setattr(accessor, function, staticmethod(watched))

    def _project_is_calling(self) -> bool:
        """Whether conf.py, a module of the project or Jinja's search for a template is behind this.

        They may keep what they learn, and use it for any later page.
        """
        for frame, _ in walk_stack(sys._getframe(1)):
            file = frame.f_code.co_filename
            if file == __file__:
                continue
            if file.startswith((_PACKAGE, "<frozen importlib")) or "/docutils/" in file:
                return False
            if file.endswith(_TEMPLATE_LOADERS) or not file.startswith(self._not_the_project):
                return True
        return False

    def _note_use(self, name: str, outside_pages: str) -> None:
        """Note it for the page being read, or between pages for the owner `outside_pages`."""
        self._note(name, self.current_page() or outside_pages)
        if self._project_is_calling():
            self._note_for_all_pages(name)

    def _note_for_all_pages(self, name: str) -> None:
        self._relied_on.add(name)
        self._note(name, SETUP)

    def _note(self, name: str, owner: str) -> None:
        """Called before the file is read, so an edit made during the reading shows next time."""
        is_unwatched = (name.removeprefix(PRESENCE) + os.sep).startswith(self._unwatched)
        if is_unwatched and not name.startswith(_PACKAGE):
            return
        stamps = self._inputs.setdefault(owner, {})
        if name not in stamps:
            self._paused = True
            stamps[name] = stamp(name)
            self._paused = False


def outdated(inputs: dict[str, Stamps]) -> set[str]:
    """The owners of the inputs that have changed."""
    return {owner for owner, stamps in inputs.items() if any(changed(stamps))}


def _absolute(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))  # noqa: PTH100 (links are kept)


def _variables_in(name: str) -> list[str]:
    """The environment variables that conf.py or a module of the project seems to read."""
    if name.endswith(".py") and not name.startswith(_PACKAGE):
        with suppress(OSError):
            code = Path(name).read_text(errors="replace")
            if "environ" in code or "getenv" in code:
                return [VARIABLE + each for each in re.findall(r"""["']([A-Za-z_]\w+)["']""", code)]
    return []
