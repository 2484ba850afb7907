"""A scenario's steps as bash. They have the runner's guards, so both fail for the same reasons."""

import hashlib
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import PurePath
from textwrap import indent

from ...plan import Metrics, Scenario, Step
from ...plan.languages import is_python, is_shell
from ...syntax.commands import Command
from ...syntax.console import Exchange, why_unreadable
from ...syntax.paths import glob_word
from ...syntax.statements import Statement
from ..promises import checks, marking, promised
from ..servers import should_fail_before_start
from ..shell.idioms import stops_something
from ..shell.prepare import (
    EXIT,
    Prepared,
    PreparedStep,
    failing,
    here_document,
    python_call,
    python_server,
    readiness,
    saving,
)
from .labelling import LABEL, ScriptPreparer

# Runs the cleanup steps after a pass. The EXIT trap would too, but there bash hides a subshell's
# failure.
_CLEAN_UP = """\
for doc_ending in "${doc_endings[@]}"; do doc_endings=("${doc_endings[@]:1}"); "$doc_ending"; done
"""
# If one of these expansions fails, bash abandons the command and runs no trap.
_MAY_NOT_EXPAND = re.compile(r"\$\(\(|\$\[|\$\{\w+[:\[][^-=+?@*]")


@dataclass
class _Part:
    """What one shell runs: the host's, or one that a statement opened."""

    entry: Prepared | None = None  # that statement
    comparison: str = ""  # code that checks what it printed, if the page shows that
    section: str = ""  # the last one announced
    lines: list[str] = field(default_factory=list)
    clean_ups: list[str] = field(default_factory=list)
    engines: set[str] = field(default_factory=set)  # the commands that start its containers

    def code(self) -> tuple[str, str]:
        """Its steps, and the functions that hold its cleanup steps."""
        names = [f"clean_up_{number}" for number, _ in enumerate(self.clean_ups, 1)]
        code, functions = "".join(f"{line}\n" for line in self.lines), ""
        if "doc_started" in code or "doc_detached" in code:
            code += "doc_check_jobs settle\n"
        if self.engines:
            code = f"doc_label_containers {shlex.join(sorted(self.engines))}\n{code}"
        if names:
            code = f"doc_endings=({' '.join(names)}) # these run however it ends\n{code}{_CLEAN_UP}"
            bodies = zip(names, self.clean_ups, strict=True)
            functions = "".join(f"{name}() {{\n{body}\n}}\n\n" for name, body in bodies)
        if "doc_python " in code + functions:
            code += "doc_end_python\n"
        return f"{code}doc_finished=1\n", functions


class Writer:
    """Writes each step into the part for the shell that the reader would then be in."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._preparer = scenario, ScriptPreparer()
        self._parts = [_Part()]
        self._undo: list[str] = []
        self._has_served = False  # whether this step has started a server
        self._unopened = 0  # shells that a skipped step would have opened

    def write(self) -> tuple[str, str]:
        """The steps, and the functions that hold the host's cleanup steps."""
        for number, step in enumerate(self._scenario.steps, 1):
            self._add(step, f"Step {number} ({PurePath(step.source).name}:{step.line})")
        while len(self._parts) > 1:
            self._leave()
        if self._undo:
            advice = "\n".join(["To undo what this script has set, run:", *self._undo])
            self._put(f"cat {here_document('UNDO', advice)}")
        self._put("")
        return self._parts[0].code()

    def _add(self, step: Step, title: str) -> None:
        part, prepared = self._parts[-1], self._preparer.prepare_step(step)
        engines, self._preparer.engines = self._preparer.engines, set()
        if step.skip or self._unopened:
            reason = step.skip or "it is for a shell that a skipped step opens"
            self._put("", comment(f"Not run: {reason}\n{step.code}"))
            if not step.skip and not step.optional and not step.cleanup:
                self._put(f"doc_step {shlex.quote(title)}")
                self._put(failing("the step that opens its shell is left to you"))
            for move in prepared.moves:
                self._unopened += move
                if self._unopened < 0:
                    self._unopened = 0
                    self._leave()
        elif step.cleanup and _undoes_the_purpose(step, prepared.commands, self._scenario):
            self._undo += [indent(exchange.code, "    ") for exchange, _ in prepared.exchanges]
        elif step.cleanup:
            self._parts.append(_Part())
            self._step(step, title, prepared)
            while self._parts[-2] is not part:
                self._leave()
            part.clean_ups.append("\n".join(self._parts.pop().lines).strip())
        else:
            self._step(step, title, prepared)
        part.engines |= engines

    def _step(self, step: Step, title: str, prepared: PreparedStep) -> None:
        self._put("")
        self._has_served = False
        if (section := section_of(step)) != self._parts[-1].section:
            self._parts[-1].section = section
            self._put(f"{rule(section.rpartition(' > ')[2])}doc_section {shlex.quote(section)}")
        before, after = ([], []) if prepared.moves else _wrapping(step)
        status = [str(step.exit)] if step.exit else []
        self._put(*before, shlex.join(["doc_step", title, *status]))
        if any(map(_reboots, prepared.commands)):
            self._put("doc_confirm_reboot")
        if step.metrics:
            self._put("doc_need_python")
        if step.creates or step.metrics:
            self._put(marking(step))
        if is_shell(step.language):
            self._shell(step, prepared)
        elif not is_python(step.language):
            self._file(step)
        elif step.background:
            server = python_server(step)
            self._statement(server, self._preparer.prepare(server), step)
        else:
            self._put(python_call(step))
        self._put(*_afterwards(step), *after)

    def _file(self, step: Step) -> None:
        """Save a file. It may replace another step's version, left by an earlier run."""
        self._preparer.definitions.note_file(step.file or "", step.code)
        texts = {each.code for each in self._scenario.steps if each.file == step.file} - {step.code}
        digests = sorted(hashlib.sha256(f"{text}\n".encode()).hexdigest() for text in texts)
        self._put(saving(" ".join([glob_word(step.file or ""), *digests]), step.code))

    def _shell(self, step: Step, prepared: PreparedStep) -> None:
        if step.language == "console" and (found := why_unreadable(step.code)):
            self._put(failing(found[1]))
        if not any(group for _, group in prepared.exchanges):
            self._put("doc_unchecked 0 'this block has only comments, so nothing ran'")
        for exchange, group in prepared.exchanges:
            self._put(*exchange.code.split("\n")[: group[0][0].offset if group else None])
            comparison = _comparison(exchange, group)
            if comparison:
                self._put("doc_capture")
            for statement, each in group:
                self._put(*(f"doc_unchecked 0 {shlex.quote(why)}" for why in each.unchecked))
                if each.enters:
                    self._parts.append(_Part(each, comparison, self._parts[-1].section))
                    comparison = ""
                elif each.leaves and len(self._parts) > 1:
                    self._put(re.sub(EXIT, "", each.code))
                    self._put(comparison or "# This shell ends here.")
                    comparison = ""
                    self._leave()
                else:
                    self._statement(statement, each, step)
                self._put(*re.findall(r"#.*|(?<=\n)(?=\n)", statement.trailer))  # and blank lines
            if comparison:
                self._put(comparison)

    def _statement(self, statement: Statement, prepared: Prepared, step: Step) -> None:
        if statement.serves:
            is_first, self._has_served = not self._has_served, True
            if step.ready and is_first and should_fail_before_start(step.ready, statement.code):
                self._put(f"doc_not_served_yet {shlex.quote(readiness(step.ready))}")
            self._put("set -m # a process group of its own, to stop it whole")
            self._put(prepared.code, "set +m")
        elif _MAY_NOT_EXPAND.search(prepared.code):
            self._put(prepared.code, "doc_ok")
        else:
            self._put(prepared.code)
        # The signal from a failed `$(...)` can be lost, and the next statement must not run.
        if "doc_checked" in prepared.code and "$?" not in step.code:
            self._put("doc_still_sound")

    def _leave(self) -> None:
        """Close the innermost shell's part, and put it in the outer one as that shell's input."""
        if not (entry := self._parts[-1].entry):
            return
        inner = self._parts.pop()
        steps, clean_ups = inner.code()
        if f"run{LABEL}" in entry.code:
            steps = f"doc_in_new_container=1\n{steps}"
        merged = " 2>&1" if inner.comparison else ""
        self._put("open_shell() {", entry.code, f"}}{merged}")
        self._put(f"doc_follow open_shell {here_document('STEPS', (clean_ups + steps).strip())}")
        self._put(inner.comparison)
        if entry.replaces:
            self._leave()

    def _put(self, *lines: str) -> None:
        self._parts[-1].lines += lines


def section_of(step: Step) -> str:
    """The headings above a step. The page's title counts only where there is no other."""
    return " > ".join(" ".join(text.split()) for text in step.headings[1:] or step.headings)


def comment(text: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in text.splitlines())


def rule(heading: str) -> str:
    return f"# ---- {heading} ".ljust(96, "-") + "\n"


def _comparison(exchange: Exchange, group: list[tuple[Statement, Prepared]]) -> str:
    """Code that compares the output with the page's. A server's has no end to compare."""
    if not exchange.expected or exchange.doctest or any(each.serves for each, _ in group):
        return ""
    longest, shortest = exchange.readings[0], exchange.readings[-1]
    if any(each.leaves for _, each in group):  # only at a prompt does bash print the word
        longest = shortest = shortest.removesuffix("exit").removesuffix("logout")
    spare = len(longest.splitlines()) - len(shortest.splitlines())
    options = f"{spare} " if spare else ""
    if exchange.shows_only_comments:
        options = f"{spare} if-a-comment "
    return f"doc_expect {options}{here_document('OUTPUT', longest)}"


def _wrapping(step: Step) -> tuple[list[str], list[str]]:
    """The lines that make a step optional or try it again. Both ends have to be in one shell."""
    before, after = [], []
    if step.retries:
        before, after = ["attempt() {"], ["}", f"doc_retry {step.retries} attempt"]
    tests = [f"command -v {name} >/dev/null" for name in step.needs.commands]
    tests += [f"[[ -n ${{{name}-}} ]]" for name in step.needs.env]
    if step.optional and tests:
        needs = ", ".join((*step.needs.commands, *step.needs.env))
        skipped = f"else echo 'Left out an optional step, which needs {needs}.' >&2; fi"
        return [f"if {' && '.join(tests)}; then", *before], [*after, skipped]
    return before, after


def _afterwards(step: Step) -> Iterator[str]:
    """The checks that follow a step's code."""
    if step.exit:
        yield "doc_exited_as_promised"
    if step.ready:
        yield f"doc_await {max(round(step.timeout), 1)} {shlex.quote(readiness(step.ready))}"
    yield from checks(step)
    if step.metrics:
        yield " \\\n    ".join(["doc_judge", *map(shlex.quote, judge_arguments(step.metrics))])


def judge_arguments(metrics: Metrics) -> Iterator[str]:
    """The step's options, as `judge_main` takes them."""
    yield from (f"--higher={name}" for name in metrics.higher)
    yield from (f"--lower={name}" for name in metrics.lower)
    yield from (f"--equals={name}={value!r}" for name, value in metrics.equals)
    yield from (f"--reference={name}={value!r}" for name, value in metrics.references)
    if metrics.rows is not None:
        yield f"--rows={metrics.rows}"
    yield from (f"--tolerance={metrics.tolerance!r}", metrics.file)


def _undoes_the_purpose(cleanup: Step, commands: list[Command], scenario: Scenario) -> bool:
    """Whether it resets the host or removes a promised file, which only a test wants."""
    results = [PurePath(path) for step in scenario.steps for path in promised(step)]
    for command in commands:
        if (cleanup.needs.root or "sudo" in command.wrappers) and not stops_something(command):
            return True
        removed = command.arguments if command.name == "rm" else []
        for word in (word.rstrip("/").removeprefix("./") for word in removed):
            if any(
                fnmatchcase(str(each), word) for path in results for each in (path, *path.parents)
            ):
                return True
    return False


def _reboots(command: Command) -> bool:
    return (
        command.name in {"reboot", "poweroff", "shutdown"}
        or (
            command.name == "systemctl" and bool({"reboot", "kexec", "poweroff"} & {*command.words})
        )
        or command.words[-2:] == ["init", "6"]
    )
