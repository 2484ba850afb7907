"""The ways to run a scenario: live on this host, live in an image, or rehearsed."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..hosts.abilities import NEEDS_ROOT, unmet
from ..hosts.leases import Lease, UnavailableError, lease
from ..plan import Needs, Scenario, Step
from ..results.record import HostRecord, Record
from ..syntax.docker import ENGINES
from .containers.engine import GRACE_LEFT, Engine
from .containers.removal import unclaimed
from .containers.wrapper import ROOT_WAS_ASKED
from .containers.wrapper_setup import install_wrappers, without_root
from .options import Options
from .unchecked import Unchecked
from .workspace import Workspace

if TYPE_CHECKING:
    from ..rehearsal import Rehearsal
    from ..results.judge import Judge
    from .containers.image import CleanMachine

NEEDS_A_LIVE_RUN = "needs a live run"
_CALLS_SUDO = f"calls `sudo`, so it {NEEDS_ROOT}"
# Looking for containers that the wrapper did not see takes time, so only such steps prompt it.
_MAY_PASS_THE_WRAPPER = re.compile(r"sudo|su |PATH=|env -|\.sh\b|make")
# With these, a step's `cd -` or `git` would reach the user's own files. A git hook sets the latter.
_LEADING_BACK = """
    OLDPWD GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY
""".split()


class Mode:
    """All that differs between the ways to run, for one scenario."""

    is_live: bool
    is_contained = False  # whether `command` starts the first shell in a container
    forbids_root = False  # whether the kernel keeps set-user-ID programs from gaining rights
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

    def held_back(self) -> str | None:
        """Why what has run since the last call does not count, if so: it was refused root."""
        return None

    def hurry(self, grace: float) -> None:
        """After a signal, limit how long a cleanup step's `docker stop` may wait."""

    def adapt(self, code: str, in_inner_shell: bool) -> str:
        """The code as it has to be typed here."""
        return code

    def judge(
        self, step: Step, reports: Sequence[tuple[str, bytes]], mask: Callable[[str], str]
    ) -> Sequence[str]:
        """What is wrong with the figures in a step's reports."""
        return ()

    def pretended(self) -> Sequence[str]:
        """What was only pretended since the last call. Each leaves the step unchecked."""
        return ()


class Live(Mode):
    """The real tools, on this host. Raises UnavailableError.

    The scenario's GPUs and ports are leased until `held` closes.
    """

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
        self._held = held
        if reason := self._unmet(scenario.needs):
            raise UnavailableError(reason)

        def take(needs: Needs) -> Lease:
            taking = lease(self._from_host(needs), on_wait=options.announce, clear=clear)
            return held.enter_context(taking)

        self._leased, self._why_not_more = self._with_optional_steps(), ""
        try:
            self._lease = take(self._leased)
        except UnavailableError as error:
            if self._leased == scenario.needs:
                raise
            self._leased, self._why_not_more = scenario.needs, str(error)
            self._lease = take(self._leased)
        env = {name: value for name, value in env.items() if name not in _LEADING_BACK}
        self.host, self.env = HostRecord.of(self._lease.gpus), env | self._lease.env
        self._judge: Judge | None = None

    def prepare(self, workspace: Workspace) -> None:
        path, allow_root = self.env.get("PATH", os.defpath), self._options.allow_root
        self._note_control(workspace)
        if not allow_root and (prefix := without_root(path)):
            self.command, self.forbids_root = (*prefix, *self.command), True
        self.setup = install_wrappers(self.env, workspace, self._lease.share, allow_root)
        if any(_MAY_PASS_THE_WRAPPER.search(s.code) for s in self._scenario.steps if not s.skip):
            found = filter(None, (shutil.which(name, path=path) for name in ENGINES))
            engines = [Engine((each,)) for each in found]
            self._held.callback(self._name_strays, engines, unclaimed(engines))

    def held_back(self) -> str | None:
        if not os.access(self._root_was_asked, os.F_OK):
            return None
        self._root_was_asked.unlink()
        return _CALLS_SUDO

    def hurry(self, grace: float) -> None:
        with suppress(OSError):  # with no control folder, there is no container
            self._grace_left.write_text(str(int(grace)))

    def skip_reason(self, step: Step, in_inner_shell: bool) -> str | None:
        if not step.optional:
            return None
        needs, leased = step.needs, self._leased
        is_leased = needs.gpus <= leased.gpus and set(needs.ports) <= set(leased.ports)
        return self._unmet_when_optional(needs) or (None if is_leased else self._why_not_more)

    def judge(
        self, step: Step, reports: Sequence[tuple[str, bytes]], mask: Callable[[str], str]
    ) -> Sequence[str]:
        from ..results.judge import Judge

        self._judge = self._judge or Judge(self._scenario, self.host, self._history())
        failures, notes = self._judge.assess(step, reports, mask)
        self.figures = self._judge.figures
        for note in [] if failures else notes:
            self._options.announce(f"{self._scenario.id}: {note}")
        return failures and [*failures, *notes]

    def _note_control(self, workspace: Workspace) -> None:
        """Find the files through which the runner and the wrappers tell each other things."""
        self._root_was_asked = workspace.control / ROOT_WAS_ASKED
        self._grace_left = workspace.control / GRACE_LEFT

    def _with_optional_steps(self) -> Needs:
        needs = self._scenario.needs
        for step in self._scenario.steps:
            if step.optional and not step.skip and not self._unmet_when_optional(step.needs):
                with suppress(ValueError):
                    needs |= step.needs
        return needs

    def _unmet_when_optional(self, needs: Needs) -> str | None:
        """Why the host cannot meet the needs, commands aside: a step may yet install those."""
        return self._unmet(replace(needs, commands=()))

    def _unmet(self, needs: Needs) -> str | None:
        return unmet(needs, allow_root=self._options.allow_root)

    def _from_host(self, needs: Needs) -> Needs:
        """The needs that have to be leased from this host."""
        return needs

    def _name_strays(self, engines: list[Engine], before: set[str]) -> None:
        for name in sorted(unclaimed(engines) - before):
            message = f"container {name} appeared during the run, untracked; it is left as it is"
            self._options.announce(f"{self._scenario.id}: {message}")


class InImage(Live):
    """The real tools, in a new container of the image."""

    is_contained = True

    def __init__(self, image: CleanMachine, *arguments: Any) -> None:
        """The other arguments are those of `Live`."""
        self._image = image
        super().__init__(*arguments)
        self.host = replace(self.host, image=image.name, image_id=image.id)

    def prepare(self, workspace: Workspace) -> None:
        self._note_control(workspace)
        variables = declared_variables(self._scenario)
        self.command = self._image.create(workspace, variables, self._lease.render_nodes)

    def _unmet(self, needs: Needs) -> str | None:
        reason = unmet(needs, allow_root=True, has_command=self._image.has_command)
        return reason and f"{reason} (in {self._image.name})"

    def _from_host(self, needs: Needs) -> Needs:
        return needs if not needs.ports or self._image.shares_ports else replace(needs, ports=())


class Rehearsed(Mode):
    """Stand-ins for the tools that need a GPU, the network or the host."""

    is_live = False

    def __init__(self, scenario: Scenario, rehearsal: Rehearsal) -> None:
        super().__init__()
        self._scenario, self._rehearsal = scenario, rehearsal
        self.host = HostRecord(os.uname().nodename, sandboxed=rehearsal.sandboxed)
        self._reported = 0

    def prepare(self, workspace: Workspace) -> None:
        workspace.control.mkdir()
        self.stage = self._rehearsal.stage(workspace.folder, declared_variables(self._scenario))
        self.command, self.env = self.stage.command, self.stage.env

    def skip_reason(self, step: Step, in_inner_shell: bool) -> str | None:
        return NEEDS_A_LIVE_RUN if step.needs.live else None

    def adapt(self, code: str, in_inner_shell: bool) -> str:
        return self.stage.adapt(code, in_inner_shell)

    def pretended(self) -> Sequence[str]:
        new = self.stage.unchecked()[self._reported :]
        self._reported += len(new)
        return new


def declared_variables(scenario: Scenario) -> list[str]:
    """The names that its steps require with `env=`."""
    return sorted({name for step in scenario.steps for name in step.needs.env})
