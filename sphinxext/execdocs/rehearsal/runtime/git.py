"""`git`: the real one, with a local repository in place of each remote."""

from __future__ import annotations

import os
import re
import subprocess
import sys

from .remotes import FATAL, Git, Remote, address
from .world import exec_command, note, note_unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Call

_USAGE = 129
_TALK_TO_REMOTES = {"fetch", "pull", "push", "ls-remote", "submodule"}
# These can fail only for want of history, or of files, in a repository that is not all there.
_NEED_HISTORY = {
    *"apply branch checkout cherry-pick describe diff fetch log merge pull rebase".split(),
    *"reset restore rev-parse revert show switch tag worktree".split(),
}
# These failures would be the same if the repository were all there.
_OWN_MISTAKE = rb"can't open patch|does not appear to be a git repository"
_NEED_TRANSPORT = ("depth", "filter", "shallow_since", "shallow_exclude", "single_branch")


def hands_words_on(call: Call) -> bool:
    """Whether the real git gets the words. LFS and submodule fetches are only checked."""
    return call.verbs[:1] != ["lfs"] and call.verbs[:2] != ["submodule", "update"]


def main(call: Call) -> None:
    """Run git, in the end in place of this process."""
    world, words = call.world, list(call.words)
    git = Git(world.setup["git"], world.folder, f"{world.state}/gitconfig", os.environ)
    # After a subcommand, as in `git switch -C main`, the option means something else.
    folders = (
        each for each in call.reading.given if each.parameter in call.reading.level.tool.own_options
    )
    places = [
        word for each in folders if "-C" in each.parameter.names for word in ("-C", each.value)
    ]
    if not hands_words_on(call):
        if call.verbs[0] == "submodule":
            git.ask(*places, "rev-parse", "--git-dir")
        return
    if call.verbs in (["clone"], ["init"]):
        for given in call.reading.find("folder"):
            words[given.index] = call.world.to_write(given.value)
    if call.verbs == ["clone"] and address(call.get("repository")):
        _clone(call, git, words, places)
    elif _NEED_HISTORY.union(_TALK_TO_REMOTES).intersection(call.verbs[:1]):
        listed = git.ask(*places, "config", "--get-regexp", r"^remote\..*\.url$", check=False)
        urls = dict.fromkeys(filter(address, [*words, *listed.split()]))
        _with_remotes(call, git, words, [Remote(world, git, url) for url in urls])
    else:
        exec_command([git.program, *words], git.env)


def _clone(call: Call, git: Git, words: list[str], places: list[str]) -> None:
    [given] = call.reading.find("repository")
    remote = Remote(call.world, git, given.value)
    # By its path a clone shares files and is quick, but then git ignores these options.
    by_url = any(map(call.get, _NEED_TRANSPORT))
    words[given.index] = f"file://{remote.folder}" if by_url else remote.folder
    for branch in call.reading.find("--branch"):
        name = remote.spell(branch.value, as_ref=True)
        words[branch.index] = words[branch.index].removesuffix(branch.value) + name
        if remote.kind in {"unknown", "shallow"} and not remote.ask("show-ref", name, check=False):
            remote.ask("branch", "--", name)
            if remote.kind == "shallow":
                note_unchecked("revision", " ".join(["git", *call.words]))
    folder = "".join(words[each.index] for each in call.reading.find("folder"))
    if not folder:
        folder = re.split("[/:]", given.value.rstrip("/"))[-1].removesuffix(".git")
        if call.get("bare") or call.get("mirror"):
            folder += ".git"
        words.append(folder)
    recursive = {each.index for each in call.reading.find("--recursive", "--recurse-submodules")}
    words = [word for index, word in enumerate(words) if index not in recursive]
    if "lfs" in words[: words.index("clone")]:  # the older spelling, `git lfs clone`
        words.remove("lfs")
    if status := subprocess.call([git.program, *words], env=git.env):
        _explain([remote])
        sys.exit(status)
    git.ask(*places, "-C", folder, "remote", "set-url", call.get("origin") or "origin", given.value)


def _with_remotes(call: Call, git: Git, words: list[str], remotes: list[Remote]) -> None:
    settings = []
    for remote in remotes:
        words = list(map(remote.spell, words))
        settings += ["-c", f"url.file://{remote.folder}.insteadOf={remote.url}"]
    command = [git.program, *settings, *words]
    kinds = {remote.kind for remote in remotes}
    # A page may compare what `rev-parse` prints with the hash that it checked out.
    output = subprocess.PIPE if call.verbs == ["rev-parse"] else None
    done = subprocess.run(command, env=git.env, stdout=output, stderr=subprocess.PIPE)
    for line in os.fsdecode(done.stdout or b"").splitlines():
        described = (remote.described_hash(line) for remote in remotes if len(line) >= 4)
        print(next(filter(None, described), line))
    lenient = kinds & {"unknown", "shallow"} and call.verbs[0] in _NEED_HISTORY
    if (
        done.returncode in {1, FATAL}
        and done.stderr
        and lenient
        and not re.search(_OWN_MISTAKE, done.stderr)
    ):
        call.check()
        if "shallow" in kinds:
            note_unchecked("revision", " ".join(["git", *call.words]))
        return
    sys.stderr.buffer.write(done.stderr)
    sys.stderr.flush()
    if done.returncode and done.returncode != _USAGE and done.stderr:
        _explain(remotes)
    sys.exit(done.returncode)


def _explain(remotes: list[Remote]) -> None:
    for remote in (each for each in remotes if each.revisions):
        note(f"the stand-in for {remote.url} has these revisions: {', '.join(remote.revisions)}")
