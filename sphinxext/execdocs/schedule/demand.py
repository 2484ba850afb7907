"""What a project asks of a runner, need by need."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..plan import Needs, Scenario
from ..plan.languages import is_shell
from ..syntax.docker import ENGINES


def by_need(scenarios: Iterable[Scenario]) -> dict[Needs, list[Scenario]]:
    """Each single need and the scenarios that cannot run without it, the most wanted first."""
    wanting = defaultdict(list)
    for scenario in scenarios:
        for need in _singly(with_engines(scenario)):
            wanting[need].append(scenario)
    return dict(sorted(wanting.items(), key=lambda item: -len(item[1])))


def with_engines(scenario: Scenario) -> Needs:
    """The scenario's needs, and the container engines that it calls without saying so."""
    from ..syntax.bash import ShellCode  # loads tree-sitter, which most callers can do without
    from ..syntax.console import exchanges_of

    called = {
        command.name
        for step in scenario.steps
        if is_shell(step.language) and not (step.skip or step.optional)
        if any(engine in step.code for engine in ENGINES)
        for exchange in exchanges_of(step)
        for command in ShellCode(exchange.code).commands
    }
    return scenario.needs | Needs(commands=tuple(called.intersection(ENGINES)))


def _singly(needs: Needs) -> Iterator[Needs]:
    """Each need by itself. Ports are left out: one may be taken, but no host lacks it."""
    if needs.gpus:
        yield Needs(gpus=needs.gpus, arch=needs.arch, vram=needs.vram)
    yield from (Needs(env=(name,)) for name in needs.env)
    yield from (Needs(commands=(name,)) for name in needs.commands)
    if needs.root:
        yield Needs(root=True)
    if needs.reboot:
        yield Needs(reboot=True)
