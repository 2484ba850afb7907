"""Show this host's GPUs, container engines and sandbox, and with SRC what can run here live.

With SRC it ends with each missing need and how many scenarios that holds back.
The exit status is 0 whatever is found, unless --gpus is given and that many GPUs are not free.
"""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from shutil import which

from ..extract import load_plan, scenarios_under
from ..hosts.abilities import describe, engine_error, shortfalls
from ..hosts.gpus import Gpu, find_gpus, simulated
from ..hosts.leases import UnavailableError, lease, state_of
from ..plan import Needs, Scenario
from ..plan.wording import printable
from ..rehearsal import why_no_sandbox
from ..run.workspace import clear_abandoned
from ..schedule.fleet import with_engines
from ..syntax.docker import ENGINES
from . import CLEAN, FINDINGS
from .printing import table

_GRACE = 2.0  # seconds; what a killed run left has nothing to save


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SRC", nargs="?", type=Path, help="a source folder or one page")
    add("--allow", choices=["root"], help="count steps that need root as able to run")
    add("--clear", action="store_true", help="first remove what your killed runs left behind")
    add(
        "--gpus",
        metavar="N",
        type=int,
        default=0,
        help="do as --clear, then wait for N free GPUs; fail if they stay busy",
    )


def run(arguments: Namespace) -> int:
    if arguments.clear or arguments.gpus > 0:
        _clear(retry=True)
    _show_gpus(find_gpus())
    engines = {name: engine_error(name) for name in ENGINES}
    working = [name for name, error in engines.items() if not error]
    print(f"Container engine: {', '.join(working) or 'none'}")
    for name, error in engines.items():
        if error:
            print(f"  {name}: {printable(error)}")
    error = why_no_sandbox()
    print(f"Sandbox for rehearsals: {f'none ({error})' if error else 'bubblewrap'}")
    if source := arguments.source:
        _show_scenarios(scenarios_under(load_plan(source), source), engines, bool(arguments.allow))
    return _check_free(arguments.gpus) if arguments.gpus > 0 else CLEAN


def _show_gpus(gpus: Sequence[Gpu]) -> None:
    cards = len({gpu.card for gpu in gpus})
    print(
        f"GPUs: {describe(gpus)}"
        + (f", partitions of {cards} physical" if cards < len(gpus) else "")
        + (", simulated by EXECDOCS_SYSFS" if simulated() else "")
    )
    for gpu in gpus:
        share = gpu.memory_in_use()
        memory = "memory use unknown" if share is None else f"{share:.0%} of memory in use"
        print(f"  {gpu}: {state_of(gpu, gpus)}, {memory}")
    if gpus and not simulated() and not os.access("/dev/kfd", os.R_OK | os.W_OK):
        print("  This user cannot open /dev/kfd; outside a container that takes the render group.")


def _show_scenarios(
    scenarios: Sequence[Scenario], engines: Mapping[str, str | None], allow_root: bool
) -> None:
    broken = {name for name, error in engines.items() if error}
    reasons, lacks = {}, set()
    for scenario in scenarios:
        needs = with_engines(scenario)
        others = tuple(name for name in needs.commands if name not in broken)
        whys = reasons[scenario.id] = list(shortfalls(replace(needs, commands=others), allow_root))
        whys += (f"needs a working {name}" for name in needs.commands if name in broken)
        if scenario.runs_nothing:
            whys.append("all its steps are skipped")
        lacks |= {f"command={name}" for name in needs.commands if name in broken or not which(name)}
        lacks |= {f"env={name}" for name in needs.env if not os.environ.get(name)}
    print(f"Scenarios: {sum(not why for why in reasons.values())} of {len(reasons)} can run here")
    for id, whys in reasons.items():
        print(f"  {printable(id)}: {'; '.join(whys) or 'can run'}")
    if counts := Counter(why for whys in reasons.values() for why in whys).most_common():
        print(f"\n{table(('Scenarios', 'Held back by'), [(str(n), why) for why, n in counts])}")
    if lacks:
        print(f"\nTo plan without what you will not add: matrix --lacks {','.join(sorted(lacks))}")


def _clear(retry: bool = False) -> None:
    for message in clear_abandoned(_GRACE, retry):
        print(message[0].upper() + message[1:], flush=True)


def _check_free(count: int) -> int:
    try:
        with lease(Needs(gpus=count), on_wait=lambda why: print(why, flush=True), clear=_clear):
            print(f"Free-memory check: passed, {count} free")
    except UnavailableError as error:
        print(f"Free-memory check: failed: {error}")
        return FINDINGS
    return CLEAN
