"""Find where a stand-in and the installed tool disagree."""

from collections.abc import Callable, Iterator, Sequence

from ..plan import Finding
from ..plan.findings import did_you_mean
from .helptext import Data, Help, ask_for_help, parse_help

_HELP = {"-h", "--help"}
Differences = Iterator[tuple[int, str]]  # the stand-in's line, or 0, and a message


def drift(standin: Data, sandbox: Sequence[str], *, complete: bool) -> list[Finding]:
    """What the stand-in accepts and the tool does not. If `complete`, the other way round too."""
    command, flag = standin["command"][0].split(), standin.get("help", "--help")

    def help_of(words: list[str]) -> Help:
        return parse_help(ask_for_help([*sandbox, *words], flag))

    return [
        Finding(standin["path"], line or standin["line"], "drift", message)
        for line, message in _compare(standin, command, help_of, complete)
    ]


def _compare(
    level: Data, command: list[str], help_of: Callable[[list[str]], Help], complete: bool
) -> Differences:
    shown = [option for option in level["options"] if not option.get("hidden")]
    # With nothing to compare it is not run: a tool that takes no options may ignore `--help`.
    if not shown and not level["commands"]:
        return
    found, name = help_of(command), " ".join(command)
    if found.options or found.commands:
        yield from _options(level["options"], found, name, complete)
    elif shown:
        yield 0, f"the help of `{name}` lists no options, so nothing could be compared"
    for verb, inner in level["commands"].items():
        if inner["hidden"]:
            continue
        if found.commands and verb not in found.commands:
            hint = did_you_mean(verb, found.commands)
            yield inner["line"], f"`{name}` has no subcommand `{verb}`{hint}"
        else:
            yield from _compare(inner, [*command, verb], help_of, complete)
    for verb in found.commands:
        if complete and verb not in level["commands"]:
            yield 0, f"the stand-in lacks the subcommand `{name} {verb}`"


def _options(options: list[Data], found: Help, command: str, complete: bool) -> Differences:
    real = {
        name.replace("[no-]", prefix): option
        for option in found.options
        for name in option["names"]
        for prefix in ("", "no-")
    }
    for option in options:
        for name in option["names"]:
            if name in real:
                reasons = _values(option, real[name], complete)
                yield from ((option["line"], f"`{command} {name}` {each}") for each in reasons)
            elif not option.get("hidden") and name not in _HELP:
                yield (
                    option["line"],
                    f"`{command}` has no option `{name}`{did_you_mean(name, real)}",
                )
    described = _HELP | {name for option in options for name in option["names"]}
    for name in real:
        if complete and name not in described:
            yield 0, f"the stand-in lacks `{command} {name}`"


def _values(ours: Data, real: Data, complete: bool) -> Iterator[str]:
    if (ours["type"] == "switch") != (real["type"] == "switch"):
        if not (ours.get("bare") or real.get("bare")):
            yield "takes no value" if real["type"] == "switch" else "takes a value"
    elif "choices" in real and "choices" in ours:
        yield from (
            f"does not accept `{each}`" for each in ours["choices"] if each not in real["choices"]
        )
        if complete:
            yield from (
                f"also accepts `{each}`" for each in real["choices"] if each not in ours["choices"]
            )
    elif "choices" in real and "pattern" not in ours:
        yield f"accepts only {', '.join(real['choices'])}"
