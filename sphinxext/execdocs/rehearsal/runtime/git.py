"""`git`: clones of repositories that have a stand-in, at the revisions that it names."""

from __future__ import annotations

import os
import re

from .files import write_files
from .world import HOW_TO_ADD, Refused, World, hint, load, note, save

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Call
    from .world import Data

_FATAL = 128
_RECORD = ".git/execdocs"
_REMOTE = r"(?:(?:https?|ssh|git)://(?:[^/@]+@)?|[\w.-]+@)([\w.-]+)(?::\d+/|[:/])(\S+?)(?:\.git)?/?"


def address(url: str) -> str | None:
    """What is the same in every spelling of a repository's URL."""
    parts = re.fullmatch(_REMOTE, url)
    return f"{parts[1]}/{parts[2]}".lower() if parts else None


def main(call: Call) -> None:
    world, verb = call.world, "".join(call.verbs[:1])
    for folder in call.all("C"):
        os.chdir(folder)
    if verb == "clone":
        _clone(call)
    elif verb == "init":
        _start(world.to_write(call.get("folder") or "."), {})
    elif verb not in {"", "config", "lfs"}:
        top = _top()
        clone = load(f"{top}/{_RECORD}")
        if verb in {"checkout", "switch", "reset"}:
            _checkout(call, top, clone)
        elif call.verbs == ["remote", "add"]:
            save(f"{top}/{_RECORD}", clone | {"revisions": _revisions(world, call.get("url"))})
        elif verb == "fetch" and call.all("words")[1:]:
            source, _, name = call.get("words").partition(":")
            files = _find(clone["revisions"], source)
            if clone["revisions"] and name:
                clone["revisions"][name] = files
            save(f"{top}/{_RECORD}", clone | {"fetched": source})
        elif verb == "rev-parse":
            print(top if call.get("show_toplevel") else clone["revision"])


def _clone(call: Call) -> None:
    url = call.get("repository")
    revisions = _revisions(call.world, url)
    name = call.get("folder") or re.split("[/:]", url.rstrip("/"))[-1].removesuffix(".git")
    folder = call.world.to_write(name)
    if os.path.exists(folder) and os.listdir(folder):
        raise Refused(f"destination path '{name}' already exists and is not empty", _FATAL)
    wanted = call.get("branch") or next(iter(revisions), "HEAD")
    _find(revisions, wanted)
    _move(call.world, folder, _start(folder, revisions), wanted)


def _revisions(world: World, url: str) -> Data:
    if not address(url):
        raise Refused(f"repository '{url}' does not exist", _FATAL)
    described = world.standins("@repository")
    revisions: Data = next(
        (each["revisions"] for each in described if each["at"] == address(url)), {}
    )
    if not revisions:
        note(f"{url} is cloned as an empty folder. To give it files, {HOW_TO_ADD}.")
    return revisions


def _start(folder: str, revisions: Data) -> Data:
    clone = {"revisions": revisions, "revision": "HEAD", "files": {}}
    os.makedirs(f"{folder}/.git", exist_ok=True)
    save(f"{folder}/{_RECORD}", clone)
    return clone


def _top() -> str:
    folder = os.getcwd()
    while not os.path.exists(f"{folder}/{_RECORD}"):
        if folder == "/":
            raise Refused("not a git repository (or any of the parent directories)", _FATAL)
        folder = os.path.dirname(folder)
    return folder


def _checkout(call: Call, top: str, clone: Data) -> None:
    wanted = next(iter(call.all("revision")), "HEAD")
    if wanted == "FETCH_HEAD":
        wanted = clone.get("fetched", "HEAD")
    if branch := call.get("b") or call.get("B") or call.get("create"):
        files = clone["files"] if wanted == "HEAD" else _find(clone["revisions"], wanted)
        if clone["revisions"]:
            clone["revisions"][branch] = files
        wanted = branch
    if wanted != "HEAD" and not os.path.exists(wanted):
        _move(call.world, top, clone, wanted)


def _find(revisions: Data, wanted: str) -> Data:
    """The files of a revision. Nothing is known against a repository with no stand-in."""
    short = re.sub(r"^(refs/)?(origin|tags|heads)/", "", wanted)
    for name, files in revisions.items():
        hashes = re.fullmatch(r"[0-9a-f]{4,40} [0-9a-f]{4,40}", f"{name} {short}")
        if name == short or (hashes and (name.startswith(short) or short.startswith(name))):
            return dict(files)
    if revisions:
        raise Refused(f"'{wanted}' is not a known revision{hint(wanted, revisions)}")
    return {}


def _move(world: World, top: str, clone: Data, wanted: str) -> None:
    files = _find(clone["revisions"], wanted)
    for name in clone["files"].keys() - files.keys():
        try:
            if not name.endswith("/"):
                os.remove(f"{top}/{name}")
            os.removedirs(os.path.dirname(f"{top}/{name}"))
        except OSError:
            continue  # already gone, or the folder holds more
    write_files(world.setup, top, files)
    save(f"{top}/{_RECORD}", clone | {"revision": wanted, "files": files})
