"""A command needs a file, folder or module that the [repository](#checks-repositories) does not
have, or the command after `git clone` misses the folder that it made.
"""

import posixpath
import re
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

from ...typos import nearest, typo_of
from ..checkout.api import api_of
from ..checkout.filetree import FileTree
from ..findings import Findings, printable, shorten
from ..scenario.invocation import Invocation, NewClone, Spot, stands_for_any
from ..scenario.journey import Journey
from ..scenario.operands import Operand, is_source

EXAMPLE = "git clone https://example.org/acme/engine.git\ncd engines"

_RAW_FILE = re.compile(
    r"https://(?:raw\.githubusercontent\.com/([^/]+/[^/]+)|github\.com/([^/]+/[^/]+)/raw)"
    r"/(?:refs/heads/)?(?:main|master)/([\w./+-]+)"
)
_IN_A_PROJECT = re.compile(
    r"git (checkout|submodule) |python[\d.]* setup\.py"
    r"|(uv |python[\d.]* -m )?pip[\d.]* install (-\S+ )*(\.(\[.*)?|requirements\.txt)( |$)"
)


class _Reason(IntEnum):
    """Why a checkout should have a path that it lacks. The best reason is the highest."""

    NONE, CODE, ELSEWHERE, REMOVED, TYPO, FRESH_CLONE = range(6)


def check_scenario(journey: Journey) -> Findings:
    reported: set[Spot] = set()
    for number, call in enumerate(journey.calls):
        if call.script.is_garbled:
            continue
        if call.new_clone:
            # Between two blocks, the page may tell the reader where to go.
            in_one_block = call.step == journey.calls[number - 1].step
            if found := list(_beside_the_clone(call, call.new_clone, in_one_block)):
                yield found[0]
                continue
        for word, spot, sure in _absent(call, journey):
            if spot not in reported and not call.is_conditional:
                reported.add(spot)
                yield call.finding(word, _message(*spot), sure=sure)


def _absent(call: Invocation, journey: Journey) -> Iterator[tuple[int, Spot, bool]]:
    """The words that name something which a checkout lacks, and whether it surely should not."""
    for operand, _, tried in call.paths:
        reasons = [(_reason(call, operand, spot), spot) for spot in tried]
        reason, spot = max(reasons, key=lambda pair: pair[0], default=(0, None))
        if not reason or not spot or stands_for_any(_lacking(spot)) or "," in operand.path:
            continue
        if not spot.tree.ignores(*(path for tree, path in tried if tree is spot.tree)):
            # A script of which the checkout has no trace may be some other project's.
            is_its_own = call.knows_folder or call.has_cloned or "pytest" in call.filled.words
            yield operand.word, spot, reason > _Reason.CODE or is_its_own
    if call.started and call.module_started:
        packages, stem = call.module_started
        if (absent := api_of(packages).first_missing(stem)) and not stands_for_any(absent):
            yield call.started.word, Spot(packages.tree, f"{stem}.py"), True
    for index, word in enumerate(call.filled.words):
        if match := _RAW_FILE.fullmatch(word):
            tree = journey.checkouts.trees.get(f"github.com/{match[1] or match[2]}".lower())
            if tree and not tree.has(path := posixpath.normpath(match[3])):
                yield index, Spot(tree, path), True


def _lacking(spot: Spot) -> str:
    """The end of a path, from the first name that is not there."""
    return spot.path[len(spot.tree.known_part(spot.path)) :].lstrip("/")


def _reason(call: Invocation, operand: Operand, spot: Spot) -> _Reason:
    tree, path = spot
    folder, name = posixpath.split(path)
    if any(f"{name}.{end}" in tree.names_in(folder) for end in ("template", "example", "sample")):
        return _Reason.NONE  # The reader is to copy that.
    has_folder = "/" in posixpath.normpath(operand.path)
    # Whether the page says that it means the checkout: with `cd`, by a folder that the checkout
    # has, or by being the README of that folder.
    is_inside = (
        call.knows_folder
        or (has_folder and not _lacking(spot).endswith(operand.path.strip("./")))
        or (folder and Path(call.step.source).with_suffix("") == tree.folder / folder / "README")
    )
    is_code = is_source(name) and not name.endswith((".yaml", ".yml", ".toml"))
    is_needed = is_source(name) or operand.use != "name"
    is_telling = is_source(name) and {*name} & {*"-_"}  # `train.py` could be anyone's.
    if call.is_fresh and operand.use != "name":
        return _Reason.FRESH_CLONE
    if tree.without_typo(path) and (is_inside or has_folder or is_code):
        return _Reason.TYPO
    if is_needed and (is_inside or has_folder or is_telling) and tree.once_had(path):
        return _Reason.REMOVED
    if is_needed and (is_inside or is_telling) and len(tree.ending_in(name)) == 1:
        return _Reason.ELSEWHERE
    is_expected = is_code and operand.use != "name"
    if is_expected and tree.is_folder(folder) and (is_inside or _needs_clone(call, operand)):
        return _Reason.CODE
    return _Reason.NONE


def _needs_clone(call: Invocation, operand: Operand) -> bool:
    """Whether a tool such as pip reads the file, on a page that has cloned the checkout."""
    return operand.use == "read" and call.has_cloned


def _message(tree: FileTree, path: str) -> str:
    folder, name = posixpath.split(path)
    moved = nearest(path, tree.ending_in(name)) or "".join(tree.ending_in(name)[:1])
    beside = nearest(name, tree.names_in(folder))
    meant = tree.without_typo(path) or moved or (beside and posixpath.join(folder, beside))
    hint = f"; did you mean `{meant}`?" if meant else ""
    return printable(f"the repository has no `{path[:300]}`{hint}")


def _beside_the_clone(call: Invocation, clone: NewClone, in_one_block: bool) -> Findings:
    """What is wrong with the command after `git clone`, if it does not enter the clone."""
    folder, tree = shorten(clone.folder), clone.tree
    if call.command.name != "cd":
        paths = (each.operand.path for each in call.paths if "/" in each.operand.path[2:])
        is_inside = tree and any(tree.has(posixpath.normpath(path)) for path in paths)
        if clone.is_first_move and (is_inside or _IN_A_PROJECT.match(" ".join(call.filled.words))):
            message = f"this runs outside the clone; `cd {folder}` first"
            yield call.finding(0, message, sure=in_one_block)
        return
    for operand, _, _ in call.paths:
        first = posixpath.normpath(operand.path).partition("/")[0]
        if operand.path.rstrip("/") == f"/{clone.folder}" and clone.is_at_home:
            message = f"the clone is in the home folder; write `cd {folder}`"
            yield call.finding(operand.word, message)
        is_other = (
            first not in {"", "..", ".", clone.folder.partition("/")[0]} and first[0] not in "$~"
        )
        shorter, longer = sorted([first.lower(), clone.folder.lower()], key=len)
        is_meant = shorter in longer or typo_of(shorter, [longer]) or (tree and tree.has(first))
        if is_other and not stands_for_any(first) and (clone.is_first_move or is_meant):
            message = f"the clone is in `{folder}`, and nothing has made `{shorten(first)}`"
            yield call.finding(operand.word, message, sure=in_one_block or bool(is_meant))
