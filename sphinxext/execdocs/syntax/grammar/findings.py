"""What is wrong with a command line, and whether a newer release of the tool could excuse it."""

from __future__ import annotations

from ...typos import nearest, typo_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .model import Grammar, Parameter


class WordFinding:
    """Something wrong at one word of a command line.

    `kind` is `unknown-option`, `unknown-subcommand`, `missing-subcommand`, `misplaced-option`,
    `missing-value`, `bad-value`, `missing-argument` or `extra-argument`. `index` is the word's
    place in the line. `sure` says that no release of the tool is likely to accept the word.
    `refused` is false where the tool runs on and does something else, as when an option takes
    the next option for its value.
    """

    def __init__(
        self, kind: str, index: int, message: str, *, sure: bool = False, refused: bool = True
    ) -> None:
        self.kind, self.index, self.message = kind, index, message
        self.sure, self.refused = sure, refused


def _hint(word: str, known: Iterable[str]) -> str:
    best = nearest(word, known)
    return f" (nearest: {best})" if best else ""


def unknown_option(level: Grammar, name: str, index: int, later: Sequence[str]) -> WordFinding:
    """The finding for an option that this level lacks. `later` are the words that follow it."""
    if meant := typo_of(name, level.options):
        message = f"unknown option: {name} (nearest: {meant})"
        return WordFinding("unknown-option", index, message, sure=True)
    outer, inner = level, next((word for word in later if word in level.commands), None)
    while outer.outer:
        if name in outer.outer.options:
            message = f"unknown option: {name}; it belongs before `{outer.verbs[-1]}`"
            # A later release may give a subcommand an option named like one of the tool's own.
            sure = outer.outer is level.outer and bool(level.outer.verbs)
            return WordFinding("misplaced-option", index, message, sure=sure)
        outer = outer.outer
    if inner and name in level.command(inner).options:
        message = f"unknown option: {name}; it belongs after `{inner}`"
        return WordFinding("misplaced-option", index, message, sure=True)
    for option in level.options.values():
        if option.keyed and name.lstrip("-") in (option.choices or ()):
            message = f"unknown option: {name}; write `{option.name} {name.lstrip('-')}=...`"
            return WordFinding("unknown-option", index, message, sure=True)
    if level.needs_subcommand and not inner and (verb := _verb_with(level, name)):
        message = f"a subcommand is required: {name} is an option of `{verb}`"
        return WordFinding("missing-subcommand", index, message, sure=True)
    message = f"unknown option: {name}{_hint(name, level.options)}"
    return WordFinding("unknown-option", index, message)


def _verb_with(level: Grammar, option: str) -> str | None:
    likeliest = sorted(level.commands, key=lambda verb: verb not in {"install", "run"})
    return next((verb for verb in likeliest if option in level.command(verb).options), None)


def unknown_subcommand(level: Grammar, word: str, index: int, later: Sequence[str]) -> WordFinding:
    """The finding for a word that stands where a subcommand should, and is none."""
    if meant := typo_of(word, level.commands):
        message = f"unknown subcommand: {word} (nearest: {meant})"
        # Tools rename a subcommand to its plural or back, and keep the old name unlisted.
        sure = word.removesuffix("s") != meant.removesuffix("s")
        return WordFinding("unknown-subcommand", index, message, sure=sure)
    # A plugin's own subcommands follow its name, and are often called like the tool's.
    if later and later[0] in level.commands and not level.data.get("plugins"):
        message = f"unknown subcommand: {word}; `{later[0]}` belongs before it"
        return WordFinding("unknown-subcommand", index, message, sure=True)
    if level.data.get("settled") or not (word.islower() and word.replace("-", "_").isidentifier()):
        message = f"a subcommand is required before `{word}`"
        return WordFinding("missing-subcommand", index, message, sure=True)
    message = f"unknown subcommand: {word}{_hint(word, level.commands)}"
    return WordFinding("unknown-subcommand", index, message)


def bad_value(parameter: Parameter, value: str, index: int, expected: str) -> WordFinding:
    """The finding for a wrong value. An unknown choice is not sure: a later release may have it."""
    message = f"invalid value '{value}' for {parameter.name}: {expected}"
    choice = parameter.choice_in(value)
    is_unknown_choice = parameter.choices is not None and choice not in parameter.choices
    sure = not is_unknown_choice or bool(typo_of(choice, parameter.choices or ()))
    return WordFinding("bad-value", index, message, sure=sure)
