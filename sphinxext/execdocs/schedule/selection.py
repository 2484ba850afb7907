"""Which scenarios to run, and how to split them evenly."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from operator import attrgetter
from pathlib import Path

from ..hosts.abilities import gpu_shortage
from ..hosts.gpus import find_gpus
from ..plan import Finding, InputError, Scenario
from ..plan.findings import refuse_unknown
from ..plan.text import read_text
from ..results.record import REHEARSED_IN_PART, HostRecord, Mode, Record
from ..results.standing import in_order, is_partial
from ..results.store import write_whole
from .durations import estimates, pack
from .fleet import Fleet

# What a run must share with a pass for that to stand.
_conditions = attrgetter("simulated", "sandboxed", "image", "image_id")


def changed(
    scenarios: Iterable[Scenario],
    records: Iterable[Record],
    mode: Mode,
    here: HostRecord,
    still_hold: Callable[[dict[str, str]], bool] = lambda _: True,
) -> list[Scenario]:
    """For `--changed`: those that have not passed in a run like this, in `mode` on the host `here`.

    A pass does not stand if this host has the GPUs for an optional step that it left out, or if
    `still_hold` rejects its hashes of the stand-ins.
    """
    passes = _passes(records, mode, here)

    def is_due(scenario: Scenario) -> bool:
        run = passes.get((scenario.id, scenario.fingerprint))
        if not (run and still_hold(run.standins)):
            return True
        if mode != "live" or not is_partial(scenario, run):
            return False
        wanted = (step.needs for step in scenario.steps if step.optional and not step.skip)
        return any(n.gpus > run.host.gpus and not gpu_shortage(n, find_gpus()) for n in wanted)

    return list(filter(is_due, scenarios))


def due(
    scenarios: Iterable[Scenario],
    records: Iterable[Record],
    max_age: timedelta | None,
    fleet: Fleet,
) -> list[Scenario]:
    """For a fleet: those with no fresh pass on hardware, or with one that had too few GPUs."""
    passes, now = _passes(records, "live", HostRecord()), datetime.now(timezone.utc)

    def is_due(scenario: Scenario) -> bool:
        run = passes.get((scenario.id, scenario.fingerprint))
        if not run or (max_age is not None and now - run.moment > max_age):
            return True
        return is_partial(scenario, run) and fleet.gpus_for(scenario) > run.host.gpus

    return list(filter(is_due, scenarios))


def _passes(
    records: Iterable[Record], mode: Mode, here: HostRecord
) -> dict[tuple[str, str], Record]:
    """By id and fingerprint, the last run of this kind that reached a step, if it passed.

    A rehearsal has passed if it got as far as a step that must run live.
    """
    last = {
        (run.scenario, run.fingerprint): run
        for run in in_order(records)
        if run.mode == mode and _conditions(run.host) == _conditions(here)
        if not (run.contributed or _has_unrecorded_input(run.host) or _has_unrecorded_input(here))
        if run.conclusive or (run.steps and not run.interrupted)
    }
    return {
        key: run
        for key, run in last.items()
        if run.outcome == "passed" or (run.reason or "").endswith(REHEARSED_IN_PART)
    }


def _has_unrecorded_input(host: HostRecord) -> bool:
    """Whether a run gets files that no record describes. No pass stands for or by such a run."""
    return host.start_in or host.image_options


def matching(scenarios: Sequence[Scenario], names: Iterable[str], source: str) -> list[Scenario]:
    """Those with one of the names as their page or id. Only `*` is special: ids hold brackets."""
    chosen: set[str] = set()
    for name in names:
        fits = re.compile(".*".join(map(re.escape, name.split("*")))).fullmatch
        ids = {scenario.id for scenario in scenarios if fits(scenario.id) or fits(scenario.page)}
        if not ids:
            refuse_unknown([name], [scenario.id for scenario in scenarios], source)
        chosen |= ids
    return [scenario for scenario in scenarios if scenario.id in chosen]


def shard(
    scenarios: Sequence[Scenario],
    records: Sequence[Record],
    k: int,
    n: int,
    *,
    folder: Path | None = None,
    due: Sequence[Scenario] | None = None,
) -> list[Scenario]:
    """The Kth of N shards of `scenarios`, less what is not `due`, balanced by recorded time.

    A shard that starts late sees the records of the early ones, and would split differently.
    So the first to come leaves its split in `folder`, and the others follow it.
    """
    seconds = estimates(scenarios, records)
    wanted = set(seconds) if due is None else {scenario.id for scenario in due}
    numbers: dict[str, int] = {}
    for group in (wanted, seconds.keys() - wanted):
        for number, ids in enumerate(pack({id: seconds[id] for id in group}, n), 1):
            numbers |= dict.fromkeys(ids, number)
    if folder:
        numbers = _agree(folder, scenarios, n, numbers)
    return [s for s in scenarios if numbers[s.id] == k and s.id in wanted]


def _agree(
    folder: Path, scenarios: Sequence[Scenario], n: int, proposal: dict[str, int]
) -> dict[str, int]:
    """Each id's shard by the saved split, which is this proposal if there was none."""
    subject = ascii(sorted((scenario.id, scenario.fingerprint) for scenario in scenarios))
    path = folder / ".shards" / f"{hashlib.sha256(subject.encode()).hexdigest()[:32]}-of-{n}"
    ids = sorted(proposal)
    if not path.exists():
        _make_like_its_parent(path.parent)
        write_whole(path, " ".join(str(proposal[id]) for id in ids), _link_if_first)
    words = read_text(path).split()
    if len(words) != len(ids) or not all(w.isdecimal() and 1 <= int(w) <= n for w in words):
        raise InputError(Finding(str(path), 0, "bad-split", "it is damaged; delete it"))
    return dict(zip(ids, map(int, words), strict=True))


def _make_like_its_parent(folder: Path) -> None:
    """Make the folder with its parent's mode, so that the same users may write."""
    with suppress(OSError):  # another run was first; any other error comes again when writing
        folder.mkdir(parents=True)
        shutil.copymode(folder.parent, folder)


def _link_if_first(draft: Path, path: Path) -> None:
    """Publish the draft, unless another shard has published its own."""
    with suppress(FileExistsError):
        os.link(draft, path)
