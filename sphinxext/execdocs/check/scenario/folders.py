"""Which folder of which checkout the reader is in, and where a path leads from there."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from packaging.utils import canonicalize_name

from ...syntax.checkouts import find_checkouts, repository_key
from ...syntax.grammar import Reading
from ..checkout.filetree import FileTree
from ..checkout.modules import modules_in
from ..script import ancestors, is_literal, node_of, reading_of
from .invocation import Invocation, Spot
from .operands import Operand, may_make_anything, operands_of, words_made_by

# A path that may lead into a clone from outside: the clone's name, and the rest.
_THROUGH_THE_TOP = re.compile(r"(?:(?:\$\{?\w+\}?/|~/|\.\.?/)*|/(?:workspace/)?)([\w.-]+)/?(.*)")
_SUBSHELLS = {"subshell", "command_substitution"}
_VENDORED = {"third_party", "third-party", "thirdparty", "3rdparty"}


class Checkouts:
    """The local checkouts that paths are looked up in.

    `home` holds the pages. `trees` has it and those that were given, by `repository_key`.
    """

    def __init__(self, home: Path | None, given: Iterable[tuple[str, str]]) -> None:
        folders = find_checkouts(home or Path("/"), given)
        trees = {folder: FileTree(folder) for folder in filter(None, [home, *folders.values()])}
        self.trees = {key: trees[folder] for key, folder in folders.items()}
        self.home = trees[home] if home else None
        self.home_names = {key.rpartition("/")[2] for key in folders if folders[key] == home}
        self.missing: set[str] = set()  # those that pages clone, and that are not known


class Folders:
    """Follows `cd` and `git clone`.

    On a page that `is_run`, each block starts where the last one ended. On any other, it may also
    start at the top of a clone, or in the page's own folder or one above it.
    """

    def __init__(self, checkouts: Checkouts, page: Path, *, is_run: bool) -> None:
        self._checkouts, self._page, self._is_run = checkouts, page, is_run
        self.home = checkouts.home  # None once the reader has another version of it
        if self.home and _VENDORED.intersection(page.parts[len(self.home.folder.parts) :]):
            self.home = None  # The page is about some other project.
        self._clones: dict[str, FileTree | None] = {}  # by name; None if there is no checkout
        self._here: Spot | None = None
        self._is_lost = False  # whether the reader has entered a folder that no checkout has
        self._is_sure = is_run  # whether the commands above settle which folder this is
        self._is_fresh = False  # whether the clone has only the files that they name
        self._made: set[str] = set()  # every name of a file or folder that something may make
        self._last: Invocation | None = None

    def note_made(self, words: Iterable[str]) -> None:
        """Take every name in the words for a file that may be there from now on."""
        names = {name for word in words for name in re.split(r"[/=:\"']", word)}
        self._made |= {*names, *(name.partition(".tar")[0] for name in names)} - {""}

    def follow(self, call: Invocation) -> None:
        """Fill in the call's folder and paths. Then follow its `cd`, clone or checkout."""
        last, self._last = self._last or call, call
        if last.shell != call.shell:
            self._here = None
        if last.step is not call.step and not self._is_run:
            self._is_sure = self._is_fresh = False
        call.folders = self._starts(call)
        call.knows_folder = self._is_sure and bool(self._here)
        call.is_fresh = call.knows_folder and self._is_fresh
        call.has_cloned = any(self._clones.values())
        trees = filter(None, [*self._clones.values(), self.home])
        call.installed = [modules_in(tree) for tree in trees if not tree.revision]
        operands = operands_of(call.filled, call.started)
        found = {each.word: self._look_up(each, call) for each in operands}
        call.uses_made = any(each.path.partition("/")[0] in self._made for each in operands)
        is_module = call.started.kind == "module"
        call.file = self._module(call) if is_module else found.get(call.started.word)
        self.note_made(words_made_by(call.filled, operands))
        self._is_fresh &= not may_make_anything(call.filled)
        entered = (found[each.word] for each in operands if each.use == "enter")
        self._move(call, next(entered, None))

    def _starts(self, call: Invocation) -> list[Spot]:
        """The folders in which the call may run, the likeliest first."""
        starts = [self._here] if self._here else []
        # Even within one block, a page often starts again from the top with another `cd`.
        if self._is_run or (self._is_sure and (call.command.name != "cd" or self._is_fresh)):
            return starts
        tops = [] if self._is_lost else [*self._clones.values()]
        if self.home and not self._is_lost and all(tree is self.home for tree in tops):
            inside = self._page.parts[len(self.home.folder.parts) : -1]
            starts += [Spot(self.home, "/".join(inside[:n])) for n in range(len(inside), -1, -1)]
        return starts + [Spot(tree, "") for tree in tops if tree]

    def _look_up(self, operand: Operand, call: Invocation) -> Spot | None:
        """Where the path leads. One that a checkout wrongly lacks goes in `call.missing`."""
        tried = self._candidates(operand, call)
        if not tried or posixpath.basename(operand.path) in self._made:
            return None
        if found := [spot for spot in tried if spot.tree.has(spot.path)]:
            return None if found[1:] and operand.use == "enter" else found[0]
        tree, tail = tried[0].tree, posixpath.normpath(operand.path).replace("../", "")
        if not call.knows_folder and (elsewhere := tree.ending_in(tail)):
            return Spot(tree, elsewhere[0]) if len(elsewhere) == 1 and "/" in tail else None
        lacking = (spot.lacking.partition("/")[0] for spot in tried)
        may_lead_out = operand.path.startswith("..") or None in self._clones.values()
        is_in_doubt = may_lead_out and not self._is_sure and operand.use != "run"
        if self._made.isdisjoint(lacking) and not is_in_doubt:
            call.missing[operand] = tried
        return None

    def _candidates(self, operand: Operand, call: Invocation) -> list[Spot]:
        """The places that the path may name, the likeliest first."""
        path = operand.path.removeprefix("$PWD/").removeprefix("./") or "."
        pairs = [(start, path) for start in call.folders if path[:1] not in "/~"]
        stays_here = call.knows_folder and path[0] not in "$~/." and operand.use != "enter"
        if not stays_here and (named := _THROUGH_THE_TOP.fullmatch(path)):
            is_home = not self._is_run and named[1].lower() in self._checkouts.home_names
            if tree := self._clones.get(named[1], self.home if is_home else None):
                # A repository's package often has its name, but `cd NAME` means the repository.
                pairs = [*(pairs if named[2] else ()), (Spot(tree, ""), named[2])]
            elif named[1] in self._clones:
                return []
        spots = (
            Spot(tree, posixpath.normpath(posixpath.join(folder, rest)).removesuffix("."))
            for (tree, folder), rest in pairs
            if is_literal(rest) and "[" not in rest
        )
        return [spot for spot in dict.fromkeys(spots) if spot.path != "." and spot.path[:2] != ".."]

    def _module(self, call: Invocation) -> Spot | None:
        """The checkout's file that `python -m` runs. A missing one goes in `call.missing`."""
        word, name = call.started.word, call.filled.words[call.started.word]
        for modules in call.installed if name.replace(".", "").isidentifier() else ():
            tree = modules.tree
            if stem := modules.stem_of(name, *(e.path for e in call.folders if e.tree is tree)):
                if modules.first_missing(stem):
                    call.missing[Operand(word, f"{stem}.py", "module")] = [Spot(tree, f"{stem}.py")]
                file = modules.file_of(f"{stem}/__main__") or modules.file_of(stem)
                return Spot(tree, file) if file else None
        return None

    def _move(self, call: Invocation, target: Spot | None) -> None:
        name, reading = call.command.name, reading_of(call.filled)
        if name in {"cd", "pushd", "popd", "su", "ssh"}:
            # After a `cd` that may not last, the reader may be anywhere.
            is_brief = any(node.type in _SUBSHELLS for node in ancestors(node_of(call.command)))
            self._here = None if is_brief or call.is_conditional else target
            self._is_sure, self._is_lost = True, not self._here
        elif reading and name == "git" and reading.verbs == ("clone",):
            self._clone(call, reading)
        elif reading and name == "git" and {"checkout", "switch", "reset"} & {*reading.verbs}:
            self._check_out(call.filled.words, reading)
        elif reading and self.home:  # After `pip install NAME==1.0`, the reader has that release.
            pins = (each.replace("[", "=") for each in reading.values("package") if "==" in each)
            names = {canonicalize_name(each.partition("=")[0]) for each in pins}
            if any(each.name in names for each in modules_in(self.home).projects):
                self.home = None

    def _clone(self, call: Invocation, reading: Reading) -> None:
        url = "".join(reading.values("repository")[:1])
        name = url.rstrip("/").removesuffix(".git").replace(":", "/").rpartition("/")[2]
        folder = posixpath.normpath((reading.values("folder") or [name])[0])
        tree = self._checkouts.trees.get(repository_key(url))
        for branch in reading.values("--branch"):
            tree = tree and tree.at(branch)
        if not tree and is_literal(url):
            self._checkouts.missing.add(repository_key(url))
        if name.lower() in self._checkouts.home_names and tree is not self.home:
            self.home = None  # The reader has a fork, or another revision.
        is_plain = reading.understood and is_literal(folder) and not reading.has("--bare", "-C")
        self._clones[posixpath.basename(folder)] = tree if is_plain else None
        call.clone = (folder, tree) if is_plain and folder != "." and url[-1:] != "/" else None
        if self._here:  # The clone is a new folder in the checkout that the reader is in.
            self.note_made([folder])
        self._is_sure, self._is_fresh = True, self._is_fresh or not self._here

    def _check_out(self, words: list[str], reading: Reading) -> None:
        rest = words[words.index(reading.verbs[0]) + 1 :]
        revisions = [word for word in rest if not word.startswith("-")]
        if {"-b", "-B", "-c"} & {*rest}:
            del revisions[:1]  # the name of a new branch
        named = self._clones.get(posixpath.basename("".join(reading.values("-C"))))
        if revisions and "--" not in rest and (old := named or (self._here and self._here.tree)):
            new = old.at(revisions[0])
            self._clones |= {name: new for name, tree in self._clones.items() if tree is old}
            if self._here and self._here.tree is old:
                self._here, self._is_lost = Spot(new, self._here.path) if new else None, not new
            if old is self.home and new is not old:
                self.home = None
            if not new:
                self._checkouts.missing.add(f"{old.folder.name} at {revisions[0]}")
