"""A scenario as a bash script that a reader can keep, read and run.

Its statements have the runner's guards and helpers, so the two fail for the same reasons.
"""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import PurePath
from textwrap import indent

from ...plan import Scenario, Step
from ...plan.languages import is_python, is_shell
from ...syntax.bash import ShellCode
from ...syntax.commands import Command
from ...syntax.console import console_fault, exchanges_of, statements_of
from ...syntax.paths import glob_word
from ...syntax.statements import Statement
from ..promises import checks, promised
from ..shell.conditions import stops_something
from ..shell.helpers import Helpers
from ..shell.prepare import Preparer, failing, here_document, python_server, readiness, saving
from ..workspace import scenario_files

_HEADER = """\
#!/usr/bin/env bash
{title}
# Run this in an empty folder. It stops at the first failure, and says which step that was.
# The steps are at the end, below the `doc_` helpers that they use.
# shellcheck disable=SC1090,SC1091,SC2015,SC2016,SC2030,SC2031,SC2034,SC2089,SC2090,SC2119
# shellcheck disable=SC2120,SC2154,SC2262,SC2263,SC2317,SC2319,SC2320
[[ $- != *s* ]] || exec bash -c 'eval "$(cat <&9)"' 9<&0 # if bash reads this from its input
"""
_DIVIDER = "# " + " The steps ".center(76, "-")
# Not left to the EXIT trap, under which bash runs no subshell's own, and so hides failures.
_CLEAN_UP = """\
for doc_ending in "${doc_endings[@]}"; do doc_endings=("${doc_endings[@]:1}"); "$doc_ending"; done
"""
# These abandon a command, and no trap tells.
_MAY_NOT_EXPAND = re.compile(r"\$\(\(|\$\[|\$\{\w+[:\[][^-=+?@*]")
_ASSIGNMENT = re.compile(r"^doc_\w+=.*", re.MULTILINE)


@dataclass
class _Part:
    """What one shell runs: the host's, or one that a statement opened."""

    entry: str = ""  # that statement
    replaces: bool = False  # whether it does so by `exec`
    body: str = ""
    cleanups: list[str] = field(default_factory=list)

    def text(self, number: int) -> str:
        names = [f"clean_up_{number}_{n}" for n, _ in enumerate(self.cleanups, 1)]
        endings = "".join(
            f"{name}() {{\n{code.strip()}\n}}\n"
            for name, code in zip(names, self.cleanups, strict=True)
        )
        if names:
            endings = (
                f"# However this ends, these run.\n{endings}doc_endings=({' '.join(names)})\n\n"
            )
        checked = "doc_check_jobs settle\n" * bool(re.search("doc_started|doc_detached", self.body))
        return f"{endings}{self.body.lstrip()}{checked}{_CLEAN_UP * bool(names)}doc_finished=1\n"


def script_for(scenario: Scenario) -> str:
    """The text of the script."""
    steps = _Writer(scenario).text()
    helpers = Helpers("script").needed_by(f"doc_begin\n{steps}")
    if "doc_follow" in steps:  # an inner shell gets the helpers' variables as they start out
        fresh = [line for line in _ASSIGNMENT.findall(helpers) if line.endswith(("''", "' '"))]
        helpers += f"doc_fresh={shlex.quote(' '.join(fresh))}\n\n"
    header = _HEADER.format(title=_comment(f"The steps of {scenario.id}"))
    return f"{header}\n{helpers}{_DIVIDER}\n\ndoc_begin\n{_needs(scenario)}\n{steps}"


def _needs(scenario: Scenario) -> str:
    code = "\n".join(step.code for step in scenario.steps)
    names = [n for n in scenario.needs.env if not re.search(rf"\bread\b.*\b{n}\b", code)]
    lines = [f': "${{{name}:?set it before you run this script}}"\n' for name in names]
    for name in (shlex.quote(PurePath(path).name) for path in scenario_files(scenario)):
        lines.append(
            f"[[ -e {name} ]] || {{ echo Save {name} from the page here first. >&2; exit 1; }}\n"
        )
    return "".join(lines)


class _Writer:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._preparer = scenario, Preparer(for_script=True)
        self._parts = [_Part()]
        self._undo: list[str] = []
        self._unopened = 0  # shells that a skipped step would have opened

    def text(self) -> str:
        for number, step in enumerate(self._scenario.steps, 1):
            self._add(step, f"Step {number} ({PurePath(step.source).name}:{step.line})")
        while len(self._parts) > 1:
            self._leave()
        if self._undo:
            advice = "\n".join(["To undo what this script has set, run:", *self._undo])
            self._parts[0].body += f"cat {here_document('UNDO', advice)}\n"
        return self._parts[0].text(0)

    def _add(self, step: Step, title: str) -> None:
        part = self._parts[-1]
        if step.skip or self._unopened:
            reason = step.skip or "it is for a shell that a skipped step opens"
            part.body += _comment(f"Not run: {reason}\n{step.code}") + "\n\n"
            if not step.skip and not step.optional and not step.cleanup:
                part.body += _failing(title, "the step that opens its shell is left to you")
            for move in self._preparer.moves(step):
                self._unopened += move
                if self._unopened < 0:
                    self._unopened = 0
                    self._leave()
        elif step.cleanup and _undoes_the_purpose(step, self._scenario):
            self._undo += [indent(exchange.code, "    ") for exchange in exchanges_of(step)]
        elif step.cleanup:
            self._parts.append(_Part())
            self._write(step, title)
            while self._parts[-2] is not part:
                self._leave()
            part.cleanups.append(self._parts.pop().body)
        else:
            self._write(step, title)

    def _write(self, step: Step, title: str) -> None:
        opening, closing = ("", "") if self._preparer.moves(step) else _wrapping(step)
        self._put(f"{opening}doc_step {shlex.quote(title)}{f' {step.exit}' * bool(step.exit)}\n")
        self._put("doc_confirm_reboot\n" * _reboots(step))
        self._put("doc_mark\n" * bool(step.creates or step.metrics))
        if is_shell(step.language):
            self._shell(step, title)
        elif not is_python(step.language):
            self._preparer.note_file(step.file or "")
            self._put(saving(glob_word(step.file or ""), step.code) + "\n")
        elif step.background:
            self._statement(python_server(step))
        else:
            self._put(f"doc_python {step.language} block 1 {shlex.quote(step.code)}\n")
        self._put("".join(f"{line}\n" for line in _afterwards(step)) + closing + "\n")

    def _shell(self, step: Step, title: str) -> None:
        if step.language == "console" and (fault := console_fault(step.code)):
            self._put(_failing(title, fault[1]))
        for exchange, statements in statements_of(step):
            above = exchange.code.split("\n")[: statements[0].offset if statements else None]
            self._put("".join(f"{line}\n" for line in above))
            prepared = [self._preparer.prepare(statement) for statement in statements]
            stays = not any(each.enters or each.leaves for each in prepared)
            compares = exchange.expected and stays and not any(each.serves for each in statements)
            self._put("doc_capture\n" * bool(compares))
            for statement in statements:
                self._statement(statement)
            if compares:
                self._put(
                    f"doc_expect {here_document('OUTPUT', chr(10).join(exchange.expected))}\n"
                )
            elif exchange.expected:
                self._put(_comment("\n".join(["The page shows:", *exchange.expected])) + "\n")

    def _statement(self, statement: Statement) -> None:
        prepared = self._preparer.prepare(statement)
        if prepared.enters:
            self._parts.append(_Part(prepared.code, prepared.replaces))
        elif prepared.leaves and len(self._parts) > 1:
            self._put(re.sub(r"(; doc_ok &&\s*)?(exit|logout)( +\S+)?\Z", "", prepared.code) + "\n")
            self._leave()
        elif statement.serves:
            self._put(
                f"set -m # a process group of its own, to stop it whole\n{prepared.code}\nset +m\n"
            )
        else:
            self._put(
                f"{prepared.code}\n" + "doc_ok\n" * bool(_MAY_NOT_EXPAND.search(prepared.code))
            )
        self._put("".join(f"{line}\n" for line in re.findall(r"#.*", statement.trailer)))

    def _leave(self) -> None:
        if len(self._parts) > 1:
            inner = self._parts.pop()
            steps = here_document("STEPS", inner.text(len(self._parts)).rstrip())
            self._put(f"open_shell() {{\n{inner.entry}\n}}\ndoc_follow open_shell {steps}\n")
            if inner.replaces:
                self._leave()

    def _put(self, text: str) -> None:
        self._parts[-1].body += text


def _wrapping(step: Step) -> tuple[str, str]:
    """What stands before and after a step. Both have to be in one shell."""
    opening = closing = ""
    if step.retries:
        opening, closing = "attempt() {\n", f"}}\ndoc_retry {step.retries} attempt\n"
    tests = [f"command -v {name} >/dev/null" for name in step.needs.commands]
    tests += [f"[[ -n ${{{name}-}} ]]" for name in step.needs.env]
    if step.optional and tests:
        return f"if {' && '.join(tests)}; then\n{opening}", f"{closing}fi\n"
    return opening, closing


def _afterwards(step: Step) -> Iterator[str]:
    """The checks that follow a step's code."""
    if step.exit:
        yield "doc_exited_as_promised"
    if step.ready:
        yield f"doc_await {max(round(step.timeout), 1)} {shlex.quote(readiness(step.ready))}"
    yield from checks(step)
    metrics = step.metrics
    if metrics and metrics.file.endswith(".json"):
        for name, value in metrics.equals:
            yield f"doc_equals {shlex.quote(name.rpartition('.')[2])} {value:.15g}"
    if metrics and metrics.rows is not None and metrics.file.endswith(".csv"):
        yield f"doc_rows {metrics.rows}"


def _undoes_the_purpose(cleanup: Step, scenario: Scenario) -> bool:
    """Whether it resets the host or removes a promised file, which only a test wants."""
    results = [PurePath(path) for step in scenario.steps for path in promised(step)]
    for command in _commands(cleanup):
        if (cleanup.needs.root or "sudo" in command.wrappers) and not stops_something(command):
            return True
        removed = command.arguments if command.name == "rm" else []
        for word in (word.rstrip("/").removeprefix("./") for word in removed):
            if any(
                fnmatchcase(str(each), word) for path in results for each in (path, *path.parents)
            ):
                return True
    return False


def _reboots(step: Step) -> bool:
    """A step that only needs a reboot to take effect does not."""
    return any(
        command.name in {"reboot", "poweroff", "shutdown"}
        or (command.name == "systemctl" and {"reboot", "kexec", "poweroff"} & {*command.words})
        or command.words[-2:] == ["init", "6"]
        for command in _commands(step)
    )


def _commands(step: Step) -> list[Command]:
    exchanges = exchanges_of(step) if is_shell(step.language) else []
    return [command for each in exchanges for command in ShellCode(each.code).commands]


def _failing(title: str, problem: str) -> str:
    return f"doc_step {shlex.quote(title)}\n{failing(problem)}\n"


def _comment(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in text.splitlines())
