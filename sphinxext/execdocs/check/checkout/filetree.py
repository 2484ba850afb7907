"""The files that a clone of a repository would have, read from a checkout of it."""

import os
import posixpath
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from ...plan import InputError
from ...plan.text import read_text
from ...syntax.checkouts import without_git_variables
from ...typos import typo_of

_NOT_PAGES = (":!*.md", ":!*.mdx", ":!*.rst", ":!*.ipynb", ":!*.po")
_HISTORY = 5000  # commits


class FileTree:
    """A checkout as it stands, or at one `revision`. Paths are relative, and the top is empty.

    Nothing is read until it is asked for, and nothing is ever written.
    """

    def __init__(self, folder: Path, revision: str | None = None) -> None:
        self.folder = folder
        self.revision = revision
        self._others: dict[str, FileTree | None] = {}

    def at(self, revision: str) -> "FileTree | None":
        """The tree of a branch, tag or commit. None if the checkout does not have it."""
        if not (self.folder / ".git").exists():
            return self  # A plain folder stands for every revision.
        if revision not in self._others:
            head = self._commit("HEAD")
            commit = self._commit(revision) or self._commit(f"origin/{revision}")
            # The working tree is about to become the main branch, with the pages in it.
            is_here = (commit and commit == head) or revision in {"main", "master"}
            here = FileTree(self.folder) if self.revision else self
            self._others[revision] = (
                here if is_here else FileTree(self.folder, commit) if commit else None
            )
        return self._others[revision]

    def has(self, path: str) -> bool:
        """Whether the path is there, or leads into a submodule or link, where it may be."""
        known = self.known_part(path)
        return known == path or known not in self._folders

    def is_folder(self, path: str) -> bool:
        """Whether the path is a folder whose files are known."""
        return path in self._folders

    def known_part(self, path: str) -> str:
        """The longest start of the path that is there."""
        while path and path not in self._paths:
            path = posixpath.dirname(path)
        return path

    def ending_in(self, tail: str) -> list[str]:
        """Every path that is the tail, as seen from some folder."""
        named = self._by_name.get(posixpath.basename(tail), ())
        return [path for path in named if f"/{path}".endswith(f"/{tail}")]

    def names_in(self, folder: str) -> list[str]:
        """What a folder holds."""
        return self._folders.get(folder, [])

    def files_below(self, folder: str) -> list[str]:
        """Every file in a folder, at any depth."""
        files = self._paths - self._folders.keys()
        return sorted(path for path in files if not folder or path.startswith(f"{folder}/"))

    def without_typo(self, path: str) -> str | None:
        """The path that is there if one keystroke, or a script's ending, is put right."""
        known = self.known_part(path)
        wrong, _, rest = path[len(known) :].lstrip("/").partition("/")
        for name in self.names_in(known):
            meant = posixpath.join(known, name, rest).rstrip("/")
            stem, ending = posixpath.splitext(name)
            # The ending must not make a short name long enough to have typos.
            is_typo = wrong.endswith(ending) and typo_of(wrong.removesuffix(ending), [stem])
            if (is_typo or name in {f"{wrong}.py", f"{wrong}.sh"}) and meant in self._paths:
                return meant
        return None

    def ignores(self, *paths: str) -> bool:
        """Whether git is told to ignore one of the paths, which says that something makes it."""
        both = (form for path in paths for form in (path, f"{path}/"))
        return bool(self._git("check-ignore", "--no-index", "--", *both))

    def once_had(self, path: str) -> bool:
        """Whether a recent commit removed or moved the path."""
        return path in self._removed

    def mentions(self, word: str, files: Iterable[str] = _NOT_PAGES) -> bool:
        """Whether one of the files, given as git's patterns, holds the word."""
        return bool(self._git("grep", "-lIwF", "-e", word, "--", *files))

    def text_of(self, path: str) -> str:
        """A file's text, or nothing if it cannot be read."""
        if self.revision:
            return self._git("cat-file", "blob", f"{self.revision}:{path}") or ""
        file = self.folder / path
        try:
            return read_text(file) if file.is_file() and not file.is_symlink() else ""
        except InputError:
            return ""

    @cached_property
    def _paths(self) -> set[str]:
        return _with_folders(self._files())

    @cached_property
    def _removed(self) -> set[str]:
        commits = self._git("rev-list", f"--max-count={_HISTORY}", self.revision or "HEAD")
        options = "--stdin -r -z --no-commit-id --no-renames --name-only --diff-filter=D".split()
        return _with_folders((self._git("diff-tree", *options, feed=commits) or "").split("\0"))

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {"": []}
        for path in sorted(self._paths - {""}):
            folder, _, name = path.rpartition("/")
            folders.setdefault(folder, []).append(name)
        return folders

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in sorted(self._paths):
            by_name[path.rpartition("/")[2]].append(path)
        return by_name

    def _files(self) -> Iterator[str]:
        if self.revision:
            listed = self._git("ls-tree", "-rz", "--name-only", self.revision)
            yield from (listed or "").split("\0")
        elif listed := self._git("ls-files", "-ztcod", "--exclude-standard"):
            entries = listed.split("\0")
            deleted = {entry[2:] for entry in entries if entry.startswith("R")}
            yield from (entry[2:].rstrip("/") for entry in entries if entry[2:] not in deleted)
        else:
            for parent, folders, files in os.walk(self.folder):
                folders[:] = [name for name in folders if name != ".git"]
                inner = Path(parent).relative_to(self.folder)
                yield from ((inner / name).as_posix() for name in files + folders)

    def _commit(self, revision: str) -> str | None:
        found = self._git(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )
        return found and found.strip()

    def _git(self, *arguments: str, feed: str | None = None) -> str | None:
        """What git prints, or None if it fails. It starts none of the tree's programs."""
        if not (self.folder / ".git").exists():
            return None
        settings = ["-c", "core.fsmonitor=false", "-c", "protocol.allow=never"]
        try:
            done = subprocess.run(
                ["git", "--no-optional-locks", *settings, *arguments],
                cwd=self.folder,
                env=without_git_variables(),
                input=(feed or "").encode(),
                capture_output=True,
            )
        except (OSError, ValueError):
            return None
        return os.fsdecode(done.stdout) if done.returncode == 0 else None


def _with_folders(files: Iterable[str]) -> set[str]:
    paths = {""}
    for path in files:
        while path not in paths:
            paths.add(path)
            path = path.rpartition("/")[0]
    return paths
