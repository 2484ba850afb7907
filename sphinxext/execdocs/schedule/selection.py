"""Which scenarios to run, and how to split them evenly."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ..hosts.abilities import gpu_shortage
from ..hosts.gpus import find_gpus
from ..plan import Finding, InputError, Scenario
from ..plan.findings import did_you_mean
from ..plan.text import read_text
from ..results.record import REHEARSED_IN_PART, HostRecord, Mode, Record
from ..results.standing import in_order, is_partial
from ..results.store import write_whole
from .durations import estimates, pack

_WHAT_A_PASS_DEPENDS_ON = ("simulated", "sandboxed", "image_id")


def changed(
    scenarios: Iterable[Scenario],
    records: Iterable[Record],
    mode: Mode,
    here: HostRecord,
    still_hold: Callable[[dict[str, str]], bool] = lambda _: True,
) -> list[Scenario]:
    """Those that have not passed in a run like this one, which `mode` and `here` describe.

    `still_hold` judges a rehearsal's hashes of its stand-ins. No record tells what the folder of
    `--start-in` held, so a pass with it never stands, and with it no pass does.
    """

    def is_alike(host: HostRecord) -> bool:
        return not (host.start_in or here.start_in) and all(
            getattr(host, fact) == getattr(here, fact) for fact in _WHAT_A_PASS_DEPENDS_ON
        )

    last = {
        (run.scenario, run.fingerprint): run
        for run in in_order(records)
        if run.mode == mode and is_alike(run.host) and not run.contributed
        if run.conclusive or (run.steps and not run.interrupted)  # or it left a step unchecked
    }

    def is_due(scenario: Scenario) -> bool:
        run = last.get((scenario.id, scenario.fingerprint))
        if not (run and still_hold(run.standins)):
            return True
        if run.outcome != "passed":  # a rehearsal gets no further than a step that must run live
            return not (run.reason or "").endswith(REHEARSED_IN_PART)
        return mode == "live" and is_partial(scenario, run) and _has_more_gpus(scenario, run)

    return list(filter(is_due, scenarios))


def _has_more_gpus(scenario: Scenario, run: Record) -> bool:
    """Whether this host has the GPUs for an optional step that the run had too few for."""
    wanted = (step.needs for step in scenario.steps if step.optional and not step.skip)
    return any(n.gpus > run.host.gpus and not gpu_shortage(n, find_gpus()) for n in wanted)


def matching(scenarios: Sequence[Scenario], names: Iterable[str], source: str) -> list[Scenario]:
    """By page or id. Only `*` is special, because ids hold brackets."""
    chosen: set[str] = set()
    for name in names:
        fits = re.compile(".*".join(map(re.escape, name.split("*")))).fullmatch
        ids = {scenario.id for scenario in scenarios if fits(scenario.id) or fits(scenario.page)}
        if not ids:
            hint = did_you_mean(name, (scenario.id for scenario in scenarios))
            raise InputError(
                Finding(source, 0, "unknown-scenario", f"nothing is named `{name}`{hint}")
            )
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
    """With its parent's mode and group, so that whoever may write there may write here."""
    with suppress(OSError):  # another run was first; any other error comes again when writing
        folder.mkdir(parents=True)
        shutil.copymode(folder.parent, folder)
        os.chown(folder, -1, folder.parent.stat().st_gid)


def _link_if_first(draft: Path, path: Path) -> None:
    with suppress(FileExistsError):
        os.link(draft, path)
