"""Read a command line of Docker or podman by their grammars.

The wrapper around the engine loads this module for every call, so it imports little.
"""

from collections.abc import Sequence
from functools import cache
from string import ascii_letters
from typing import NamedTuple

from .commands import Command, ends_at_prompt, read_command
from .grammar import Grammar, Parameter, Reading, grammar_of

ENGINES = ("docker", "podman")
_END = "\0"  # no real word; it shows whether the last option lacks its value


class Option(NamedTuple):
    """An option as it was spelled. A switch has no value."""

    name: str
    value: str | None

    def words(self) -> list[str]:
        if self.value is None:
            return [self.name]
        is_long = self.name.startswith("--")
        return [f"{self.name}={self.value}"] if is_long else [self.name, self.value]


class Launch(NamedTuple):
    """The options and operands that follow a verb, such as `run` or `exec`."""

    options: list[Option]
    operands: list[str]

    @property
    def target(self) -> str | None:
        """The image of a `run`, or the container of an `exec`."""
        return self.operands[0] if self.operands else None

    @property
    def command(self) -> list[str]:
        return self.operands[1:]

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names and value is not None]

    def has(self, *names: str) -> bool:
        return any(name in names and value != "false" for name, value in self.options)

    def without(self, *names: str) -> "Launch":
        return Launch([each for each in self.options if each.name not in names], self.operands)

    def adding(self, *options: Option) -> "Launch":
        return Launch([*options, *self.options], self.operands)

    def words(self) -> list[str]:
        return [*(word for option in self.options for word in option.words()), *self.operands]

    def opens_shell(self) -> bool:
        """Whether the reader gets a prompt, as far as the command's words show."""
        if not self.has("-i", "--interactive") or self.has("-d", "--detach") or not self.target:
            return False
        program = [*filter(None, self.values("--entrypoint")[-1:]), *self.command]
        return not program or ends_at_prompt(read_command(program))


class EngineLine(NamedTuple):
    """All that follows the engine's name."""

    settings: list[str]  # the options before the verbs, such as `--context gpu`
    words: list[str]  # the rest
    verbs: list[str]  # the first one or two of those
    verb: str  # in its usual spelling: `container ls` is `ps`, and `network rm` stays so
    launch: Launch
    roles: list[str]  # the grammar's name for each operand, such as `container` or `image`


def read_engine_line(arguments: Sequence[str], engine: str = "docker") -> EngineLine:
    """Take an engine's arguments apart. Compose's own verbs count as operands of `compose`."""
    rest = parse_launch(arguments, (), engine).operands
    verbs, levels = rest[:1], _levels(tuple(rest[:1]), engine)
    if len(rest) > 1 and verbs != ["compose"] and any(rest[1] in each.commands for each in levels):
        verbs, levels = rest[:2], _levels(tuple(rest[:2]), engine)
    launch = parse_launch(rest[len(verbs) :], tuple(verbs), engine)
    verb = " ".join(levels[0].verbs if levels else verbs).removeprefix("container ")
    roles: list[str] = []
    for argument in levels[0].arguments if levels else ():
        roles += [argument.name] * (len(launch.operands) if argument.many else 1)
    settings = list(arguments[: len(arguments) - len(rest)])
    return EngineLine(settings, rest, verbs, verb, launch, roles)


def launch_of(command: Command) -> tuple[str, Launch]:
    """The first verb of an engine's command, and what follows. The verb is empty for any other."""
    if command.name not in ENGINES:
        return "", Launch([], [])
    line = read_engine_line(command.arguments, command.name)
    return line.verb.partition(" ")[0], line.launch


def parse_launch(
    words: Sequence[str], verbs: tuple[str, ...] = ("run",), engine: str = "docker"
) -> Launch:
    """Read the words after the verbs. An option that neither grammar lists is given a value."""
    levels = _levels(verbs, engine)
    # After the image of a `run`, or the next verb, the options are no longer this level's.
    ends = any(each.commands or "rest" in [a.type for a in each.arguments] for each in levels)
    operand = {"names": "operand", "many": True, "type": "rest" if ends else "text"}
    grammar = Grammar({"style": "cobra", "arguments": [operand]})
    long_names = {word.partition("=")[0] for word in words if word.startswith("--")}
    grammar.options = {name: Parameter([name], {}) for name in long_names} | _options(verbs, engine)
    launch = Launch([], [])
    for given in Reading(grammar, [*words, _END]).given:
        name, value = given.parameter.name, None if given.value == _END else given.value
        if name == "operand":
            launch.operands.extend([] if value is None else [value])
        elif given.parameter.type != "switch":
            launch.options.append(Option(name, value))
        elif name.startswith("--"):
            launch.options.append(Option(name, words[given.index].partition("=")[2] or None))
        elif value:  # not `-t=false`
            launch.options.append(Option(name, None))
    return launch


@cache
def _levels(verbs: tuple[str, ...], engine: str) -> list[Grammar]:
    """What each engine accepts after the verbs, this one first. `docker` may well be podman."""
    levels = []
    for name in sorted(ENGINES, key=lambda name: name != engine):
        level = grammar_of(name)
        for verb in verbs:
            level = level.command(verb) if level and verb in level.commands else None
        if level:
            levels.append(level)
    return levels


@cache
def _options(verbs: tuple[str, ...], engine: str) -> dict[str, Parameter]:
    """Both engines' options. Spellings stay apart, as an older engine may know only one."""
    types = {f"-{letter}": "text" for letter in ascii_letters}
    for level in reversed(_levels(verbs, engine)):
        for name, option in level.options.items():
            types[name] = "switch" if option.type == "switch" or option.bare else "text"
    return {name: Parameter([name], {"type": type}) for name, type in types.items()}
