"""Copy a user's folder for a scenario, and remove a scenario's folder. Neither harms the user's."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..syntax.checkouts import ask_git, enclosing_checkout, ignored_in


def remove_tree(folder: Path) -> None:
    """Remove all that can be removed, but never enter or change a mount."""
    with suppress(RecursionError):
        _remove_folder(str(folder), None)


def is_full(folder: str | Path, parent: int | None = None) -> bool:
    """Try to remove the folder. True if it is no mount point, and only its contents prevent that.

    The kernel answers EBUSY for a mount point before it looks inside, even for a bind mount, which
    `st_dev` does not reveal.
    """
    try:
        os.rmdir(folder, dir_fd=parent)
    except OSError as error:
        return error.errno in (errno.ENOTEMPTY, errno.EEXIST)
    return False


def _remove_folder(name: str, parent: int | None) -> None:
    if not is_full(name, parent):
        return
    with suppress(OSError):  # some tools leave read-only folders
        os.chmod(name, 0o700, dir_fd=parent)
    with suppress(OSError):
        inside = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
        try:
            for child in os.listdir(inside):  # noqa: PTH208
                try:
                    os.unlink(child, dir_fd=inside)
                except OSError:
                    _remove_folder(child, inside)
        finally:
            os.close(inside)
        os.rmdir(name, dir_fd=parent)


def copy_folder(source: Path, target: Path) -> list[str]:
    """Fill the empty target, less what git ignores. Returns a note for each link left out.

    Nothing in the copy leads back to the source: no link, no remote and no shared git folder.
    Raises OSError, also if git cannot read the checkout.
    """
    source, notes = source.resolve(), []
    if (source / ".git").exists():
        _copy_history(source, target)
    left_out = {target.parent, *(ignored_in(source) if enclosing_checkout(source.parent) else ())}
    for path in _contents(source, left_out):
        copy = target / path.relative_to(source)
        if path.is_symlink():
            aim = Path(os.path.realpath(path))
            if aim.is_relative_to(source):
                copy.symlink_to(os.path.relpath(aim, path.parent))
            else:
                notes.append(f"the link {path} leads out of {source}, so the copy lacks it")
        elif path.is_dir():
            copy.mkdir()
        elif path.is_file():
            shutil.copy2(path, copy)
    return notes


def _copy_history(source: Path, target: Path) -> None:
    """Copy commits and tags, but no settings, hooks or stashes: they may hold a token."""
    # With `--shared`, only what the commits reach is copied. A partial clone lacks some of that.
    is_partial = ".promisor=true" in ask_git(source, "config", "--list")
    options = ["--no-hardlinks" if is_partial else "--shared", "--dissociate", "--template="]
    ask_git(source, "clone", "--no-checkout", "--origin=origin", *options, ".", str(target))
    ask_git(target, "remote", "remove", "origin")
    ask_git(target, "reset", "--quiet")
    remove_tree(target / ".git/logs")  # these name the user, and the source


def _contents(folder: Path, left_out: set[Path]) -> Iterator[Path]:
    """All paths below the folder, parents first, less what git or a submodule ignores."""
    if (folder / ".git").exists():
        left_out = {*left_out, folder / ".git", *ignored_in(folder)}
    for path in folder.iterdir():
        if path not in left_out:
            yield path
            if path.is_dir() and not path.is_symlink():
                yield from _contents(path, left_out)
