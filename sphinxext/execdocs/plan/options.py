"""The one table of a step's options.

The `exec-block` directive, the comments of plain pages and the manual all take theirs from here.
A new option is a row in `OPTIONS` and a field of `Step` or `Metrics`.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from .model import Metrics
from .needs import Needs

_NUMBER = r"[-+]?\d{1,15}(?:\.\d+)?"


def _duration(text: str) -> float:
    part = r"(\d{1,9}(?:\.\d+)?)\s*(ms|s|m|h|$)\s*"
    units = {"ms": 0.001, "": 1, "s": 1, "m": 60, "h": 3600}
    seconds = sum(float(number) * units[unit] for number, unit in re.findall(part, text))
    if not re.fullmatch(f"(?:{part})+", text) or not seconds:
        raise ValueError(f"cannot read `{text}`; write it like `90s`, `10m` or `1h30m`")
    return seconds


def _whole_number(limit: int, least: int = 0) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= limit:
            raise ValueError(f"`{text}` is not a whole number from {least} to {limit}")
        return int(text)

    return read


def _required(what: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if not text:
            raise ValueError(f"give {what}")
        return text

    return read


def _reason(text: str) -> str:
    return _required("the reason why this block is not run")(" ".join(text.split()))


def _split_list(text: str) -> list[str]:
    """Split at commas, but not those between brackets, as in `completed [tp=8, rate=4]`."""
    return re.split(r",(?![^\[]*\])", " ".join(text.split()))


def _name_list(text: str) -> tuple[str, ...]:
    names = tuple(filter(None, map(str.strip, _split_list(text))))
    if not names:
        raise ValueError("give one or more names")
    return names


def _percentage(text: str) -> float:
    if not re.fullmatch(r"\d{1,9}(\.\d+)?\s*%", text):
        raise ValueError(f"cannot read `{text}`; write it like `10%`")
    return float(text[:-1]) / 100


def _file_name(text: str) -> str:
    if "\n" in text or text.rpartition("/")[2] in {"", ".", ".."}:
        raise ValueError("give the name of the file in which the reader saves the block")
    return text


def _exact_figures(text: str) -> tuple[tuple[str, float], ...]:
    figures: dict[str, float] = {}
    for item in _split_list(text):
        if not (match := re.fullmatch(rf" ?([^=]*[^= ]|.+\]) ?= ?({_NUMBER}) ?", item)):
            raise ValueError(f"cannot read `{item.strip()}`; write it like `failed=0`")
        if match[1] in figures:
            raise ValueError(f"`{match[1]}` is given twice")
        figures[match[1]] = float(match[2])
    return tuple(figures.items())


def _references(figures: Any) -> tuple[tuple[str, float], ...]:
    if not figures:
        return ()
    if not isinstance(figures, Mapping):
        raise ValueError("must map figure names to numbers")
    for name, figure in figures.items():
        if isinstance(figure, bool) or not isinstance(figure, int | float) or math.isinf(figure):
            raise ValueError(f"the reference for `{name}` is not a number")
    return tuple((str(name), float(figure)) for name, figure in figures.items())


def read_flag(text: str) -> bool:
    """The value of an option that is only given or left out."""
    if text.lower() not in {"", "true"}:
        raise ValueError(f"it takes no value, but is given `{text}`")
    return True


class StepOption(NamedTuple):
    """How one option is typed, what it means, and what it becomes."""

    value: str  # as the manual shows it: empty for a flag, and EXPR for an expression
    help: str
    read: Callable[[Any], Any] = read_flag  # raises ValueError, worded for the page's writer
    field: str = ""  # the field of Step or Metrics that it sets, if that has another name
    goes_with: str = ""  # an option that must be given too
    excludes: tuple[str, ...] = ()  # options that must not be


OPTIONS = {
    "requires": StepOption(
        "NEEDS",
        "What the step needs of its host, as in `gpus=2, env=HF_TOKEN`.",
        Needs.parse,
        field="needs",
    ),
    "optional": StepOption("", "If a need is unmet, skip only this step, not the scenario."),
    "skip": StepOption("REASON", "Never run the block. Readers see the reason.", _reason),
    "when": StepOption("EXPR", "Show and run the block only for the variants where this is true."),
    "hidden": StepOption(
        "", "Run the block, but do not show it. The downloaded script has it.", excludes=("skip",)
    ),
    "timeout": StepOption(
        "TIME", "The time limit, such as `90s` or `1h30m`. The default is `10m`.", _duration
    ),
    "retries": StepOption(
        "N",
        "How many more times to try after a failure of its own. The default is 0.",
        _whole_number(1000),
    ),
    "exit": StepOption("N", "The expected exit status. The default is 0.", _whole_number(255)),
    "creates": StepOption(
        "GLOB",
        "A file that the step must write.",
        _required("the file that the step writes"),
    ),
    "file": StepOption(
        "NAME",
        "Write the block to this file, as the reader would, instead of running it.",
        _file_name,
        excludes=("retries", "exit", "creates", "background", "metrics"),
    ),
    "background": StepOption("", "The step starts a server, which runs until the scenario ends."),
    "ready": StepOption(
        "COMMAND",
        "With `:background:`, wait until this command succeeds.",
        _required("a command that succeeds once the server is up"),
        goes_with="background",
    ),
    "cleanup": StepOption(
        "", "Run the step when the scenario ends, even after a failure.", excludes=("background",)
    ),
    "metrics": StepOption(
        "GLOB",
        "The benchmark report, in JSON or CSV, that the step writes. "
        "The next six options judge its figures.",
        _required("the report that the step writes"),
    ),
    "higher": StepOption(
        "NAMES",
        "The figures for which more is better, separated by commas.",
        _name_list,
        goes_with="metrics",
    ),
    "lower": StepOption(
        "NAMES", "The figures for which less is better.", _name_list, goes_with="metrics"
    ),
    "reference": StepOption(
        "EXPR",
        "A mapping of figures' names to the numbers that they should reach. "
        "It may be empty or `none`.",
        _references,
        field="references",
        goes_with="metrics",
    ),
    "tolerance": StepOption(
        "N%",
        "How much worse than its reference or baseline a figure may be. The default is `10%`.",
        _percentage,
        goes_with="metrics",
    ),
    "equals": StepOption(
        "LIST",
        "Figures that must be exact in every row, as in `done=200, failed=0`.",
        _exact_figures,
        goes_with="metrics",
    ),
    "rows": StepOption(
        "N",
        "How many different rows the step's reports must have in all.",
        _whole_number(1_000_000, least=1),
        goes_with="metrics",
    ),
    "ignore": StepOption(
        "RULES", "Static rules to silence for this step, separated by commas.", _name_list
    ),
    "verbatim": StepOption("", "Do not fill braces, in the block or its options."),
}


def conflicts(given: Collection[str]) -> dict[str, str]:
    """A message for each option that makes no sense beside the others."""
    messages = {}
    for name in OPTIONS.keys() & given:
        option = OPTIONS[name]
        if option.goes_with and option.goes_with not in given:
            messages[name] = f":{name}: needs :{option.goes_with}:"
        for other in set(option.excludes).intersection(given):
            messages[name] = f":{name}: cannot go with :{other}:"
    return messages


def step_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments for Step, from the values of options."""
    fields: dict[str, Any] = {}
    judging: dict[str, Any] = {}
    for name, value in values.items():
        option = OPTIONS[name]
        (judging if option.goes_with == "metrics" else fields)[option.field or name] = value
    if "metrics" in fields:
        fields["metrics"] = Metrics(fields["metrics"], **judging)
    return fields
