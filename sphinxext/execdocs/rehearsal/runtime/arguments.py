"""Read a command line as the real tool would."""

from __future__ import annotations

import os
import re

from .world import Refused, World, hint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .world import Data

_NUMBER = r"[-+]?((\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?|inf)"
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
_FORMS = {"int": (r"[-+]?\d[\d_]*", "an integer"), "number": (_NUMBER, "a number")}


def variable(name: str) -> str:
    """How text in a stand-in names an option: `--output-json` is `output_json`."""
    return name.lstrip("-").replace("-", "_")


class Call:
    """A command line that the stand-in accepts. Anything else raises Refused."""

    def __init__(self, world: World, spec: Data, words: list[str]) -> None:
        self.world = world
        self.spec = spec  # of the innermost subcommand, in the end
        self.verbs: list[str] = []
        self.values: dict[str, list[str]] = {}
        self.facts: dict[str, dict[str, str]] = {}
        self.lists: set[str] = set()  # where every word counts, not only the last
        self.wants_help = False
        self._style = spec["style"]
        self._like_argparse = self._style in {"argparse", "loose"}
        self._words = list(words)
        self._options: dict[str, Data] = {}
        while verb := self._read_level():
            self.verbs.append(verb)
            self.spec = self.spec["commands"][verb]

    def all(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def get(self, name: str) -> str:
        return "".join(self.all(name)[-1:])

    def _read_level(self) -> str | None:
        """Read up to the next subcommand, and return it."""
        inherited = {name: each for name, each in self._options.items() if each.get("anywhere")}
        own = {name: each for each in self.spec["options"] for name in each["names"]}
        self._options = inherited | own
        wanted, commands = list(self.spec["arguments"]), self.spec["commands"]
        verb, only_arguments = None, False
        while self._words and not verb:
            word = self._words.pop(0)
            if word == "--" and not only_arguments:
                only_arguments = True
            elif self._is_option(word) and not only_arguments and not self._passes_all_on():
                self._read_option(word)
            elif commands and (word in commands or not wanted):
                verb = self._known(word, commands, "subcommand")
            else:
                self._read_argument(word, wanted)
        if self.wants_help:
            return verb
        if commands and not verb and not self.spec["does"]:
            raise Refused(f"a subcommand is required: {', '.join(commands)}", 2)
        self._complete(self.spec["options"] + ([] if verb else self.spec["arguments"]))
        return verb

    def _passes_all_on(self) -> bool:
        """A command with no options of its own hands every word to its `rest` argument."""
        kinds = [argument["type"] for argument in self.spec["arguments"]]
        return not self._options and kinds == ["rest"]

    def _is_option(self, word: str) -> bool:
        if self._like_argparse and word.partition("=")[0] not in self._options:
            return bool(re.fullmatch(r"-[^ =]+(=.*)?", word)) and not re.fullmatch(_NUMBER, word)
        return word.startswith("-") and word != "-"

    def _read_argument(self, word: str, wanted: list[Data]) -> None:
        if not wanted:
            raise Refused(f"unexpected argument: {word}", 2)
        argument = wanted[0] if wanted[0].get("many") else wanted.pop(0)
        self._store(argument, word)
        rest = argument if argument["type"] == "rest" else next(iter(wanted), argument)
        while rest["type"] == "rest" and self._words:
            self._store(rest, self._words.pop(0))

    def _read_option(self, word: str) -> None:
        name, equals, value = word.partition("=")
        if name in self._options or word.startswith("--"):
            full = self._resolve(name)
            dotted = "." in name and "." not in full
            option = self._options[full] | ({"type": "text"} if dotted else {})
            self._take(option, name, value if equals else None)
            return
        for index, letter in enumerate(word[1:], 2):
            if f"-{letter}" not in self._options:
                self._known(name, self._options, "option")
            option, rest = self._options[f"-{letter}"], word[index:]
            if option["type"] != "switch" or rest.startswith("="):
                self._take(option, f"-{letter}", rest.removeprefix("=") if rest else None)
                return
            self._take(option, f"-{letter}", None)

    def _resolve(self, name: str) -> str:
        if self._style == "loose" and name not in self._options:
            name = name.partition(".")[0].replace("_", "-")
        if self._like_argparse and name not in self._options:
            longer = [each for each in self._options if each.startswith(name)]
            if len({id(self._options[each]) for each in longer}) > 1:
                raise Refused(f"ambiguous option: {name} could be {', '.join(longer)}", 2)
            name = next(iter(longer), name)
        return self._known(name, self._options, "option")

    def _take(self, option: Data, name: str, attached: str | None) -> None:
        self.wants_help |= "--help" in option["names"]
        if option["type"] == "switch":
            if attached is not None and not (self._style == "cobra" and attached in _BOOLEANS):
                raise Refused(f"{name} takes no value", 2)
            self._set(option, [] if _BOOLEANS.get(attached or "") is False else ["true"])
        elif attached is not None:
            self._store(option, attached)
        elif option.get("bare") and not (self._like_argparse and self._value_follows()):
            self._set(option, ["true"])
        elif self._value_follows() or (self._words and not self._like_argparse):
            self._store(option, self._words.pop(0))
            while option.get("many") and self._value_follows():
                self._store(option, self._words.pop(0))
        else:
            raise Refused(f"{name} needs a value", 2)

    def _value_follows(self) -> bool:
        return bool(self._words) and not self._is_option(self._words[0])

    def _store(self, spec: Data, value: str) -> None:
        if expected := self._expected(spec, value):
            raise Refused(f"invalid value '{value}' for {spec['names'][-1]}: {expected}", 2)
        self._set(spec, [*self.all(variable(spec["names"][-1])), value])

    def _set(self, spec: Data, values: list[str]) -> None:
        for name in map(variable, spec["names"]):
            self.values[name] = values
            if spec.get("many") or spec["type"] == "rest":
                self.lists.add(name)
            self.facts[name] = spec.get("choices", {}).get("".join(values[-1:]), {})

    def _expected(self, spec: Data, value: str) -> str | None:
        kind = spec["type"]
        if "choices" in spec and value not in spec["choices"]:
            return f"choose from {', '.join(spec['choices'])}"
        if "pattern" in spec and not re.fullmatch(spec["pattern"], value, re.DOTALL):
            return f"it must match {spec['pattern']}"
        if kind in _FORMS and not re.fullmatch(_FORMS[kind][0], value):
            return f"it must be {_FORMS[kind][1]}"
        if kind == "file" and not os.path.exists(self.world.to_read(value)):
            return "No such file or directory"
        return json_problem(value) if kind == "json" else None

    def _complete(self, specs: list[Data]) -> None:
        for spec in specs:
            if variable(spec["names"][-1]) in self.values:
                continue
            if "default" in spec:
                self._set(spec, [spec["default"]])
            elif spec.get("required"):
                raise Refused(f"{spec['names'][-1]} is required", 2)

    @staticmethod
    def _known(name: str, names: Data, what: str) -> str:
        if name not in names:
            raise Refused(f"unknown {what}: {name}{hint(name, names)}", 2)
        return name


def json_problem(text: str) -> str | None:
    import json

    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        return f"it must be JSON ({error})"
    return None
