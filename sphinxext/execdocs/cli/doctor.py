"""Show this host's GPUs, container engines and sandbox, and with SRC what can run here live.

The exit status is 0 whatever is found, unless --gpus is given and that many GPUs are not free.
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..extract import load_plan, scenarios_under
from ..hosts import Gpu, Unavailable, find_gpus, lease, simulated, unmet
from ..hosts.abilities import describe, engine_problem
from ..hosts.leases import is_busy, is_leased
from ..plan import Needs, Scenario
from ..rehearsal import sandbox_problem
from ..syntax.bash import parse, text_of, walk
from ..syntax.console import exchanges_of
from ..syntax.docker import ENGINES
from . import CLEAN, FINDINGS
from .recorded import printable


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SRC", nargs="?", type=Path, help="a source folder or one page")
    add("--allow", choices=["root"], help="as --execdocs-allow would")
    add(
        "--gpus",
        metavar="N",
        type=int,
        default=0,
        help="wait for N free GPUs as a scenario would, and fail if they stay busy",
    )


def run(arguments: Namespace) -> int:
    _show_gpus(find_gpus())
    engines = {name: engine_problem(name) for name in ENGINES}
    working = [name for name, problem in engines.items() if not problem]
    print(f"Container engine: {', '.join(working) or 'none'}")
    for name, problem in engines.items():
        if problem:
            print(f"  {name}: {printable(problem)}")
    problem = sandbox_problem()
    print(f"Sandbox for rehearsals: {f'none ({problem})' if problem else 'bubblewrap'}")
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
        state = "leased" if is_leased(gpu) else "busy" if is_busy(gpu, gpus) else "free"
        memory = "memory use unknown" if share is None else f"{share:.0%} of memory in use"
        print(f"  {gpu}: {state}, {memory}")
    if gpus and not simulated() and not os.access("/dev/kfd", os.R_OK | os.W_OK):
        print("  This user cannot open /dev/kfd; outside a container that takes the render group.")


def _show_scenarios(
    scenarios: Sequence[Scenario], engines: Mapping[str, str | None], allow_root: bool
) -> None:
    reasons = {
        scenario.id: unmet(scenario.needs, allow_root=allow_root)
        or next((f"needs a working {e}" for e in _engines_of(scenario) if engines[e]), None)
        for scenario in scenarios
    }
    ready = sum(not reason for reason in reasons.values())
    print(f"Scenarios: {ready} of {len(reasons)} can run here")
    for id, reason in reasons.items():
        print(f"  {printable(id)}: {reason or 'can run'}")


def _engines_of(scenario: Scenario) -> list[str]:
    commands = set(scenario.needs.commands)
    for step in scenario.steps:
        if step.language in ("shell", "console") and not (step.skip or step.optional):
            nodes = (node for exchange in exchanges_of(step) for node in walk(parse(exchange.code)))
            commands.update(text_of(node) for node in nodes if node.type == "command_name")
    return [name for name in ENGINES if name in commands]


def _check_free(count: int) -> int:
    try:
        with lease(Needs(gpus=count), on_wait=lambda why: print(why, flush=True)):
            print(f"Free-memory check: passed, {count} free")
    except Unavailable as error:
        print(f"Free-memory check: failed: {error}")
        return FINDINGS
    return CLEAN
