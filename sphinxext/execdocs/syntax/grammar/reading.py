"""Read a command line as the real tool would."""

from __future__ import annotations

import re

from .findings import WordFinding, bad_value, unknown_option, unknown_subcommand
from .model import NUMBER, Grammar, Parameter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Sequence

_BOOLEANS = {
    **dict.fromkeys("1 t T true True TRUE".split(), True),
    **dict.fromkeys("0 f F false False FALSE".split(), False),
}
_OPTION = r"--?[A-Za-z][\w-]*(=.*)?"


class Given:
    """A value on a command line: its parameter, and the word that holds it.

    A switch has the value `true`, or the empty text where it is turned off with `=false`.
    """

    def __init__(self, parameter: Parameter, value: str, index: int) -> None:
        self.parameter, self.value, self.index = parameter, value, index


class Reading:
    """The words from `start` on, read by a grammar.

    `opaque` are the indexes of words whose text is not known until they run, such as `$FLAGS`.
    `level` is the innermost subcommand reached, `given` every value in order, and `findings` all
    that is wrong. `understood` is false once a word is met that is unknown or opaque, because a
    value can then no longer be told from an argument.
    """

    def __init__(
        self, grammar: Grammar, words: Sequence[str], start: int = 0, opaque: Container[int] = ()
    ) -> None:
        self.level = grammar
        self.given: list[Given] = []
        self.findings: list[WordFinding] = []
        self.understood = True
        self._words, self._next, self._opaque = words, start, opaque
        self._options = grammar.options
        self._unmet: list[WordFinding] = []
        while verb := self._read_level():
            self.level = self.level.command(verb)
        if not self.only_asks:
            for finding in self._unmet:
                finding.sure |= self._is_exact and finding.kind == "missing-argument"
            self.findings += self._unmet

    @property
    def verbs(self) -> tuple[str, ...]:
        """The subcommands, in their usual spelling."""
        return self.level.verbs

    @property
    def sure_findings(self) -> list[WordFinding]:
        """The findings that hold whichever release of the tool the reader has."""
        return [finding for finding in self.findings if finding.sure]

    @property
    def only_asks(self) -> bool:
        """Whether it asks for the help or the version, so that nothing else is required."""
        asks = any(each.value == "true" for each in self.find("--help", "--version"))
        return asks or any(each.parameter.exits for each in self.given)

    def find(self, *names: str) -> list[Given]:
        """What was given for these options, by any spelling, or for these arguments."""
        return [each for each in self.given if any(name in each.parameter.names for name in names)]

    def values(self, *names: str) -> list[str]:
        """The text of what `find` gives."""
        return [each.value for each in self.find(*names)]

    def has(self, *names: str) -> bool:
        """Whether one of these was given, and not turned off."""
        return any(self.values(*names)[-1:])

    @property
    def _like_argparse(self) -> bool:
        return self.level.style in {"argparse", "loose"}

    @property
    def _is_exact(self) -> bool:
        """Whether the grammar is that of the very program which gets the line, and is whole."""
        return "exact" in self.level.tool.data and self.understood and not self.level.is_open

    def _read_level(self) -> str | None:
        """Read up to the next subcommand, and return it."""
        level, first = self.level, self._next
        wanted, only_arguments = list(level.arguments), False
        if level.commands and level.tool.data.get("floating"):
            self._options = self._innermost(level).options | level.options
        else:
            self._options = level.options
        # A command with no options of its own hands every word to its `rest` argument.
        passes_on = not level.options and [each.type for each in wanted] == ["rest"]
        while self._next < len(self._words):
            index, word = self._pop()
            if word == "--" and not only_arguments:
                only_arguments = True
            elif word in level.commands:
                self._require(level.own_options)
                return word
            elif self._is_option(word) and not only_arguments and not passes_on:
                self._read_option(word, index)
            elif level.commands and not wanted:
                self._unknown(unknown_subcommand(level, word, index, self._words[self._next :]))
                self._next = len(self._words)
                return None
            else:
                self._read_argument(word, index, wanted)
        if level.needs_subcommand and self.understood:
            message = f"a subcommand is required: {', '.join(level.commands)}"
            # The name alone is how pages ask for the help, or just mention a command.
            sure = self._next > first and not self.has("-h", "-v", "-V")
            self._unmet.append(
                WordFinding("missing-subcommand", self._next - 1, message, sure=sure)
            )
        self._require(level.own_options + level.arguments)
        return None

    def _innermost(self, level: Grammar) -> Grammar:
        """The last subcommand in the line. Some tools take its options before its name."""
        for word in self._words[self._next :]:
            level = level.command(word) if word in level.commands else level
        return level

    def _pop(self) -> tuple[int, str]:
        self._next += 1
        return self._next - 1, self._words[self._next - 1]

    def _note(self, finding: WordFinding) -> None:
        if finding.index not in self._opaque:
            finding.sure &= self.understood or finding.kind == "unknown-option"
            finding.sure |= self._is_exact
            self.findings.append(finding)

    def _unknown(self, finding: WordFinding) -> None:
        """Note a word that the grammar lacks."""
        if "exact" in self.level.tool.data:  # Where its source is not settled, nothing is known.
            finding.sure = self._is_exact
        self._note(finding)
        self.understood = False

    def _is_option(self, word: str) -> bool:
        is_unknown = self._like_argparse and word.partition("=")[0] not in self._options
        is_value = is_unknown and (" " in word or re.fullmatch(NUMBER, word))
        return word.startswith("-") and word != "-" and not is_value

    def _read_argument(self, word: str, index: int, wanted: list[Parameter]) -> None:
        # A variable may hold options, several words or none.
        self.understood &= index not in self._opaque
        if not wanted:
            message = f"unexpected argument: {word}"
            self._note(WordFinding("extra-argument", index, message))
            return
        argument = wanted[0] if wanted[0].many else wanted.pop(0)
        self._store(argument, word, index)
        rest = argument if argument.type == "rest" else next(iter(wanted), argument)
        if rest.type == "rest":
            if rest is not argument:
                self._look_for_own_options()
            while self._next < len(self._words):
                index, word = self._pop()
                self._store(rest, word, index)

    def _look_for_own_options(self) -> None:
        """Among words that go to another program, find those that are plainly this tool's."""
        for index in range(self._next, len(self._words)):
            if not self._words[self._next].startswith("-"):
                return
            name, equals, value = self._words[index].partition("=")
            option = self._options.get(name)
            value = value if equals else "".join(self._words[index + 1 : index + 2])
            if option and option.own is not None and re.match(option.own, value):
                before = self._words[self._next - 1]
                message = f"{name} is passed on to the program; it belongs before `{before}`"
                self._note(
                    WordFinding("misplaced-option", index, message, sure=True, refused=False)
                )
                return

    def _read_option(self, word: str, index: int) -> None:
        name, equals, value = word.partition("=")
        options = self._options
        dotted = self.level.style == "loose" and name.partition(".")[0] in options
        # argparse also takes the start of a long option that has one dash.
        is_start = self._like_argparse and any(each.startswith(name) for each in options)
        if name in options or dotted or is_start or word.startswith("--"):
            if full := self._resolve(name, index):
                option = options[full]
                if "." in name and "." not in full:
                    option = Parameter(option.names, {})
                self._take(option, name, value if equals else None, index)
        elif len(name) > 4 and f"-{name}" in options and name[:2] in options:
            self._read_letters(word, index)
            if self.understood:
                message = f"{name} is read as {name[:2]} and more; did you mean -{name}?"
                self._note(WordFinding("unknown-option", index, message, sure=True, refused=False))
        else:
            self._read_letters(word, index)

    def _read_letters(self, word: str, index: int) -> None:
        for end, letter in enumerate(word[1:], 2):
            option, rest = self._options.get(f"-{letter}"), word[end:]
            if option is None:
                self._unknown_option(word.partition("=")[0], index)
                return
            if option.type != "switch" or rest.startswith("="):
                self._take(option, f"-{letter}", rest.removeprefix("=") if rest else None, index)
                return
            self._take(option, f"-{letter}", None, index)

    def _resolve(self, name: str, index: int) -> str | None:
        """The spelling that a long option stands for."""
        style, options = self.level.style, self._options
        if style == "loose" and name not in options:
            name = name.partition(".")[0].replace("_", "-")
        if name in options:
            return name
        if self._like_argparse or style == "getopt":
            longer = [each for each in options if each.startswith(name)]
            if len({id(options[each]) for each in longer}) > 1:
                message = f"ambiguous option: {name} could be {', '.join(longer)}"
                self._unknown(WordFinding("unknown-option", index, message))
                return None
            if longer:
                return longer[0]
        self._unknown_option(name, index)
        return None

    def _unknown_option(self, name: str, index: int) -> None:
        if self.level.is_open:
            self.understood = False
        else:
            self._unknown(unknown_option(self.level, name, index, self._words[self._next :]))

    def _take(self, option: Parameter, name: str, attached: str | None, index: int) -> None:
        if option.type == "switch":
            is_truth = self.level.style == "cobra" and attached in _BOOLEANS
            is_level = option.pattern and re.fullmatch(option.pattern, attached or "")  # apt -q=2
            if attached is not None and not is_truth and not is_level:
                self._note(WordFinding("bad-value", index, f"{name} takes no value"))
            is_on = _BOOLEANS.get(attached or "", True)
            self.given.append(Given(option, "true" if is_on else "", index))
        elif attached is not None:
            self._store(option, attached, index)
        elif option.bare and not (self._like_argparse and self._value_follows()):
            self.given.append(Given(option, "true", index))
        elif self._value_follows():
            self._store(option, self._words[self._next], self._pop()[0])
            for _ in range(len(self._words) if option.many else option.count - 1):
                if self._value_follows():
                    self._store(option, self._words[self._next], self._pop()[0])
        elif self._next < len(self._words) and not self._like_argparse:
            self._swallow(option, name, index)
        else:
            self._note(WordFinding("missing-value", index, f"{name} needs a value", sure=True))

    def _swallow(self, option: Parameter, name: str, index: int) -> None:
        """Take the next word as the value, and note it if it is one of the tool's options."""
        following, value = self._pop()
        known = value.partition("=")[0] in self._options
        letters = all(f"-{letter}" in self._options for letter in value[1:])
        if re.fullmatch(_OPTION, value) and (known or letters) and not _holds_options(option):
            message = f"{name} takes `{value}` as its value; give it one"
            self._note(WordFinding("missing-value", index, message, sure=True, refused=False))
            self.understood = False
        self._store(option, value, following)

    def _value_follows(self) -> bool:
        return self._next < len(self._words) and not self._is_option(self._words[self._next])

    def _store(self, parameter: Parameter, value: str, index: int) -> None:
        if expected := parameter.expected(value):
            self._note(bad_value(parameter, value, index, expected))
        self.given.append(Given(parameter, value, index))

    def _require(self, parameters: list[Parameter]) -> None:
        for each in parameters:
            if each.required and each.default is None and not self.find(each.name):
                message = f"{each.name} is required"
                self._unmet.append(WordFinding("missing-argument", self._next - 1, message))


def _holds_options(option: Parameter) -> bool:
    """Whether its values are another program's options, as those of `--extra-args` are."""
    ending = ("option", "opt", "arg", "flag", "setting")
    return option.name.removesuffix("s").endswith(ending) and option.pattern is None
