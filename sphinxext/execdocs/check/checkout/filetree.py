"""The files that a clone of a repository would have, read from a checkout of it."""

import os
import posixpath
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ...plan import InputError
from ...plan.text import read_text
from ...syntax.checkouts import ask_git

_HISTORY = 5000  # commits


class FileTree:
    """A checkout as it stands, or at one `revision`. Paths are relative, and the top is empty."""

    def __init__(self, folder: Path, revision: str | None = None) -> None:
        self.folder, self.revision = folder, revision
        self._is_git = (folder / ".git").exists()
        self._others: dict[str, FileTree | None] = {}

    def at(self, revision: str) -> "FileTree | None":
        """The tree of a branch, tag or commit. None if the checkout does not have it."""
        # A plain folder stands for every revision. A working tree is about to be the main branch.
        if not self._is_git or revision in {"main", "master"}:
            return FileTree(self.folder) if self.revision else self
        if revision not in self._others:
            commit = self._commit(revision) or self._commit(f"origin/{revision}")
            self._others[revision] = FileTree(self.folder, commit) if commit else None
        return self._others[revision]

    @cached_property
    def paths(self) -> set[str]:
        """Every file and folder that git does not ignore."""
        if self.revision:
            return _with_folders(self._list("ls-tree", "-rz", "--name-only", self.revision))
        if listed := self._list("ls-files", "-zco", "--exclude-standard"):
            return _with_folders({*listed} - {*self._list("ls-files", "-zd")})
        files = (Path(top, name) for top, _, names in os.walk(self.folder) for name in names)
        return _with_folders(file.relative_to(self.folder).as_posix() for file in files)

    @cached_property
    def removed(self) -> set[str]:
        """The paths that recent commits removed or moved."""
        commits = self._git("rev-list", f"--max-count={_HISTORY}", self.revision or "HEAD")
        options = "--stdin -r -z --no-commit-id --no-renames --name-only --diff-filter=D".split()
        return _with_folders(self._git("diff-tree", *options, feed=commits).split("\0"))

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """The names in each folder."""
        folders: dict[str, list[str]] = {"": []}
        for folder, name in map(posixpath.split, sorted(self.paths - {""})):
            folders.setdefault(folder, []).append(name)
        return folders

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in sorted(self.paths):
            by_name.setdefault(posixpath.basename(path), []).append(path)
        return by_name

    def known_part(self, path: str) -> str:
        """The longest start of the path that is there."""
        while path not in self.paths:
            path = path.rpartition("/")[0]
        return path

    def has(self, path: str) -> bool:
        """Whether the path is there, or leads into a submodule or link, where it may be."""
        return path in self.paths or self.known_part(path) not in self.folders

    def ending_in(self, tail: str) -> list[str]:
        """Every path that is the tail, as seen from some folder."""
        named = self._by_name.get(posixpath.basename(tail), ())
        return [path for path in named if f"/{path}".endswith(f"/{tail}")]

    def ignores(self, *paths: str) -> bool:
        """Whether git is told to ignore one of the paths, which says that something makes it."""
        as_folders = [f"{path}/" for path in paths]
        return bool(self._git("check-ignore", "--no-index", "--", *paths, *as_folders))

    def mentions(self, word: str, *files: str) -> bool:
        """Whether one of the files, given as git's patterns, holds the word."""
        return bool(self._git("grep", "-lIwF", "-e", word, "--", *files))

    def text_of(self, path: str) -> str:
        """A file's text, or nothing if it cannot be read."""
        if self.revision:
            return self._git("cat-file", "blob", f"{self.revision}:{path}")
        file = self.folder / path
        try:
            return read_text(file) if file.is_file() and not file.is_symlink() else ""
        except InputError:
            return ""

    def _commit(self, name: str) -> str:
        return self._git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").strip()

    def _list(self, *arguments: str) -> list[str]:
        return [path.rstrip("/") for path in self._git(*arguments).split("\0") if path]

    def _git(self, *arguments: str, feed: str = "") -> str:
        """What git prints, or nothing if it fails. Git fetches nothing, even in a partial clone."""
        offline = ["-c", "protocol.allow=never"]
        try:
            return ask_git(self.folder, *offline, *arguments, feed=feed) if self._is_git else ""
        except (OSError, ValueError):
            return ""


def _with_folders(files: Iterable[str]) -> set[str]:
    paths = {""}
    for path in files:
        while path not in paths:
            paths.add(path)
            path = path.rpartition("/")[0]
    return paths
