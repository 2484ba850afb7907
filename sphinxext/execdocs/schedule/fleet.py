"""What a fleet of runners has, and so which scenarios it can take."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..plan import Needs, Scenario
from ..plan.languages import is_shell
from ..plan.needs import GIB
from ..syntax.docker import ENGINES


class Fleet(NamedTuple):
    """The runners. They are taken to meet every need that is not ruled out here."""

    sizes: Sequence[int] = ()  # GPUs on each kind of runner; empty stands for any number
    arch: str | None = None
    root: bool = True
    lacks: Needs = Needs()  # variables, commands and a size of memory that no runner has

    def refusal(self, scenario: Scenario) -> str | None:
        """Why no runner can take the scenario."""
        if scenario.runs_nothing:
            return "all its steps are skipped"
        needs = with_engines(scenario) if self.lacks.commands else scenario.needs
        return next(self._shortfalls(needs), None)

    def gpus_for(self, scenario: Scenario) -> int:
        """How many GPUs it takes to run the scenario with each optional step that can run."""
        needs = scenario.needs
        for step in scenario.steps:
            if step.optional and not step.skip and not any(self._shortfalls(step.needs)):
                with suppress(ValueError):  # two architectures
                    needs |= step.needs
        return needs.gpus

    def runner(self, gpus: int) -> int:
        """The smallest size of runner that has so many."""
        return min((size for size in self.sizes if size >= gpus), default=gpus)

    def _shortfalls(self, needs: Needs) -> Iterator[str]:
        if needs.reboot:
            yield "needs a reboot, so it is only ever rehearsed"
        if self.sizes and needs.gpus > max(self.sizes):
            yield f"needs {needs.gpus} GPUs, and the largest runner has {max(self.sizes)}"
        if self.arch and needs.arch not in (None, self.arch):
            yield f"needs {needs.arch}, and the runners have {self.arch}"
        if needs.root and not self.root:
            yield "needs root, which the runners do not allow"
        lacking = [
            *(f"the environment variable {name}" for name in needs.env if name in self.lacks.env),
            *(f"the command {name}" for name in needs.commands if name in self.lacks.commands),
        ]
        if 0 < self.lacks.vram <= needs.vram:
            lacking.append(f"GPUs with {needs.vram / GIB:.4g} GiB")
        yield from (f"needs {what}, which the runners lack" for what in lacking)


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
