"""The two ways to run a scenario: rehearsed with stand-ins, or live."""

import os
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from .. import hosts
from ..plan import Needs, Scenario, Step
from ..results.record import HostRecord, Mode
from ..run.session import Setting
from ..run.workspace import Workspace, remove_tree


class Stage(NamedTuple):
    setting: Setting
    excuse: Callable[[Step, bool], str | None]


class Reservation(NamedTuple):
    host: HostRecord
    stage: Callable[[Workspace], Stage]


@dataclass
class Live:
    allow_root: bool
    announce: Callable[[str], None]
    name: Mode = "live"
    env: dict[str, str] = field(default_factory=lambda: dict(os.environ))

    @contextmanager
    def reserve(self, scenario: Scenario) -> Iterator[Reservation]:
        """Raises hosts.Unavailable."""
        if reason := hosts.unmet(scenario.needs, allow_root=self.allow_root):
            raise hosts.Unavailable(reason)
        with ExitStack() as held:
            needs, why_not = self._with_optional_steps(scenario), ""
            try:
                lease = held.enter_context(hosts.lease(needs, on_wait=self.announce))
            except hosts.Unavailable as refusal:
                if needs == scenario.needs:
                    raise
                needs, why_not = scenario.needs, str(refusal)
                lease = held.enter_context(hosts.lease(needs, on_wait=self.announce))

            def excuse(step: Step, in_container: bool) -> str | None:
                if not step.optional:
                    return None
                is_leased = step.needs.gpus <= needs.gpus and set(step.needs.ports) <= set(
                    needs.ports
                )
                return self._unmet(step.needs) or (None if is_leased else why_not)

            setting = Setting(self.env | lease.env, render_nodes=lease.render_nodes)
            host = HostRecord(os.uname().nodename, len(lease.gpus), simulated=lease.simulated)
            for gpu in lease.gpus[:1]:
                host = replace(host, product=gpu.product, arch=gpu.arch, partition=gpu.partition)
            yield Reservation(host, lambda workspace: Stage(setting, excuse))

    def _with_optional_steps(self, scenario: Scenario) -> Needs:
        needs = scenario.needs
        for step in scenario.steps:
            if step.optional and not step.skip and not self._unmet(step.needs):
                with suppress(ValueError):
                    needs |= step.needs
        return needs

    def _unmet(self, needs: Needs) -> str | None:
        return hosts.unmet(replace(needs, commands=()), allow_root=self.allow_root)


class Rehearsed:
    name: Mode = "rehearsal"

    def __init__(self, standins: Path | None) -> None:
        from ..rehearsal import Rehearsal

        folder = Path(tempfile.mkdtemp(prefix="execdocs-standins-")).resolve()
        self.close = weakref.finalize(self, remove_tree, folder)
        self._rehearsal = Rehearsal(standins, folder)

    @contextmanager
    def reserve(self, scenario: Scenario) -> Iterator[Reservation]:
        def stage(workspace: Workspace) -> Stage:
            workspace.control.mkdir()
            staged = self._rehearsal.stage(workspace.folder, declared_variables(scenario))

            def excuse(step: Step, in_container: bool) -> str | None:
                return "needs a live run" if step.needs.live else staged.refusal(step, in_container)

            return Stage(
                Setting(staged.env, staged.command, live=False, adapt=staged.adapt), excuse
            )

        yield Reservation(
            HostRecord(os.uname().nodename, sandboxed=self._rehearsal.sandboxed), stage
        )


def declared_variables(scenario: Scenario) -> list[str]:
    return sorted({name for step in scenario.steps for name in step.needs.env})
