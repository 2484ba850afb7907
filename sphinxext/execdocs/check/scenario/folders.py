"""Which folder the reader is in, and where a path leads from there.

A *place* is an absolute path in an imagined file system. It starts with `/~`, or with `/?NAME`
for a folder that a variable holds or that the page does not name.
"""

import posixpath
import re
from collections.abc import Iterable
from functools import cache
from itertools import count
from pathlib import Path

from packaging.utils import canonicalize_name

from ...syntax.checkouts import repository_key
from ...syntax.grammar import Reading
from ..checkout.checkouts import Checkouts
from ..checkout.filetree import FileTree
from ..checkout.packages import packages_in
from ..findings import shorten
from ..script import ancestors, is_literal, node_of, reading_of
from .invocation import Invocation, Lookup, NewClone, Spot
from .operands import Operand, may_make_anything, operands_of, words_made_by

_PARENTS = "/?/?/?"  # so that `cd ..` can be followed from a folder that is not known
_HOME_CHECKOUT = f"/?home{_PARENTS}"
_ROOTS = {"$PWD": ".", "${PWD}": ".", "$(pwd)": ".", "$HOME": "/~", "${HOME}": "/~", "~": "/~"}
_VARIABLE = re.compile(r"\$\{?([A-Za-z]\w*)\}?")
_FROM_OUTSIDE = re.compile(r"(?:(?:\$\{?\w+\}?/|~/|\.\.?/)*|/(?:workspace/)?)([\w.-]+)/?(.*)")
_REMEMBERED = 20  # folders that a later block may start in
_VENDORED = {"third_party", "third-party", "thirdparty", "3rdparty"}
_ARCHIVE = re.compile(r"\.(tar(\.\w+)?|tgz|zip|gz|git)$")


class Folders:
    """Follows `cd` and `git clone`, through subshells and containers.

    On a page that `is_run`, each block starts where the last one ended. On any other, the reader
    may be in any folder that the page has used, or in the checkout that holds the page.
    """

    def __init__(self, checkouts: Checkouts, page: Path, *, is_run: bool) -> None:
        self._checkouts, self._is_run = checkouts, is_run
        self._numbers = count()
        self._here = self._anywhere()
        self._is_sure = is_run
        self._visited = [self._here]
        self._clones: dict[str, FileTree | None] = {}  # by place; None if there is no checkout
        self._is_fresh = False
        self._new_clone: str | None = None
        self._made: set[str] = set()  # every name of a file or folder that something may make
        self._pushed: list[str] = []
        self._subshells: list[tuple[int, str]] = []  # where each ends, and the folder to return to
        self._shells: dict[int, str] = {}
        self.has_other_release = False  # of the package that the pages' checkout builds
        self._last: Invocation | None = None
        self.home = checkouts.home  # None once the page has asked for another revision of it
        if self.home and _VENDORED.intersection(page.parts[len(self.home.folder.parts) :]):
            self.home = None  # The page is about some other project.

    def note_made(self, words: Iterable[str]) -> None:
        """Take every name in the words for a file that may be there from now on."""
        for word in words:
            self._made.update(re.split(r"[/=:\"']", word))
            self._made.add(_ARCHIVE.sub("", word.rpartition("/")[2]))
        self._made.discard("")

    def follow(self, call: Invocation) -> None:
        """Tell the call where it runs and where its paths lead, and then do what it does."""
        self._arrive(call)
        starts, operands = self._starts(call), operands_of(call.filled, call.started)
        places = [self._find(operand, starts) for operand in operands]
        call.paths = [*map(self._look_up, operands, places)]
        call.folders = [*filter(None, map(self._spot, starts))]
        call.has_cloned = any(self._clones.values())
        call.knows_folder = self._is_sure and bool(self._spot(self._here))
        call.is_fresh = call.knows_folder and self._is_fresh
        trees = [] if self.has_other_release else [*self._clones.values(), self.home]
        call.packages = [packages_in(tree) for tree in trees if tree and not tree.revision]
        if top := self._new_clone:
            is_first = len(self._visited) == len(self._clones) == 1
            folder = posixpath.relpath(top, self._here)
            call.new_clone = NewClone(folder, self._clones[top], self._here == "/~", is_first)
            if any(each.path.partition("/")[0] in self._made for each in operands):
                call.new_clone = None
        self._new_clone = None
        self.note_made(words_made_by(call.filled, operands))
        self._is_fresh &= not may_make_anything(call.filled)
        self._note_pins(call)
        self._move(call, "".join(places[0][:1]) if places else "")

    def _note_pins(self, call: Invocation) -> None:
        """After `pip install NAME==1.0`, the reader does not have what the checkout builds."""
        pinned = (
            (each for each in call.reading.values("package") if "==" in each)
            if call.reading
            else ()
        )
        names = {canonicalize_name(each.partition("==")[0].partition("[")[0]) for each in pinned}
        if names and self.home and names & {each.name for each in packages_in(self.home).builds}:
            self.has_other_release = True

    def _arrive(self, call: Invocation) -> None:
        """Take account of the blocks, containers and subshells that end or start at a command."""
        last, self._last = self._last or call, call
        is_new = last.script is not call.script or last.step is not call.step
        while self._subshells and (is_new or call.command.starts[0] >= self._subshells[-1][0]):
            self._here = self._subshells.pop()[1]
        if last.shell != call.shell:
            self._shells[last.shell] = self._here
            self._here = self._shells.get(call.shell) or self._anywhere()
        if last.step is not call.step and not self._is_run:
            self._is_sure = self._is_fresh = False

    def _starts(self, call: Invocation) -> list[str]:
        """The places from which the command may run, the likeliest first."""
        # Even within one block, a page often starts again from the top with another `cd`.
        if self._is_run or (self._is_sure and (call.command.name != "cd" or self._is_fresh)):
            return [self._here]
        starts = [self._here, *reversed(self._visited[-_REMEMBERED:]), *self._clones]
        has_left = len(self._visited) > 1 and not self._spot(self._here)
        if self.home and not has_left and all(t is self.home for t in self._clones.values()):
            starts += _above(call.step.source, self.home.folder)
        return list(dict.fromkeys(starts))

    def _find(self, operand: Operand, starts: list[str]) -> list[str]:
        """The one place that a path leads to, or else all where it was looked for."""
        places = [self._place(operand.path, start) for start in starts]
        named = _FROM_OUTSIDE.fullmatch(operand.path)
        starts_here = self._is_sure and operand.path[0] not in "$~/" and operand.use != "enter"
        if named and not (self._is_run or starts_here):
            tops = [top for top in self._clones if posixpath.basename(top) == named[1]]
            if self.home and named[1].lower() in self._checkouts.home_names:
                tops.append(_HOME_CHECKOUT)
            through_top = [self._place(named[2] or ".", top) for top in tops[:1]]
            # A repository's package often has its name, but `cd NAME` means the repository.
            places = places + through_top if named[2] else through_top + places
        known = [*filter(None, places)]
        return [*filter(self._exists, known)][:1] or known

    def _look_up(self, operand: Operand, places: list[str]) -> Lookup:
        spots = [*filter(None, map(self._spot, places))]
        if not spots or posixpath.basename(operand.path) in self._made:
            return Lookup(operand)
        tree, tail = spots[0].tree, re.sub(r"^(\.\.?/|\$[^/]*/)+", "", operand.path).rstrip("/")
        if self._exists(places[0]):
            return Lookup(operand, spots[0])
        if not self._is_sure and (elsewhere := tree.ending_in(tail)):
            is_plain = len(elsewhere) == 1 and "/" in tail
            return Lookup(operand, Spot(tree, elsewhere[0]) if is_plain else None)
        if not self._is_sure and operand.use != "run" and self._may_be_elsewhere(operand.path):
            return Lookup(operand)
        lacking = {
            path[len(tree.known_part(path)) :].strip("/").partition("/")[0] for tree, path in spots
        }
        is_made = not lacking.isdisjoint(self._made)
        if operand.use == "enter":  # What is inside this folder is then not reported again.
            self._made |= lacking
        return Lookup(operand, None, () if is_made else tuple(dict.fromkeys(spots)))

    def _may_be_elsewhere(self, path: str) -> bool:
        """Whether the path may lead out of the checkout, or the reader is in an unknown clone."""
        unknown = (top for top, tree in self._clones.items() if not tree)
        return path.startswith("..") or any(f"{self._here}/".startswith(f"{t}/") for t in unknown)

    def _place(self, path: str, start: str) -> str | None:
        """Where a path leads from `start`. None if that cannot be told."""
        first, _, rest = path.partition("/")
        if first in _ROOTS:
            path = f"{_ROOTS[first]}/{rest}"
        elif variable := _VARIABLE.fullmatch(first):
            start, path = f"/?{variable[1]}{_PARENTS}", rest
        is_plain = is_literal(path) and "[" not in path
        return posixpath.normpath(posixpath.join(start, path)) if is_plain else None

    def _spot(self, place: str) -> Spot | None:
        """The place as a path in the innermost checkout that holds it."""
        trees = {_HOME_CHECKOUT: self.home, **self._clones}
        top = max((top for top in trees if f"{place}/".startswith(f"{top}/")), key=len, default="")
        return Spot(tree, place[len(top) + 1 :]) if (tree := trees.get(top)) else None

    def _exists(self, place: str) -> bool:
        return bool((spot := self._spot(place)) and spot.tree.has(spot.path))

    def _anywhere(self) -> str:
        return f"/?{next(self._numbers)}{_PARENTS}"

    def _move(self, call: Invocation, target: str) -> None:
        command = call.filled
        if command.name in {"cd", "pushd"}:
            subshells = {"subshell", "command_substitution"}
            ends = (n.end_byte for n in ancestors(node_of(command)) if n.type in subshells)
            if end := next(ends, None):
                self._subshells.append((end, self._here))
            if command.name == "pushd":
                self._pushed.append(self._here)
            target = "/~" if command.words == ["cd"] else target
            self._here = target if target and not call.is_conditional else self._anywhere()
            self._visited.append(self._here)
            self._is_sure = True
        elif command.name == "popd":
            self._here = self._pushed.pop() if self._pushed else self._anywhere()
        elif command.name in {"su", "ssh"}:
            self._here = self._anywhere()
        elif command.name == "git" and (reading := reading_of(command)):
            start = self._place("".join(reading.values("-C")[:1]), self._here) or self._anywhere()
            if reading.verbs == ("clone",) and reading.values("repository"):
                self._clone(reading, start)
            elif reading.verbs in {("checkout",), ("switch",), ("reset",)}:
                self._check_out(command.words, start)

    def _clone(self, reading: Reading, start: str) -> None:
        url = reading.values("repository")[0]
        key = repository_key(url)
        name = re.split("[/:]", url.rstrip("/").removesuffix(".git"))[-1]
        top = self._place((reading.values("folder") or [name])[0], start)
        tree = self._checkouts.trees.get(key)
        for branch in reading.values("--branch"):
            tree = tree and tree.at(branch)
        if not tree and is_literal(url):
            self._checkouts.missing.add(key)
        if name.lower() in self._checkouts.home_names and tree is not self.home:
            self.home = None  # The reader has a fork, or another revision.
        is_plain = top and reading.understood and not reading.has("--bare")
        self._clones[top or self._anywhere()] = tree if is_plain else None
        self._new_clone = top if is_plain and not f"{top}".endswith("?") else None
        self._is_sure = self._is_fresh = True
        if self._spot(start):  # It is a new folder inside another checkout.
            self.note_made([top or ""])

    def _check_out(self, words: list[str], start: str) -> None:
        rest = words[
            next((n for n, w in enumerate(words) if w in {"checkout", "switch", "reset"}), 0) :
        ]
        revisions = [word for word in rest[1:] if not word.startswith("-")]
        if {"-b", "-B", "-c"} & {*rest}:
            del revisions[:1]  # the name of a new branch
        if not revisions or "--" in rest or not (spot := self._spot(start)):
            return
        top, tree = start.removesuffix(spot.path).rstrip("/"), spot.tree.at(revisions[0])
        self._clones[top] = tree
        if spot.tree is self.home and tree is not self.home:
            self.home = None
        if not tree:
            self._checkouts.missing.add(f"{spot.tree.folder.name} at {shorten(revisions[0])}")


@cache
def _above(page: str, checkout: Path) -> list[str]:
    """The places of the page's folder and of those above it, in the checkout that holds it."""
    inside = (each for each in Path(page).parents if each.is_relative_to(checkout))
    return [posixpath.normpath(f"{_HOME_CHECKOUT}/{each.relative_to(checkout)}") for each in inside]
