"""Which scenarios to run, and how to split them evenly."""

import hashlib
import heapq
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ..hosts import simulated
from ..plan import Finding, InputError, Scenario
from ..plan.findings import did_you_mean
from ..plan.text import read_text
from .record import Mode, Record
from .standing import History
from .store import write_whole

_FIRST_GUESS = 600.0  # seconds, while nothing at all is recorded


def changed(scenarios: Iterable[Scenario], records: Iterable[Record], mode: Mode) -> list[Scenario]:
    """Those with no standing pass in this mode. Simulated and real runs are kept apart."""
    history = History(
        record
        for record in records
        if record.mode == mode and (mode != "live" or record.host.simulated == simulated())
    )
    return [scenario for scenario in scenarios if history.standing(scenario).state != "verified"]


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


def estimates(scenarios: Iterable[Scenario], records: Sequence[Record]) -> dict[str, float]:
    """Seconds by id: the last pass, as a failure stops early; with none, the others' median."""
    history = History([record for record in records if record.on_hardware] or records)
    times: dict[str, float | None] = {}
    for scenario in scenarios:
        passes = [run.seconds for run in history.runs(scenario) if run.outcome == "passed"]
        times[scenario.id] = max(passes[-1], 0.001) if passes else None
    known = sorted(filter(None, times.values())) or [_FIRST_GUESS]
    return {id: time or known[len(known) // 2] for id, time in times.items()}


def pack(seconds: Mapping[str, float], count: int) -> list[list[str]]:
    """Longest first, each to the emptiest of at most `count` bins."""
    bins: list[list[str]] = [[] for _ in range(min(count, len(seconds)))]
    loads = [(0.0, index) for index in range(len(bins))]
    for id in sorted(seconds, key=lambda id: (-seconds[id], id)):
        load, index = loads[0]
        bins[index].append(id)
        heapq.heapreplace(loads, (load + seconds[id], index))
    return bins


def _agree(
    folder: Path, scenarios: Sequence[Scenario], n: int, proposal: dict[str, int]
) -> dict[str, int]:
    subject = ascii(sorted((scenario.id, scenario.fingerprint) for scenario in scenarios))
    path = folder / ".shards" / f"{hashlib.sha256(subject.encode()).hexdigest()[:32]}-of-{n}"
    ids = sorted(proposal)
    write_whole(path, " ".join(str(proposal[id]) for id in ids), _link_if_first)
    words = read_text(path).split()
    if len(words) != len(ids) or not all(w.isdecimal() and 1 <= int(w) <= n for w in words):
        raise InputError(Finding(str(path), 0, "bad-split", "it is damaged; delete it"))
    return dict(zip(ids, map(int, words), strict=True))


def _link_if_first(draft: Path, path: Path) -> None:
    with suppress(FileExistsError):
        os.link(draft, path)
