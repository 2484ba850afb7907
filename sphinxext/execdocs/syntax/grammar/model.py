"""A grammar and its parameters, over the plain data that is stored."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Data = dict[str, Any]

NUMBER = r"[-+]?((\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?|inf)"
_FORMS = {"int": (r"[-+]?\d[\d_]*", "an integer"), "number": (NUMBER, "a number")}


class Parameter:
    """An option or a positional argument.

    `names` are its spellings, the longest last. Most attributes are the keys of a stand-in's file.
    Packaged grammars have four more:

    - `keyed`: a choice may be followed by `=VALUE`.
    - `form`: `pattern` in words, for messages.
    - `own`: a pattern. With a value that matches, the option is surely meant for this tool, even
      where it stands among the arguments of a program that the tool starts.
    - `path`: a pattern for the values that name a file or folder which must exist.

    In a grammar that is read from a program's source, `exits` marks an option which may end the
    program before anything else is required, as `--help` does.
    """

    def __init__(self, names: list[str], data: Data) -> None:
        self.names = names
        self.type: str = data.get("type", "text")
        self.choices: Data | list[str] | None = data.get("choices")
        self.pattern: str | None = data.get("pattern")
        self.form: str | None = data.get("form")
        self.default: str | None = data.get("default")
        self.own: str | None = data.get("own")
        self.path: str | None = data.get("path", ".*" if self.type == "file" else None)
        self.count: int = data.get("count", 1)
        self.line: int = data.get("line", 0)
        self.required = bool(data.get("required"))
        self.many = bool(data.get("many"))
        self.bare = bool(data.get("bare"))
        self.anywhere = bool(data.get("anywhere"))
        self.keyed = bool(data.get("keyed"))
        self.exits = bool(data.get("exits"))

    @property
    def name(self) -> str:
        """The spelling by which messages call it."""
        return self.names[-1]

    def reads(self, value: str) -> bool:
        """Whether the value is a path that must exist, and not, say, a URL or a package's name."""
        return self.path is not None and re.fullmatch(self.path, value, re.DOTALL) is not None

    def choice_in(self, value: str) -> str:
        """The part of a value that must be one of the choices."""
        return value.partition("=")[0] if self.keyed else value

    def expected(self, value: str) -> str | None:
        """What a value should have been, or None if it will do. No file is looked at."""
        if self.choices is not None and self.choice_in(value) not in self.choices:
            return f"choose from {', '.join(self.choices)}"
        if self.pattern is not None and not re.fullmatch(self.pattern, value, re.DOTALL):
            return f"it must be {self.form}" if self.form else f"it must match {self.pattern}"
        if self.type in _FORMS and not re.fullmatch(_FORMS[self.type][0], value):
            return f"it must be {_FORMS[self.type][1]}"
        return why_not_json(value) if self.type == "json" else None


class Grammar:
    """What a tool, or one of its subcommands, accepts.

    `verbs` lead here from the tool, in their usual spelling: `docker container ls` is `ps`.
    `options` are by spelling, with those that an outer level lets stand anywhere. `commands`
    holds each subcommand's data or, for an alias, the verbs that it stands for.

    Data with the key `exact` was read from the source of the program that the reader runs. No
    other release is then allowed for, so all that it refuses is a sure finding.
    """

    def __init__(self, data: Data, outer: Grammar | None = None, verb: str = "") -> None:
        self.data = data
        self.outer = outer
        self.tool: Grammar = outer.tool if outer else self
        self.verbs: tuple[str, ...] = (*outer.verbs, verb) if outer else ()
        self.style: str = data.get("style", outer.style if outer else "gnu")
        self.own_options = [
            Parameter(names, entry)
            for entry in data.get("options", ())
            for names in _spellings(entry)
        ]
        inherited = outer.options.items() if outer else ()
        self.options: dict[str, Parameter] = {
            **{name: option for name, option in inherited if option.anywhere},
            **{name: option for option in self.own_options for name in option.names},
        }
        self.arguments = [
            Parameter(_spellings(each)[0], each) for each in data.get("arguments", ())
        ]
        self.commands: Data = data.get("commands", {})

    @property
    def version(self) -> str:
        """The release of the real tool that a packaged grammar describes."""
        return str(self.tool.data.get("version", ""))

    @property
    def is_open(self) -> bool:
        """Whether it has options beyond those listed, so that none can be called unknown."""
        return bool(self.data.get("open"))

    @property
    def needs_subcommand(self) -> bool:
        """Whether a call with no subcommand is an error."""
        return bool(self.commands) and not (self.data.get("alone") or self.data.get("does"))

    def command(self, verb: str) -> Grammar:
        """The grammar of a subcommand."""
        data = self.commands[verb]
        if not isinstance(data, str):
            return Grammar(data, self, verb)
        level = self.tool
        for each in data.split():
            level = level.command(each)
        return level


def _spellings(entry: Data) -> list[list[str]]:
    """A packaged entry describes all the options of a kind at once: `-d,--detach -t,--tty`."""
    names = entry["names"]
    return [each.split(",") for each in names.split()] if isinstance(names, str) else [names]


def extended(base: Data, more: Data) -> Data:
    """A grammar's data with more. Options, subcommands and effects add up; the rest replaces."""
    commands = dict(base.get("commands", {}))
    for verb, inner in more.get("commands", {}).items():
        commands[verb] = extended(commands[verb], inner) if verb in commands else inner
    added = {key: [*base.get(key, ()), *more.get(key, ())] for key in ("options", "does")}
    stated = {key: value for key, value in more.items() if value}
    return {**base, **stated, **added, "commands": commands}


def why_not_json(text: str) -> str | None:
    """Why the text is not JSON, or None if it is."""
    import json

    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        return f"it must be JSON ({error})"
    return None
