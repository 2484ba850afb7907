"""One scenario, followed from its first command to its last."""

import re
from collections.abc import Mapping
from pathlib import Path

from ...plan import Scenario, Step
from ...syntax.docker import launch_of
from ..block import Block
from ..checkout.checkouts import Checkouts
from ..script import Script
from ..sources import caption_of
from .folders import Folders
from .invocation import Invocation
from .variables import UnsetRead, Variables

_REDIRECTED = re.compile(r">\s*([^\s;|&)]+)")
# A Python block may name the file that it is to be saved as, or write one.
_SCRIPT = re.compile(r"(?<![\w-])[\w-]+\.(?:py|sh)\b")


class Journey:
    """What the rules share about a scenario. `is_run` says that a Sphinx project runs it."""

    def __init__(
        self, scenario: Scenario, blocks: Mapping[Step, Block], checkouts: Checkouts, is_run: bool
    ) -> None:
        self.scenario, self.blocks, self.checkouts = scenario, blocks, checkouts
        self.calls: list[Invocation] = []  # in the order in which they run
        self.unset: list[tuple[Step, Script, UnsetRead]] = []
        self._variables = Variables(name for step in scenario.steps for name in step.needs.env)
        self._folders = Folders(checkouts, Path(scenario.steps[0].source), is_run=is_run)
        self._folders.note_made(path for path, _ in scenario.downloads)
        for step in scenario.steps:
            written = (_REDIRECTED if blocks[step].scripts else _SCRIPT).findall(step.code)
            self._folders.note_made([*written, step.file or "", step.creates or ""])
            self._folders.note_made(caption_of(step).split())
        for step in sorted(scenario.steps, key=lambda step: step.cleanup):
            if step.cleanup:
                self._variables.leave_containers()
            for script in blocks[step].scripts:
                self._follow(step, script)
        # The checkout that holds the page, unless the reader has another version of it.
        self.home = None if self._folders.has_other_release else self._folders.home

    def _follow(self, step: Step, script: Script) -> None:
        variables = self._variables
        # Pages often leave the `exit` out. One who types `docker` is back on the host.
        if any(launch_of(command)[0] for command in script.commands[:1]):
            variables.leave_containers()
        for event in variables.follow(script, enters=not step.skip and not step.background):
            if isinstance(event, UnsetRead):
                self.unset.append((step, script, event))
                continue
            filled = event._replace(words=[*map(variables.expand, event.words)])
            is_variable = variables.is_set(event.words[0])
            self.calls.append(Invocation(step, script, event, filled, variables.shell, is_variable))
            self._folders.follow(self.calls[-1])
