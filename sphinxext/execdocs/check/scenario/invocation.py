"""A command at the moment when a reader enters it."""

import posixpath
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...plain import UNKNOWN
from ...plan import Step
from ...syntax.commands import Command
from ...syntax.docker import ENGINES
from ...syntax.grammar import Given, Grammar, Reading
from ..checkout.filetree import FileTree
from ..checkout.packages import Packages
from ..checkout.programs import grammar_of_file, grammar_of_script
from ..findings import BlockFinding, Findings, printable
from ..script import Script, ancestors, is_literal, node_of, reading_of
from .operands import Operand, Started, builds_an_image, started_by

_BRANCHES = {"if_statement", "case_statement", "while_statement", "function_definition"}


class Spot(NamedTuple):
    """A path in a checkout, from its top."""

    tree: FileTree
    path: str


class Lookup(NamedTuple):
    """Where a path of a command leads. With neither `found` nor `tried`, that is not known."""

    operand: Operand
    found: Spot | None = None
    tried: tuple[Spot, ...] = ()  # where it would be, if no earlier command may have made it


class NewClone(NamedTuple):
    """The clone that the command before has made."""

    folder: str  # from the reader's folder
    tree: FileTree | None
    is_at_home: bool  # whether the reader's folder is the home folder
    is_first_move: bool  # whether the scenario has made no other clone, and entered no folder


@dataclass
class Invocation:
    """A command, and what is known of the shell that runs it."""

    step: Step
    script: Script
    command: Command  # as typed
    filled: Command  # with the variables filled in whose values the page spells out
    shell: int  # 0 is the host's shell, and each container has its own
    names_a_variable: bool  # whether its first word is also a variable that is set
    paths: list[Lookup] = field(default_factory=list)
    folders: list[Spot] = field(default_factory=list)  # those in which it may run
    has_cloned: bool = False  # whether the scenario has cloned a checkout
    knows_folder: bool = False  # whether the commands above say where it runs
    is_fresh: bool = False  # whether that is a clone with no files but those that they name
    new_clone: NewClone | None = None
    packages: list[Packages] = field(default_factory=list)  # those that the reader has

    def finding(self, word: int, message: str, *, sure: bool = True) -> BlockFinding:
        """A finding at one of the command's words."""
        found = self.script.finding(self.command.starts[word], message, sure=sure)
        return found._replace(step=self.step)

    @cached_property
    def reading(self) -> Reading | None:
        """The words as a packaged grammar reads them."""
        return reading_of(self.command)

    @cached_property
    def started(self) -> Started | None:
        return started_by(self.filled)

    @cached_property
    def file_started(self) -> Spot | None:
        """The checkout's file that the command runs, by its path or as a module."""
        if not self.started:
            return None
        if module := self.module_started:
            packages, stem = module
            file = packages.file_of(f"{stem}/__main__") or packages.file_of(stem)
            return Spot(packages.tree, file) if file else None
        found = (each.found for each in self.paths if each.operand.word == self.started.word)
        return next(found, None)

    @cached_property
    def module_started(self) -> tuple[Packages, str] | None:
        """The stem of the module that `python -m` runs, if its package is a checkout's."""
        if self.started and self.started.kind == "module":
            for packages in self.packages:
                folders = [each.path for each in self.folders if each.tree is packages.tree]
                module = self.filled.words[self.started.word]
                if module.replace(".", "").isidentifier() and (
                    stem := packages.stem_of(module, *folders)
                ):
                    return packages, stem
        return None

    @cached_property
    def own_reading(self) -> tuple[str, Reading] | None:
        """The name of the checkout's own program, and the words as its source reads them."""
        if not self.started:
            return None
        name, start = self.filled.words[self.started.word], self.started.word + 1
        grammar: Grammar | None = None
        if (file := self.file_started) and not file.tree.revision:
            name, grammar = file.path, grammar_of_file(*file)
        elif self.started.kind == "name":
            owners = (each for each in self.packages if name in each.scripts)
            grammar = next((grammar_of_script(each, name) for each in owners), None)
        if not grammar:
            return None
        words = self.command.words
        opaque = {n for n, word in enumerate(words) if not is_literal(word) or stands_for_any(word)}
        return name, Reading(grammar, words, start, opaque)

    def grammar_findings(self, *kinds: str) -> Findings:
        """What a packaged grammar, or the program's own source, refuses."""
        readings = [(self.command.name, self.reading)] if self.reading else []
        if own := self.own_reading:
            readings.append((f"`{own[0]}`", own[1]))
        for name, reading in readings:
            for found in reading.sure_findings[:1]:
                is_at_end = found.index == len(self.command.words) - 1
                may_follow = is_at_end and found.kind.startswith("missing-") and not self.is_whole
                is_left_out = found.kind == "missing-argument" and self._leaves_words_out
                if found.kind in kinds and not (may_follow or is_left_out):
                    yield self.finding(found.index, printable(f"{name}: {found.message}"[:240]))

    @property
    def _leaves_words_out(self) -> bool:
        """Whether `...` stands for some of its words. The script has UNKNOWN in its place."""
        return UNKNOWN in self.command.words and "..." in self.step.code.split()

    def images(self, *verbs: str) -> list[Given]:
        """The images that a container engine is told to `run`, `pull`, `build` and so on."""
        reading = reading_of(self.filled) if self.command.name in ENGINES else None
        if not reading or not {*verbs} & {*reading.verbs[-1:]}:
            return []
        return reading.find("--tag") if builds_an_image(self.filled) else reading.find("image")[:1]

    @property
    def is_whole(self) -> bool:
        """Whether these are all of its words. More may follow a redirection or come from xargs."""
        outer = (n for n in ancestors(node_of(self.command)) if n.type == "redirected_statement")
        redirections = (each for node in outer for each in node.children_by_field_name("redirect"))
        return "xargs" not in self.command.wrappers and all(
            len(each.children_by_field_name("destination")) == 1 for each in redirections
        )

    @property
    def is_conditional(self) -> bool:
        """Whether it may not run, or is allowed to fail."""
        for node in ancestors(node_of(self.command)):
            if node.type == "list" and node.children[1].type == "||":
                if not self.script.text(node.children[-1]).startswith("exit"):
                    return True
            elif node.type in _BRANCHES:
                return True
        return False


def stands_for_any(word: str) -> bool:
    """Whether a word or a path is one for the reader to replace, such as `PORT` or `my_job.py`."""
    for part in word.rpartition("=")[2].split("/"):
        name = posixpath.splitext(part)[0]
        words = name.lower().replace("-", "_").split("_")
        is_label = name.isupper() and name.replace("_", "").isalpha() and name[0] != "-"
        if is_label or {"your", "my", "foo", "some", "path", "xx", "xxx", "xxxx"} & {*words}:
            return not word.startswith("-") or "=" in word
    return "..." in word or word.startswith(("[", "<")) or "|" in word


def is_the_readers(name: str) -> bool:
    """Whether a name is one that the reader is to add to the project, such as `MyModel`."""
    return stands_for_any(name) or name.lower().startswith(("my", "your", "custom", "new", "xx"))
