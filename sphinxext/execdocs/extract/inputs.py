"""Learn what a reading depends on, by watching what the process opens, lists and looks for.

No list could be kept by hand: conf.py and extensions may read any file. Every input that is
seen is stamped. Who read it decides only how much is read again when it changes.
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

from .cache import PRESENCE, VARIABLE, Inputs, stamp

# Inputs are kept by docname, or under one of these.
SETUP = "/setup"  # after a change, every page is read again
PAGE_LIST = "/pages"  # after a change, Sphinx itself finds which pages are new or changed

_PACKAGE = str(Path(__file__).parent.parent) + os.sep
_TEMPLATE_LOADERS = ("/jinja2/loaders.py", "/jinja2/utils.py", "/sphinx/jinja2glue.py")


class Watcher:
    """Stamps each input before this process reads it, so that an edit meanwhile shows next time."""

    def __init__(self, scratch: Path) -> None:
        self.current_page: Callable[[], str] = lambda: ""
        installed = [*site.getsitepackages(), site.getusersitepackages()]
        libraries = tuple(f"{folder}/" for folder in (*installed, sysconfig.get_path("stdlib")))
        self._not_the_project = (*libraries, "<")
        self._unwatched = (*libraries, f"{scratch}/", "/proc/", "/sys/")
        # The names in these folders hold the version of everything that is installed.
        self._inputs: Inputs = {SETUP: {each: stamp(each) for each in installed}, PAGE_LIST: {}}
        self._opened_between_pages: set[str] = set()
        self._written: set[str] = set()
        self._paused = False
        for module in list(sys.modules.values()):
            self._note(getattr(module, "__file__", None) or os.devnull, SETUP)
        sys.addaudithook(self._audit)
        # These raise no audit event.
        self._wrap("readlink", lambda link: self._note(link, self.current_page() or SETUP))
        for function in ("stat", "lstat", "access"):
            self._wrap(function, self._note_presence)

    def finish(self, kept: Inputs, pages: Container[str]) -> Inputs:
        """All inputs. `kept` holds those of what was not read again."""
        self._paused = True
        inputs = kept | self._inputs
        setup = inputs[SETUP] = kept.get(SETUP, {}) | self._inputs[SETUP]
        for name in self._opened_between_pages & inputs[PAGE_LIST].keys():
            # Installed extensions glance at the pages and at git, but may depend on other files.
            if name not in pages and "/.git/" not in name:
                setup[name] = inputs[PAGE_LIST].pop(name)
        setup |= {each: stamp(each) for name in setup for each in _variables_in(name)}
        for stamps in inputs.values():  # What the reading wrote follows from the other inputs.
            for name in self._written:
                stamps.pop(name, None)
                stamps.pop(PRESENCE + name, None)
        return inputs

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in {"open", "os.scandir", "os.listdir"} or self._paused:
            return
        if isinstance(arguments[0], int):
            return
        name = _absolute(arguments[0] or ".")
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._written.add(name)
        elif name.endswith(".pyc"):
            with suppress(ValueError):
                self._note(source_from_cache(name), SETUP)
        else:
            page = self.current_page()
            self._note(name, SETUP if self._project_is_calling() else page or PAGE_LIST)
            if event == "open" and not page:
                self._opened_between_pages.add(name)

    def _wrap(self, function: str, note: Callable[[str], None]) -> None:
        """Replace a function of `os` with one that first notes the path."""
        real = getattr(os, function)

        def watched(path: Any, *arguments: Any, **options: Any) -> Any:
            if not self._paused and not isinstance(path, int):
                note(_absolute(path))
            return real(path, *arguments, **options)

        setattr(os, function, watched)
        for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if real in able:  # shutil looks there
                able.add(watched)
        if accessor := getattr(pathlib, "_NormalAccessor", None):  # Python 3.10 keeps its own.
            setattr(accessor, function, staticmethod(watched))

    def _note_presence(self, name: str) -> None:
        if self._project_is_calling():  # Sphinx asks only about files that it then opens.
            self._note(PRESENCE + name, SETUP)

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

    def _note(self, name: str, owner: str) -> None:
        is_unwatched = (name.removeprefix(PRESENCE) + os.sep).startswith(self._unwatched)
        stamps = self._inputs.setdefault(owner, {})
        if name not in stamps and (name.startswith(_PACKAGE) or not is_unwatched):
            self._paused = True
            stamps[name] = stamp(name)
            self._paused = False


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
