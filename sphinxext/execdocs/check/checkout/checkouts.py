"""The repositories whose files are known."""

from collections.abc import Iterable
from pathlib import Path

from ...syntax.checkouts import find_checkouts
from .filetree import FileTree


class Checkouts:
    """`home` holds the pages. `trees` has it and those that were given, by `repository_key`."""

    def __init__(self, home: Path | None, given: Iterable[tuple[str, str]]) -> None:
        folders = find_checkouts(home or Path("/"), given)
        trees = {folder: FileTree(folder) for folder in filter(None, [home, *folders.values()])}
        self.trees = {key: trees[folder] for key, folder in folders.items()}
        self.home = trees[home] if home else None
        self.home_names = {key.rpartition("/")[2] for key in folders if folders[key] == home}
        self.missing: set[str] = set()  # those that pages clone, and that are not known
