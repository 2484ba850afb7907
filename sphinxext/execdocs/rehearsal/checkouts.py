"""Give a rehearsal's `git clone` a copy of each of the user's checkouts.

The sandbox sees a checkout's git objects, but neither its configuration nor its files, among which
may be a `.env`. So the copy, a snapshot, is made outside the sandbox. That takes long if there are
large new files, so it waits until a stand-in asks for it through a named pipe.
"""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from threading import Thread

from ..syntax.checkouts import git_folders, without_git_variables
from .runtime.remotes import ANSWER, REQUEST, Git
from .runtime.world import ToolError, save


def offer_checkouts(
    checkouts: Mapping[str, Path], folder: Path, git: str | None, *, sandboxed: bool
) -> tuple[dict[str, str], list[str]]:
    """The folder in which to ask for each checkout's snapshot, and options for bubblewrap."""
    places = {files: folder / str(number) for number, files in enumerate(set(checkouts.values()))}
    options: list[str] = []
    for files, place in places.items():
        (place / "borrowed").mkdir(parents=True)
        os.mkfifo(place / REQUEST)
        Thread(target=_answer, args=(files, place, git, sandboxed), daemon=True).start()
        if sandboxed and (store := git_folders(files)[1]):
            options += ["--ro-bind", str(store / "objects"), str(place / "borrowed")]
            for other in _borrowed_objects(store):
                options += ["--ro-bind", other, other]
    return {key: str(places[files]) for key, files in checkouts.items()}, options


def _answer(files: Path, place: Path, program: str | None, sandboxed: bool) -> None:
    """Wait for the first request. Then make the snapshot, and save its kind or the error."""
    try:
        pipe = os.open(place / REQUEST, os.O_RDWR)
    except FileNotFoundError:  # The rehearsal is already over.
        return
    os.read(pipe, 1)
    answer = {"error": f"the checkout {files} could not be copied"}
    try:
        git = Git(program, str(place), str(place / "gitconfig"), without_git_variables())
        answer = {"kind": _snapshot(git, files, place / "git")}
        if sandboxed:
            (place / "git/objects/info/alternates").write_text(f"{place}/borrowed\n")
    except (ToolError, OSError) as error:
        answer = {"error": str(error)}
    finally:
        save(str(place / ANSWER), answer)
        os.close(pipe)


def _snapshot(git: Git, files: Path, bare: Path) -> str:
    """Make a bare repository, and return its kind: `checkout`, or `shallow` if it lacks history.

    It has the checkout's branches and tags. The default branch has the files as they are now.
    """
    if not files.is_dir():
        raise ToolError(f"the checkout {files} is not a folder")
    git.ask("init", "--bare", "--template=", "--initial-branch=main", str(bare))
    ours = f"--git-dir={bare}"
    own, store = git_folders(files)
    head, branch = "", "refs/heads/main"
    if own and store:
        head, branch = _share_history(git, own, store, bare)
    git.ask(ours, f"--work-tree={files}", "-C", str(files), "add", "--all")
    tree = git.ask(ours, "write-tree")
    if not head or tree != git.ask(ours, "rev-parse", f"{head}^{{tree}}"):
        parent = ("-p", head) if head else ()
        head = git.ask(ours, "commit-tree", *parent, "-m", "Changes not yet committed", tree)
    git.ask(ours, "update-ref", branch, head)
    git.ask(ours, "symbolic-ref", "HEAD", branch)
    return "checkout" if own and not (bare / "shallow").exists() else "shallow"


def _share_history(git: Git, own: Path, store: Path, bare: Path) -> tuple[str, str]:
    """Borrow a checkout's objects and copy its refs. Returns its commit and default branch."""
    (bare / "objects/info/alternates").write_text(f"{store}/objects\n")
    (bare / "info").mkdir()
    # With the index, git need not read the files that have not changed.
    for folder, name in ((own, "index"), (store, "shallow"), (store, "info/exclude")):
        if (folder / name).exists():
            shutil.copy2(folder / name, bare / name)

    def theirs(*words: str) -> str:
        return git.ask(f"--git-dir={own}", *words, check=False)

    refs = {}
    for prefix in ("refs/remotes", "refs/remotes/origin", "refs/heads", "refs/tags"):
        for line in theirs(
            "for-each-ref", "--format=%(objectname) %(refname)", prefix
        ).splitlines():
            commit, name = line.split(" ")
            if name.startswith("refs/remotes/"):
                name = "refs/heads/" + name.split("/", 3)[-1]
            refs[name] = commit
    refs.pop("refs/heads/HEAD", None)
    (bare / "packed-refs").write_text("".join(f"{at} {name}\n" for name, at in refs.items()))
    upstream = theirs("symbolic-ref", "refs/remotes/origin/HEAD")
    default = upstream.replace("remotes/origin", "heads") or theirs("symbolic-ref", "HEAD")
    return theirs("rev-parse", "--verify", "HEAD"), default or "refs/heads/main"


def _borrowed_objects(store: Path) -> list[str]:
    """The folders of other repositories on which `git clone --shared` or `--reference` relies."""
    listed = store / "objects/info/alternates"
    lines = listed.read_text("utf-8", "replace").splitlines() if listed.is_file() else []
    return [line for line in lines if line.startswith("/") and Path(line).is_dir()]
