"""Local repositories that stand in for remote ones. A scenario has its own, so it may push."""

from __future__ import annotations

import os
import re
import subprocess

from ...syntax.checkouts import repository_key
from .files import contents
from .world import CHECKOUT, HOW_TO_ADD, ToolError, World, load, note, save, survey_goes_past

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from .world import Data

FATAL = 128
REQUEST, ANSWER = "request", "answer"  # files in the folder of a checkout's snapshot
_REMOTE = r"(?:(?:https?|ssh|git)://(?:[^/@]+@)?|[\w.-]+@)[\w.-]+(?::\d+/|[:/])\S+"
_SETTINGS = """\
[user]
name = Reader
email = reader@example.org
[advice]
detachedHead = false
[init]
defaultBranch = master
[core]
fsync = none
[gc]
auto = 0
[safe]
directory = *
"""


def address(url: str) -> str | None:
    """The same key for every spelling of a repository's URL. None if it is no such URL."""
    return repository_key(url) if re.fullmatch(_REMOTE, url) else None


class Git:
    """The real git, with no network, and blind to any repository above the folder `ceiling`."""

    def __init__(
        self, program: str | None, ceiling: str, settings: str, env: Mapping[str, str]
    ) -> None:
        """`settings` is where its configuration file is to be kept."""
        if not program:
            raise ToolError("a rehearsal runs the real git, which is not installed", 127)
        self.program = program
        if not os.path.exists(settings):
            with open(settings, "w") as file:
                file.write(_SETTINGS)
        self.env = dict(env) | {
            "GIT_ALLOW_PROTOCOL": "file",
            "GIT_CEILING_DIRECTORIES": ceiling,
            "GIT_CONFIG_SYSTEM": settings,
            "GIT_EDITOR": "true",
            "GIT_PAGER": "cat",
        }

    def ask(self, *words: str, feed: bytes = b"", check: bool = True, **env: str) -> str:
        """What git prints. With `check`, a failure is refused, and without, it gives nothing."""
        command = [self.program, *words]
        done = subprocess.run(command, input=feed, capture_output=True, env=self.env | env)
        if done.returncode and check:
            raise ToolError(os.fsdecode(done.stderr).strip(), FATAL)
        return "" if done.returncode else os.fsdecode(done.stdout).strip()


class Remote:
    """A bare repository in place of a URL.

    `kind` is `described` (by a stand-in), `checkout`, `shallow` (a checkout that lacks history) or
    `unknown` (empty). `revisions` gives the ref of each revision that a stand-in describes.
    """

    def __init__(self, world: World, git: Git, url: str) -> None:
        self._world, self._git, key = world, git, repository_key(url)
        self.folder = f"{world.state}/remotes/{re.sub(r'[^a-z0-9.-]', '_', key)}.git"
        described = world.standin_for("repository", url, lambda each: each["at"] == key)
        self.revisions = {name: _ref(name) for name in described.get("revisions", ())}
        if not os.path.exists(f"{self.folder}/kind"):
            git.ask("init", "--bare", "--template=", "--initial-branch=main", self.folder)
            save(
                f"{self.folder}/kind", self._fill(url, described, world.setup["checkouts"].get(key))
            )
        self.kind: str = load(f"{self.folder}/kind")
        self.url = url

    def ask(self, *words: str, feed: bytes = b"", check: bool = True, **env: str) -> str:
        """Run git in this repository."""
        return self._git.ask(f"--git-dir={self.folder}", *words, feed=feed, check=check, **env)

    def spell(self, word: str, *, as_ref: bool = False) -> str:
        """Translate a revision that the stand-in describes into this repository's hash or ref."""
        revision, colon, target = word.partition(":")
        short = re.sub(r"^(refs/)?(origin|tags|heads)/", "", revision)
        for name, ref in self.revisions.items():
            both = _is_hash(name) and _is_hash(short)
            if both and (name.startswith(short) or short.startswith(name)):
                own = ref.removeprefix("refs/tags/") if as_ref else self.ask("rev-parse", ref)
                return own + colon + target
            if name == short and ref.startswith("refs/tags/"):
                return f"{name}{colon}{target}"
            if name == short and "tags/" in revision and not colon:
                return f"origin/{name}"
        return word

    def described_hash(self, commit: str) -> str | None:
        """The hash by which the stand-in knows a commit of this repository, if it has one."""
        hashes = filter(_is_hash, self.revisions)
        return next((name for name in hashes if self.spell(name).startswith(commit)), None)

    def _fill(self, url: str, described: Data, checkout: str | None) -> str:
        if self.revisions:
            self._commit(described["revisions"])
            return "described"
        if checkout:
            return self._borrow(checkout)
        if not survey_goes_past("repository", url):
            hint = (
                f"name a checkout of it in `execdocs_repositories`, or add a stand-in: {HOW_TO_ADD}"
            )
            note(f"{url} is cloned as an empty folder. To give it files, {hint}.")
        self._commit({"main": {}})
        return "unknown"

    def _commit(self, revisions: Data) -> None:
        """Commit the revisions as one line of history, with the first at its tip."""
        stream = b""
        for mark, (name, files) in enumerate(reversed(revisions.items()), 1):
            head = f"commit {_ref(name)}\nmark :{mark}\ncommitter <> 1000000000 +0000\n"
            stream += head.encode() + _data(name.encode())
            if mark > 1:
                stream += f"from :{mark - 1}\ndeleteall\n".encode()
            for path, entry in files.items():
                data, mode = contents(self._world.setup, entry)
                # git has no empty folders.
                kept = f"{path}.gitkeep" if path.endswith("/") else path
                stream += f"M {mode:o} inline {kept}\n".encode() + _data(data)
        branches = (ref for ref in map(_ref, revisions) if ref.startswith("refs/heads/"))
        default = _ref(next(iter(revisions)))
        if not default.startswith("refs/heads/"):
            default = "refs/heads/" + ("default" if "refs/heads/main" in branches else "main")
            stream += f"reset {default}\nfrom :{len(revisions)}\n".encode()
        self.ask("fast-import", "--quiet", feed=stream)
        self.ask("symbolic-ref", "HEAD", default)

    def _borrow(self, place: str) -> str:
        """Ask for a checkout's snapshot (see `rehearsal.checkouts`), and become a copy of it."""
        import shutil
        import time

        self._world.note_use(CHECKOUT)
        with open(f"{place}/{REQUEST}", "r+b", buffering=0) as pipe:
            pipe.write(b"?")
            while not os.path.exists(f"{place}/{ANSWER}"):
                time.sleep(0.01)
        answer, source = load(f"{place}/{ANSWER}"), f"{place}/git"
        if "error" in answer:
            raise ToolError(answer["error"], FATAL)
        shutil.copytree(f"{source}/refs", f"{self.folder}/refs", dirs_exist_ok=True)
        for name in {"HEAD", "packed-refs", "shallow"}.intersection(os.listdir(source)):
            shutil.copy(f"{source}/{name}", self.folder)
        with open(f"{self.folder}/objects/info/alternates", "w") as file:
            file.write(f"{source}/objects\n")
        return str(answer["kind"])


def _is_hash(revision: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{4,40}", revision) is not None


def _ref(revision: str) -> str:
    if _is_hash(revision):
        return f"refs/tags/commit-{revision}"
    is_release = re.fullmatch(r"v?\d+(\.\w+)+.*", revision)
    return f"refs/{'tags' if is_release else 'heads'}/{revision}"


def _data(data: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(data), data)
