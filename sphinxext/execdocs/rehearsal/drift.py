"""Find where a stand-in and the installed tool disagree."""

from collections.abc import Iterator

from ..plan import Finding
from ..plan.findings import did_you_mean
from .helptext import Data, Help, ask_for_help, parse_help


def drift(standin: Data, *, complete: bool) -> list[Finding]:
    """What the stand-in accepts and the tool does not. If `complete`, the other way round too."""
    command = standin["command"][0].split()
    return [
        Finding(standin["path"], line or standin["line"], "drift", message)
        for line, message in _compare(standin, command, standin.get("help", "--help"), complete)
    ]


def _compare(
    level: Data, command: list[str], flag: str, complete: bool
) -> Iterator[tuple[int, str]]:
    found, name = parse_help(ask_for_help(command, flag)), " ".join(command)
    if not found.options and not found.commands:
        if any(not option.get("hidden") for option in level["options"]):
            yield 0, f"`{name} {flag}` lists no options, so nothing could be compared"
    else:
        yield from _options(level["options"], found, name, complete)
    for verb, inner in level["commands"].items():
        if found.commands and verb not in found.commands:
            yield (
                inner["line"],
                f"`{name}` has no subcommand `{verb}`{did_you_mean(verb, found.commands)}",
            )
        elif inner["options"] or inner["commands"] or complete:
            yield from _compare(inner, [*command, verb], flag, complete)
    for verb in found.commands if complete else ():
        if verb not in level["commands"]:
            yield 0, f"the stand-in lacks the subcommand `{name} {verb}`"


def _options(
    options: list[Data], found: Help, command: str, complete: bool
) -> Iterator[tuple[int, str]]:
    real = {
        name.replace("[no-]", prefix): option
        for option in found.options
        for name in option["names"]
        for prefix in ("", "no-")
    }
    for option in options:
        for name in option["names"]:
            if name in real:
                problems = _values(option, real[name], complete)
                yield from ((option["line"], f"`{command} {name}` {each}") for each in problems)
            elif not option.get("hidden") and name not in {"-h", "--help"}:
                yield (
                    option["line"],
                    f"`{command}` has no option `{name}`{did_you_mean(name, real)}",
                )
    described = {name for option in options for name in option["names"]}
    for name in real if complete else ():
        if name not in described:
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
