"""The two ways to run a scenario: live, or rehearsed with stand-ins."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from .. import hosts
from ..plan import Needs, Scenario, Step
from ..results.record import HostRecord, Record
from .containers.wrapper_setup import install_shim
from .options import Options
from .unchecked import Unchecked
from .workspace import Workspace, private_folder

if TYPE_CHECKING:
    from ..rehearsal import Rehearsal
    from ..results.judge import Judge

NEEDS_A_LIVE_RUN = "needs a live run"


class Mode:
    """All that differs between the two, for one scenario."""

    is_live: bool
    is_contained = False  # whether `command` starts the first shell in a container
    host: HostRecord
    command: Sequence[str] = ("bash", "--noprofile", "--norc")  # starts the host's shell
    env: dict[str, str]  # its variables
    setup = ""  # code for each new shell

    def __init__(self) -> None:
        self.figures: dict[str, float] = {}
        self.unchecked = Unchecked()

    def prepare(self, workspace: Workspace) -> None:
        """Set `env`, and whatever else depends on the scenario's folder."""
        raise NotImplementedError

    def skip_reason(self, step: Step, in_inner_shell: bool) -> str | None:
        """Why the step cannot run here, if it cannot."""
        raise NotImplementedError

    def adapt(self, code: str, in_inner_shell: bool) -> str:
        """The code as it has to be typed here."""
        return code

    def judge(
        self, step: Step, reports: Sequence[tuple[str, bytes]], mask: Callable[[str], str]
    ) -> Sequence[str]:
        """What is wrong with the figures in a step's reports."""
        return ()

    def pretended(self) -> Sequence[str]:
        """All that was only pretended so far. Each new entry leaves the last step unchecked."""
        return ()


class Live(Mode):
    """The real tools, with GPUs and ports leased until `held` closes. Raises hosts.Unavailable."""

    is_live = True

    def __init__(
        self,
        scenario: Scenario,
        options: Options,
        env: dict[str, str],
        held: ExitStack,
        clear: Callable[[], None],
        history: Callable[[], Sequence[Record]],
    ) -> None:
        super().__init__()
        self._scenario, self._options, self._history = scenario, options, history
        if reason := hosts.unmet(scenario.needs, allow_root=options.allow_root):
            raise hosts.Unavailable(reason)

        def take(needs: Needs) -> hosts.Lease:
            return held.enter_context(hosts.lease(needs, on_wait=options.announce, clear=clear))

        self._leased, self._why_not_more = self._with_optional_steps(), ""
        try:
            self._lease = take(self._leased)
        except hosts.Unavailable as refusal:
            if self._leased == scenario.needs:
                raise
            self._leased, self._why_not_more = scenario.needs, str(refusal)
            self._lease = take(self._leased)
        self.host, self.env = HostRecord.of(self._lease), env | self._lease.env
        self._judge: Judge | None = None

    def prepare(self, workspace: Workspace) -> None:
        self.setup = install_shim(private_folder(), self.env, workspace, lambda: self._lease.share)

    def skip_reason(self, step: Step, in_inner_shell: bool) -> str | None:
        if not step.optional:
            return None
        needs, leased = step.needs, self._leased
        is_leased = needs.gpus <= leased.gpus and set(needs.ports) <= set(leased.ports)
        return self._unmet(needs) or (None if is_leased else self._why_not_more)

    def judge(
        self, step: Step, reports: Sequence[tuple[str, bytes]], mask: Callable[[str], str]
    ) -> Sequence[str]:
        from ..results.judge import Judge
        from ..results.reports import report_of

        self._judge = self._judge or Judge(self._scenario, self.host, self._history)
        complaints, notes = self._judge.assess(report_of(self._scenario, step), reports, mask)
        self.figures = self._judge.figures
        for note in [] if complaints else notes:
            self._options.announce(f"{self._scenario.id}: {note}")
        return complaints and [*complaints, *notes]

    def _with_optional_steps(self) -> Needs:
        needs = self._scenario.needs
        for step in self._scenario.steps:
            if step.optional and not step.skip and not self._unmet(step.needs):
                with suppress(ValueError):
                    needs |= step.needs
        return needs

    def _unmet(self, needs: Needs) -> str | None:
        """An earlier step may install a command, so only the shell can tell of those."""
        return hosts.unmet(replace(needs, commands=()), allow_root=self._options.allow_root)


class Rehearsed(Mode):
    """Stand-ins for the tools that need a GPU, the network or the host."""

    is_live = False

    def __init__(self, scenario: Scenario, rehearsal: Rehearsal) -> None:
        super().__init__()
        self._scenario, self._rehearsal = scenario, rehearsal
        self.host = HostRecord(os.uname().nodename, sandboxed=rehearsal.sandboxed)

    def prepare(self, workspace: Workspace) -> None:
        workspace.control.mkdir()
        self.stage = self._rehearsal.stage(workspace.folder, declared_variables(self._scenario))
        self.command, self.env = self.stage.command, self.stage.env

    def skip_reason(self, step: Step, in_inner_shell: bool) -> str | None:
        return NEEDS_A_LIVE_RUN if step.needs.live else None

    def adapt(self, code: str, in_inner_shell: bool) -> str:
        return self.stage.adapt(code, in_inner_shell)

    def pretended(self) -> Sequence[str]:
        return self.stage.unchecked()


def declared_variables(scenario: Scenario) -> list[str]:
    """The names that its steps require with `env=`."""
    return sorted({name for step in scenario.steps for name in step.needs.env})
