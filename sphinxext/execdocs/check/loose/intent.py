"""Tell a slip from what a page does on purpose.

A project that runs its pages must make every block fit to paste. Other pages may show a listing
in a shell block, or leave a value to the reader and say so.
"""

import re
from functools import cached_property

from ...plan import Step
from ..rules import Fault
from ..shell import Block
from ..shell.programs import is_program
from ..shell.script import UNKNOWN
from ..static import block_of

_ASKS_TO_FILL_IN = re.compile(r"\b(replac|substitut|placeholders\b|fill in)", re.IGNORECASE)
_TO_CHANGE = re.compile(r"# .*\b(replace|change|modify)\b", re.IGNORECASE)
_MESSAGE = re.compile(r"Error: |( [a-z]+){7}")
_SYNOPSIS = re.compile(r"[\[.…]|<-|/path/to/")
_COMMAND = re.compile(r"\w+=|[a-z/$][\w./${}-]*( [\w./:=-]+){0,3} (--?[A-Za-z]|\| \w|\\$)")
_EXCERPT = re.compile(r"--?\w|\||\+*\w+(\.\w+)+=|\+\w+=")
# A Dockerfile, Python, a makefile or a debugger.
_OTHER_LANGUAGE = re.compile(
    r"^((FROM|RUN) \S|from \S+ import |import [\w.]+$|\w+ = [\w.]*[\[({]|.*\$\(shell |\(.db\) )",
    re.MULTILINE,
)
_PYTHON = re.compile(
    r"^[\s>]*((import|from|def|class|for|if|with|print|while)\b|[\w.]+(\s=\s|\())", re.MULTILINE
)


class Intent:
    def __init__(self, steps: list[Step], prose: str) -> None:
        """`prose` is all of the page but its commands."""
        self._blocks = [block_of(step) for step in steps]
        self._prose = prose

    def is_deliberate(self, step: Step, fault: Fault) -> bool:
        if step.language in {"python", "pycon"}:
            return fault.rule == "prompt" or _is_python_sketch(step.code, fault)
        block, subject = block_of(step), fault.subject
        if step.language == "shell" and _is_listing(step.code, block):
            return True
        match fault.rule:
            case "placeholder":
                return bool(_SYNOPSIS.match(subject)) or self._explains_placeholders
            case "unset-variable" if subject:
                return self._leaves_to_the_reader(subject, step.code)
            case "missing-continuation" | "dangling-continuation":
                return bool(re.search(r"^[\s#]*(\.\.\.|…)", step.code, re.MULTILINE))
            case "prompt":
                return block.output_lines > 1 or (subject == "$" and self._prompts_are_its_style)
            case "shell-syntax":
                # With no `> ` before them, the lines that complete a command pass for its output.
                return block.output_lines > 0 and "unexpected token" not in fault.message
        return False

    def _leaves_to_the_reader(self, variable: str, code: str) -> bool:
        if re.search(rf"\b{variable}\b", self._prose) or _TO_CHANGE.search(code):
            return True
        # Capitals are the custom for a value that the reader brings.
        brought = set(re.findall(r"\$\{?([A-Z]\w+)", code)) - set(re.findall(r"(\w+)=", code))
        passed_on = re.search(rf"""(-e|--env)[ ="']+{variable}=""", code)
        return variable.isupper() and bool(
            passed_on or len(brought) > 2 or self._speaks_of(variable)
        )

    def _subjects(self, rule: str) -> list[str]:
        return [f.subject for block in self._blocks for f in block.faults if f.rule == rule]

    @cached_property
    def _explains_placeholders(self) -> bool:
        """Or has so many that they are plainly its way of writing."""
        placeholders = self._subjects("placeholder")
        return len(placeholders) > 2 or any(map(self._speaks_of, placeholders))

    @cached_property
    def _prompts_are_its_style(self) -> bool:
        return self._subjects("prompt").count("$") > max(2, len(self._blocks) / 2)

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


def _is_listing(code: str, block: Block) -> bool:
    """Whether the block shows output, a file or some options, and no command to run."""
    if any(fault.rule == "prompt" for fault in block.faults):
        return False
    [script] = block.scripts
    starts = [script.lines[row].strip() for row in script.first_rows]
    starts = [line for line in starts if not line.startswith(("#", UNKNOWN))]
    if not starts:
        return block.output_lines > 0
    if _EXCERPT.match(starts[0]) or _OTHER_LANGUAGE.search(code):
        return True
    commands = sum(is_program(line.split()[0]) or bool(_COMMAND.match(line)) for line in starts)
    if not block.output_lines:
        return not commands and (len(starts) > 2 or bool(_MESSAGE.search(code)))
    starts_with_command = code.lstrip().startswith(starts[0]) and (
        is_program(starts[0].split()[0])
        or _COMMAND.match(starts[0])
        or ("──" not in code and re.fullmatch(r"[a-z][\w-]*( [\w./-]+){0,3}", starts[0]))
    )
    return not starts_with_command and (not commands or block.output_lines > 3 * commands + 2)


def _is_python_sketch(code: str, fault: Fault) -> bool:
    """Whether the block is a signature, an excerpt or an outline, or not meant as Python."""
    if "U+" in fault.message:  # What a word processor puts in is a slip; mathematics is not.
        return not (_PYTHON.search(code) and re.search(r"U\+(00A0|20[01])", fault.message))
    bare = re.sub("#.*", "", code).rstrip()
    bodiless = "indented block" in fault.message and fault.offset >= bare.count("\n")
    return bool(
        (bodiless and bare.endswith(":"))
        or not _PYTHON.search(code)
        or code[0].isspace()
        or re.match(r"\s*(except|finally|else|elif)\b.*:$", code.split("\n")[fault.offset])
        or re.search(
            r"\.\.\.|…|<[A-Za-z][\w ./-]*>|\{your |= *#|^\s*([!%]\w|\.+$)", code, re.MULTILINE
        )
    )
