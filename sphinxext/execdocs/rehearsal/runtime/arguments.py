"""A call of a stand-in: its command line, read by the grammar, with values by name."""

from __future__ import annotations

import os

from ...syntax.grammar import Grammar, Parameter, Reading
from .world import ToolError, World, note_unchecked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .world import Data


def variable(name: str) -> str:
    """How text in a stand-in names an option: `--output-json` is `output_json`."""
    return name.lstrip("-").replace("-", "_")


class Call:
    """What a stand-in was asked to do.

    `values` holds the words of each option and argument, under each of its names. `facts` are
    those of the choices given. In `lists`, every word counts and not only the last.
    """

    def __init__(self, world: World, spec: Data, words: list[str], name: str = "") -> None:
        self.world, self.spec, self.words, self.name = world, spec, words, name
        self.reading = Reading(Grammar(spec), words)
        self.verbs = list(self.reading.verbs)
        self.values: dict[str, list[str]] = {}
        self.facts: dict[str, dict[str, str]] = {}
        self.lists: set[str] = set()
        level: Grammar | None = self.reading.level
        while level:
            for each in level.own_options + level.arguments:
                if each.default is not None:
                    self._set(each, [each.default])
            level = level.outer
        words_of: dict[str, list[str]] = {}
        for given in self.reading.given:
            parameter = given.parameter
            values = words_of.setdefault(parameter.name, [])
            if parameter.type == "switch":
                values.clear()
            if given.value or parameter.type != "switch":
                values.append(given.value)
            self._set(parameter, values)

    def all(self, name: str) -> list[str]:
        """Every word given for an option or argument."""
        return self.values.get(name, [])

    def get(self, name: str) -> str:
        """The last word given for an option or argument, or the empty text."""
        return "".join(self.all(name)[-1:])

    def check(self) -> None:
        """Raise ToolError if the real tool would not accept the command line."""
        reading = self.reading
        for finding in (each for each in reading.findings if each.refused):
            # A grammar that is years behind its tool cannot say that a word is wrong.
            newer = finding.kind.startswith("unknown") and reading.level.tool.data.get("dated")
            if finding.sure or not newer:
                raise ToolError(f"{finding.message}\n(says {self._authority()})", 2)
            break
        if not reading.understood:
            note_unchecked("words", " ".join([self.name, *self.words]))
        for given in reading.given:
            parameter, value = given.parameter, given.value
            if parameter.reads(value) and not os.path.exists(self.world.to_read(value)):
                finding_text = f"invalid value '{value}' for {parameter.name}"
                raise ToolError(f"{finding_text}: No such file or directory", 2)

    def _authority(self) -> str:
        """Name the stand-in that refuses a word, since it may be the one that is wrong."""
        if "place" in self.spec:
            return f"the stand-in at {self.spec['place']}"
        tool = f"{self.spec.get('grammar', self.name)} {self.reading.level.version}".strip()
        return f"the packaged stand-in for {tool}; a stand-in with `extends` can add to it"

    def _set(self, parameter: Parameter, values: list[str]) -> None:
        choices = parameter.choices if isinstance(parameter.choices, dict) else {}
        for name in map(variable, parameter.names):
            self.values[name] = values
            if parameter.many or parameter.type == "rest":
                self.lists.add(name)
            self.facts[name] = choices.get("".join(values[-1:]), {})
