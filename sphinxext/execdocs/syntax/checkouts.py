"""Git checkouts on this host, and which of them is the repository that a page clones."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

_ADDRESS = re.compile(r"(?:[\w+]+://)?(?:[^/@]*@)?(?P<host>[^/:]*)(?::\d+(?=/))?[:/]*(?P<path>.*)")
_REMOTE_URL = re.compile(r'^\s*\[remote\s[^\[]*?^\s*url\s*=\s*"?([^\s"]+)', re.MULTILINE)


def repository_key(url: str) -> str:
    """`host/owner/name`, which is the same for every way of writing one repository's address."""
    match = _ADDRESS.match(url.strip().lower())
    assert match  # Every part is optional.
    path = match["path"].rstrip("/").removesuffix(".git")
    return f"{match['host'].removeprefix('www.')}/{path}"


def enclosing_checkout(path: Path) -> Path | None:
    """The top folder of the git checkout that holds the path."""
    path = path.resolve()
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def find_checkouts(pages: Path, given: Iterable[tuple[str, str | Path]] = ()) -> dict[str, Path]:
    """Checkouts by `repository_key`: the (URL, folder) pairs given, and the one that holds `pages`.

    The latter counts under the URL of each of its remotes. Git is not run.
    """
    home = enclosing_checkout(pages)
    unasked = [(url, home) for url in _remote_urls(home)] if home else []
    return {repository_key(url): Path(folder).resolve() for url, folder in [*unasked, *given]}


def git_folders(files: Path) -> tuple[Path | None, Path | None]:
    """A checkout's own git folder, and the one with its objects. Linked worktrees have two."""
    own = files / ".git"
    if own.is_file():
        own = files / own.read_text("utf-8", "replace").removeprefix("gitdir:").strip()
    common = own / "commondir"
    store = own / common.read_text("utf-8", "replace").strip() if common.is_file() else own
    return (own.resolve(), store.resolve()) if (store / "config").is_file() else (None, None)


def _remote_urls(checkout: Path) -> list[str]:
    try:
        _, store = git_folders(checkout)
        settings = (store / "config").read_text("utf-8", "replace") if store else ""
    except (OSError, ValueError):
        return []
    return _REMOTE_URL.findall(settings)


def ask_git(folder: Path, *arguments: str, feed: str = "", git: str = "git") -> str:
    """What git prints in a folder. It starts no monitor that the checkout's settings name.

    Raises OSError, with git's own words, if git fails or is missing.
    """
    import subprocess  # Stand-ins import this module, and must start fast.

    done = subprocess.run(
        [git, "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments],
        cwd=folder,
        env=without_git_variables(),
        input=feed.encode(),
        capture_output=True,
    )
    if done.returncode:
        raise OSError(f"git cannot read this checkout: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout)


def ignored_in(folder: Path, git: str = "git") -> set[Path]:
    """The files and folders at or below `folder` that git ignores. Raises as `ask_git` does."""
    words = "-c safe.directory=* ls-files -z --others --ignored --exclude-standard --directory"
    return {folder / name for name in ask_git(folder, *words.split(), git=git).split("\0") if name}


def without_git_variables() -> dict[str, str]:
    """The environment for our own git. A hook's variables would point it at another repository."""
    kept = ("GIT_CONFIG", "GIT_EXEC_PATH")  # these tell what to ignore, and where git's parts are
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(kept)
    }
