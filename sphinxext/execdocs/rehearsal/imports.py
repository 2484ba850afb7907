"""What the sandbox may see of the folders that Python imports from."""

import sys
from collections.abc import Iterator
from importlib.machinery import all_suffixes
from pathlib import Path

from ..syntax.checkouts import enclosing_checkout, ignored_in

_METADATA = (".dist-info", ".egg-info")


def visible_parts(folder: Path, git: str | None) -> list[Path]:
    """The parts of a folder on the import path, and of any other such folder within it."""
    if folder.is_relative_to(sys.prefix):
        return [folder]
    inner = (each for each in map(Path, sys.path) if folder in each.parents and each.exists())
    return [
        *_own_parts(folder, git),
        *(part for each in inner for part in visible_parts(each, git)),
    ]


def _own_parts(folder: Path, git: str | None) -> list[Path]:
    """The whole folder, unless it is in a checkout, as with an editable install.

    Then only its packages and modules, and without the files that git ignores, such as `.env`.
    """
    if not (folder.is_dir() and enclosing_checkout(folder)):
        return [folder]
    try:
        ignored = ignored_in(folder, git or "git")
    except OSError:  # With no git to ask, the usual places for secrets are hidden.
        ignored = set(folder.glob("[!.]*/**/.*"))
    if folder in ignored:  # something that was built or installed there
        return [folder]
    # A build leaves modules that git ignores, such as `_version.py`, and a package needs them.
    hidden = {path for path in ignored if not _is_for_python(path)}
    mixed = {parent for path in hidden for parent in path.parents}

    def parts(path: Path) -> Iterator[Path]:
        if path in mixed:
            for child in path.iterdir():
                yield from parts(child)
        elif path not in hidden and path.exists() and not _leads_to(path, hidden):
            yield path

    tops = (
        path
        for path in folder.iterdir()
        if _is_for_python(path) or (path.is_dir() and path.name.isidentifier())
    )
    return [part for top in tops for part in parts(top)]


def _is_for_python(path: Path) -> bool:
    return path.name == "__pycache__" or path.name.endswith((*all_suffixes(), *_METADATA))


def _leads_to(link: Path, hidden: set[Path]) -> bool:
    """Whether the path is a link to a hidden file. A mount would follow it, and show the file."""
    target = link.resolve() if link.is_symlink() else link
    return target != link and not hidden.isdisjoint((target, *target.parents))
