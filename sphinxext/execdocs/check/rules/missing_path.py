"""A command needs a file, folder or module that the [repository](#checks-repositories) does not
have, or the command after `git clone` misses the folder that it made.
"""

import posixpath
import re
from enum import IntEnum
from pathlib import Path

from ...typos import nearest, typo_of
from ..findings import BlockFinding, Findings
from ..scenario.invocation import Invocation, Spot
from ..scenario.journey import Journey
from ..scenario.operands import CODE_FILE, SETTINGS, Operand
from ..script import is_real

EXAMPLE = "git clone https://example.org/acme/engine.git\ncd engines"

_IN_A_PROJECT = re.compile(
    r"git (checkout|submodule) |python[\d.]* setup\.py"
    r"|(uv |python[\d.]* -m )?pip[\d.]* install (-\S+ )*(\.(\[.*)?|requirements\.txt)( |$)"
)


class _Reason(IntEnum):
    """Why a checkout should have a path that it lacks. The best reason is the highest."""

    NONE, CODE, ELSEWHERE, REMOVED, TYPO, CERTAIN = range(6)


def check_scenario(journey: Journey) -> Findings:
    reported: set[Spot] = set()
    moves = [call for call in journey.calls if call.clone or call.command.name == "cd"]
    for before, call in zip([None, *journey.calls], journey.calls, strict=False):
        if call.script.is_garbled or call.is_conditional:
            continue
        if before and (finding := _misses_the_clone(before, call, moves)):
            yield finding
            continue
        for operand, tried in call.missing.items():
            reasons = {spot: _reason(call, operand, spot) for spot in reversed(tried)}
            tree, path = spot = max(reasons, key=reasons.__getitem__)
            is_new = reasons[spot] and spot not in reported
            if is_new and not tree.ignores(*(each.path for each in tried)):
                reported.add(spot)
                moved = nearest(path, tree.ending_in(posixpath.basename(path)))
                meant = _without_typo(spot) or moved
                hint = f"; did you mean `{meant}`?" if meant else ""
                # A script of which the checkout has no trace may be some other project's.
                is_its_own = call.knows_folder or call.has_cloned or "pytest" in call.filled.words
                sure = reasons[spot] > _Reason.CODE or is_its_own
                yield call.finding(operand.word, f"the repository has no `{path}`{hint}", sure=sure)


def _reason(call: Invocation, operand: Operand, spot: Spot) -> _Reason:
    tree, path = spot
    (folder, name), lacking = posixpath.split(path), spot.lacking
    is_to_copy = any(f"{path}.{end}" in tree.paths for end in ("template", "example", "sample"))
    if is_to_copy or not is_real(lacking):
        return _Reason.NONE
    if operand.use == "module" or (call.is_fresh and operand.use != "name"):
        return _Reason.CERTAIN
    is_code, has_folder = CODE_FILE.match(name), "/" in posixpath.normpath(operand.path)
    # Whether the page says that it means the checkout: with `cd`, by a folder that the checkout
    # has, or by being the README of that folder.
    is_inside = (
        call.knows_folder
        or (has_folder and not lacking.endswith(operand.path.strip("./")))
        or (folder and Path(call.step.source).with_suffix("") == tree.folder / folder / "README")
    )
    # `train.py` could be anyone's, and `train_chat.py` hardly.
    is_telling = (is_code or name.endswith(SETTINGS)) and {*name} & {*"-_"}
    if (is_inside or has_folder or is_code) and _without_typo(spot):
        return _Reason.TYPO
    if (is_inside or has_folder or is_telling) and path in tree.removed:
        return _Reason.REMOVED
    if (is_inside or is_telling) and len(tree.ending_in(name)) == 1:
        return _Reason.ELSEWHERE
    is_expected = is_inside or (operand.use == "read" and call.has_cloned)
    is_needed = is_code and operand.use != "name" and folder in tree.folders
    return _Reason.CODE if is_expected and is_needed else _Reason.NONE


def _without_typo(spot: Spot) -> str | None:
    """The path that is there if one keystroke, or a script's ending, is put right."""
    known = spot.tree.known_part(spot.path)
    wrong, _, rest = spot.lacking.partition("/")
    for name in spot.tree.folders.get(known, ()):
        meant = posixpath.join(known, name, rest).rstrip("/")
        stem, ending = posixpath.splitext(name)
        # The ending must not make a short name long enough to have typos.
        is_typo = wrong.endswith(ending) and typo_of(wrong.removesuffix(ending), [stem])
        if (is_typo or name in {f"{wrong}.py", f"{wrong}.sh"}) and meant in spot.tree.paths:
            return meant
    return None


def _misses_the_clone(
    cloning: Invocation, call: Invocation, moves: list[Invocation]
) -> BlockFinding | None:
    """What is wrong with the command after `git clone`, if it does not enter the clone."""
    if not cloning.clone or cloning.clone[0].startswith(("/", "~")):
        return None
    (folder, tree), is_first = cloning.clone, cloning is moves[0]
    in_one_block = call.step == cloning.step  # Between two, the page may say where to go.
    if call.command.name != "cd":
        is_outside = is_first and _IN_A_PROJECT.match(" ".join(call.filled.words))
        message = f"this runs outside the clone; `cd {folder}` first"
        return call.finding(0, message, sure=in_one_block) if is_outside else None
    first = posixpath.normpath(call.filled.words[-1]).partition("/")[0]
    shorter, longer = sorted([first.lower(), folder.lower()], key=len)
    is_meant = shorter in longer or typo_of(shorter, [longer]) or (tree and first in tree.paths)
    is_other = first not in {"", "..", ".", "~", "cd", folder.partition("/")[0]} and is_real(first)
    if is_other and not call.uses_made and (is_first or is_meant):
        message = f"the clone is in `{folder}`, and nothing has made `{first}`"
        return call.finding(0, message, sure=in_one_block or bool(is_meant))
    return None
