"""A command at the moment when a reader enters it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...plain import UNKNOWN
from ...plan import Step
from ...syntax.commands import Command
from ...syntax.docker import ENGINES
from ...syntax.grammar import Given, Reading
from ..checkout.filetree import FileTree
from ..checkout.modules import Modules
from ..checkout.programs import grammar_of_file, grammar_of_script
from ..findings import BlockFinding, Findings
from ..script import Script, ancestors, is_real, node_of, reading_of
from .operands import Operand, Started, started_by

_BRANCHES = {"if_statement", "case_statement", "while_statement", "function_definition"}


class Spot(NamedTuple):
    """A path in a checkout, from its top."""

    tree: FileTree
    path: str

    @property
    def lacking(self) -> str:
        """The end of the path, from the first name that is not there."""
        return self.path[len(self.tree.known_part(self.path)) :].lstrip("/")


@dataclass
class Invocation:
    """A command, and what is known of the shell that runs it. `Folders` fills in the defaults."""

    step: Step
    script: Script
    command: Command  # as typed
    filled: Command  # with the variables filled in whose values the page spells out
    shell: int  # 0 is the host's shell, and each container has its own
    folders: list[Spot] = field(default_factory=list)  # where it may run, the likeliest first
    knows_folder: bool = False  # whether the commands above say where it runs
    is_fresh: bool = False  # whether that is a clone with no files but those that they name
    has_cloned: bool = False  # whether the scenario has cloned a checkout
    installed: list[Modules] = field(default_factory=list)  # the checkouts' packages
    uses_made: bool = False  # whether a path of it starts with what earlier commands name
    file: Spot | None = None  # the checkout's script or module that it runs
    missing: dict[Operand, list[Spot]] = field(default_factory=dict)  # and where each would be
    clone: tuple[str, FileTree | None] | None = None  # the folder that it clones into

    def finding(
        self, word: int, message: str, *, sure: bool = True, garbles: bool = False
    ) -> BlockFinding:
        """A finding at one of the command's words."""
        offset = self.script.offset + self.script.row(self.command.starts[word])
        return BlockFinding(offset, message, sure, garbles=garbles, step=self.step)

    @property
    def reading(self) -> Reading | None:
        """The words as a packaged grammar reads them."""
        return reading_of(self.command)

    @cached_property
    def started(self) -> Started:
        """The script, module or program that it runs, past any interpreter or launcher."""
        return started_by(self.filled)

    @cached_property
    def own_reading(self) -> Reading | None:
        """The words as the source of the checkout's own program reads them."""
        words, (index, kind) = self.command.words, self.started
        owners = [each for each in self.installed if words[index] in each.scripts]
        grammar = grammar_of_script(owners[0], words[index]) if owners and kind == "name" else None
        if self.file and not self.file.tree.revision:
            grammar = grammar_of_file(*self.file)
        opaque = {n for n, word in enumerate(words) if not is_real(word)}
        return Reading(grammar, words, index + 1, opaque) if grammar else None

    def grammar_findings(self, *kinds: str) -> Findings:
        """The sure findings of these kinds, by a packaged grammar or the program's own source."""
        words = self.command.words
        own = self.file.path if self.file else words[self.started.word]
        for name, reading in [(self.command.name, self.reading), (f"`{own}`", self.own_reading)]:
            for found in reading.sure_findings[:1] if reading else ():
                is_at_end = found.kind.startswith("missing-") and found.index == len(words) - 1
                if found.kind in kinds and not (is_at_end and self.may_have_more_words):
                    yield self.finding(found.index, f"{name}: {found.message}")

    def images(self, *verbs: str) -> list[Given]:
        """The images that a container engine is told to `run`, `pull`, `build` and so on."""
        reading = reading_of(self.filled) if self.command.name in ENGINES else None
        if not reading or not {*verbs} & {*reading.verbs[-1:]}:
            return []
        return reading.find("--tag") or reading.find("image")[:1]

    @property
    def may_have_more_words(self) -> bool:
        """Whether words may come from xargs, follow a redirection, or be left out with `...`."""
        outer = (n for n in ancestors(node_of(self.command)) if n.type == "redirected_statement")
        redirections = (each for node in outer for each in node.children_by_field_name("redirect"))
        return (
            "xargs" in self.command.wrappers
            or any(len(each.children_by_field_name("destination")) != 1 for each in redirections)
            or (UNKNOWN in self.command.words and "..." in self.step.code.split())
        )

    @property
    def is_conditional(self) -> bool:
        """Whether it may not run, or is allowed to fail."""
        for node in ancestors(node_of(self.command)):
            has_fallback = node.type == "list" and node.children[1].type == "||"
            if node.type in _BRANCHES or (has_fallback and "exit" not in self.script.text(node)):
                return True
        return False
