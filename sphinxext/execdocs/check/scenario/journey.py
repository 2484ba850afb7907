"""One scenario, followed from its first command to its last."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tree_sitter import Node

from ...plan import Scenario, Step
from ..block import Block, PythonCode
from ..checkout.modules import Modules, modules_in
from ..script import Script
from ..sources import caption_of
from .folders import Checkouts, Folders
from .invocation import Invocation
from .variables import Variables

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
        self.variables = Variables(name for step in scenario.steps for name in step.needs.env)
        folders = Folders(checkouts, Path(scenario.steps[0].source), is_run=is_run)
        folders.note_made(path for path, _ in scenario.downloads)
        for step in scenario.steps:
            written = (_REDIRECTED if blocks[step].scripts else _SCRIPT).findall(step.code)
            folders.note_made([*written, step.file or "", step.creates or "", *caption_of(step)])
        for step in sorted(scenario.steps, key=lambda step: step.cleanup):
            for script in blocks[step].scripts:
                for command in self.variables.follow(step, script):
                    filled = command._replace(words=[*map(self.variables.expand, command.words)])
                    call = Invocation(step, script, command, filled, self.variables.shell)
                    folders.follow(call)
                    self.calls.append(call)
        self.home = folders.home  # the pages' checkout, unless the reader has another version

    def assignments(self) -> Iterator[tuple[Step, Script, Node]]:
        """Each assignment to a shell variable."""
        for step, block in self.blocks.items():
            for script in block.scripts:
                nodes = (node for node in script.nodes if node.type == "variable_assignment")
                yield from ((step, script, node) for node in nodes)

    def python(self) -> Iterator[tuple[Modules, Step, PythonCode]]:
        """Each piece of Python code, if the reader has the packages of the pages' checkout."""
        for step, block in self.blocks.items():
            if self.home and block.python and (modules := modules_in(self.home)).packages:
                yield from ((modules, step, python) for python in block.python)
