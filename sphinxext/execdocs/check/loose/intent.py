"""Tell a slip from what a page does on purpose.

A project that runs its pages must make every block fit to paste. Other pages may show a listing
in a shell block, or leave a value to the reader and say so.
"""

import re
from functools import cached_property

from ...plan import Step
from ..rules import Fault
from ..static import block_of
from .listings import is_listing, is_python_sketch

_ASKS_TO_FILL_IN = re.compile(r"\b(replac|substitut|placeholders\b|fill in)", re.IGNORECASE)
_TO_CHANGE = re.compile(r"# .*\b(replace|change|modify)\b.*", re.IGNORECASE)
_SETTINGS_FILE = re.compile(r"config\w* file|\.(cfg|conf|ini|toml)\b", re.IGNORECASE)
_SYNOPSIS = re.compile(r"[\[.…]|<-|/path/to/")


class Intent:
    def __init__(self, steps: list[Step], prose: str, *, prompted: bool) -> None:
        """`prose` is all of the page but its commands. `prompted` is the tree's style."""
        self._prompted = prompted or prompts_are_the_style(steps)
        comments = (match[0] for step in steps for match in _TO_CHANGE.finditer(step.code))
        self._words_to_change = set(re.findall(r"\w+", " ".join(comments)))
        self._placeholders = _subjects(steps, "placeholder")
        self._prose = prose

    def is_deliberate(self, step: Step, fault: Fault) -> bool:
        if step.language in {"python", "pycon"}:
            return fault.rule == "prompt" or is_python_sketch(step.code, fault)
        block, subject = block_of(step), fault.subject
        if step.language == "shell" and is_listing(step.code, block):
            return True
        match fault.rule:
            case "placeholder":
                return bool(_SYNOPSIS.match(subject)) or self._explains_placeholders
            case "unset-variable" if subject:
                return self._leaves_to_the_reader(subject, step.code)
            case "missing-continuation" | "dangling-continuation":
                return bool(re.search(r"^[\s#]*(\.\.\.|…)", step.code, re.MULTILINE))
            case "prompt":
                is_transcript = subject in {"$", ">>>"} and block.output_lines > 1
                return is_transcript or (subject == "$" and self._prompted)
            case "spaced-assignment":
                settings = all(re.match(r"\s*($|#|\w+ *=)", line) for line in step.code.split("\n"))
                return settings and bool(_SETTINGS_FILE.search(self._prose))
            case "shell-syntax" if re.search(r",\.\.+,", step.code):
                return True  # notation, as in `c0,...,c(N-1)`
            case "shell-syntax":
                # With no `> ` before them, the lines that complete a command pass for its output.
                return block.output_lines > 0 and "unexpected token" not in fault.message
        return False

    def _leaves_to_the_reader(self, variable: str, code: str) -> bool:
        if re.search(rf"\b{variable}\b", self._prose) or _TO_CHANGE.search(code):
            return True
        if variable.rpartition("_")[2] in self._words_to_change:
            return True
        # Capitals are the custom for a value that the reader brings.
        brought = set(re.findall(r"\$\{?([A-Z]\w+)", code)) - set(re.findall(r"(\w+)=", code))
        passed_on = re.search(rf"""(-e|--env)[ ="']+{variable}=""", code)
        return variable.isupper() and bool(
            passed_on or len(brought) > 2 or self._speaks_of(variable)
        )

    @cached_property
    def _explains_placeholders(self) -> bool:
        """Or has so many that they are plainly its way of writing."""
        return len(self._placeholders) > 2 or any(map(self._speaks_of, self._placeholders))

    @cached_property
    def _may_explain_anything(self) -> bool:
        """The page tells its reader to fill values in, or does so in a script we cannot read."""
        letters = "".join(filter(str.isalpha, self._prose))
        foreign = len(letters) - len(letters.encode("ascii", "ignore"))
        return foreign > len(letters) / 20 or bool(_ASKS_TO_FILL_IN.search(self._prose))

    def _speaks_of(self, name: str) -> bool:
        words = set(re.findall("[a-z]{3,}", name.lower())) - {"the", "you", "your", "here"}
        return (
            self._may_explain_anything
            or (name in self._prose and not _SYNOPSIS.match(name))
            or any(re.search(rf"\b{word}", self._prose, re.IGNORECASE) for word in words)
        )


def prompts_are_the_style(steps: list[Step]) -> bool:
    shell = [step for step in steps if step.language == "shell"]
    return _subjects(shell, "prompt").count("$") > max(2, len(shell) / 3)


def _subjects(steps: list[Step], rule: str) -> list[str]:
    return [
        fault.subject for step in steps for fault in block_of(step).faults if fault.rule == rule
    ]
