"""Take each scenario to its end, a statement at a time, and note all that is in its way."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..check.pages import Pages
from ..check.static import check_scenarios
from ..hosts.leases import UnavailableError
from ..plan import Finding, Plan, Scenario, Step, display_path
from ..plan.model import DEFAULT_TIMEOUT
from ..rehearsal import UncheckedItem
from ..run.document import ScenarioDocument
from ..run.failure import StepFailed, cause_of
from ..run.modes import Rehearsed
from ..run.options import Options
from ..run.runner import Runner
from ..syntax.programs import guess_language
from ..syntax.statements import Statement, split_statements

PATIENCE = 10.0  # seconds for a statement that sets no limit. Stand-ins answer at once.
_IS_OUTPUT = "output-in-commands"
_ENDED = "the scenario ended above it"
# A tool's name starts with a letter, and is neither a capitalized word nor that of a data file.
_TOOL = re.compile(
    r"(?![A-Z][a-z]*$|.*\.(?:md|txt|json|ya?ml|csv|log|conf)$)"
    r"(?:[A-Za-z_][\w.+-]*(?<![.-])|7z\w*|\.{0,2}/[\w./+-]+)"
)
_SCRATCH = re.compile(r"/\S*?/execdocs-\S*?/(?:work|bin)/")


class Line(NamedTuple):
    """A line of a page."""

    source: str
    number: int

    def __str__(self) -> str:
        return f"{display_path(self.source)}:{self.number}"


class Obstacle(NamedTuple):
    """Something that a rehearsal does not know, or a finding, as one scenario met it."""

    what: UncheckedItem | Finding
    line: Line
    scenario: str
    block: Line | None = None  # None for a finding in the markup
    after: Line | None = None  # the line of an earlier obstacle, which may be the cause


def survey(plan: Plan, scenarios: Sequence[Scenario], options: Options) -> list["Visit"]:
    """Run the scenarios side by side, and give what each met. Nothing is recorded."""
    pages = Pages(list(scenarios), root=Path(plan.root), checkouts=list(plan.checkouts))
    static = defaultdict(list)
    for finding in check_scenarios(pages, plan.ignore, shellcheck=False):
        static[Line(finding.source, finding.line)].append(finding)
    visits = [Visit(scenario, static) for scenario in scenarios if not scenario.runs_nothing]
    runner = Runner(plan, options._replace(survey=True, announce=lambda _: None))
    # More than there are cores, since a scenario may only be waiting for a command to give up.
    workers = ThreadPoolExecutor(len(os.sched_getaffinity(0)) + 2)
    with closing(runner), runner.interrupts.deferred(), workers:
        list(workers.map(lambda visit: visit.make(runner), visits))
    runner.interrupts.check()
    return visits


class Visit:
    """One scenario's run in a survey, and the obstacles that it meets.

    `static` holds the check's findings by line. One of those explains a failure better than bash.
    """

    def __init__(self, scenario: Scenario, static: Mapping[Line, Sequence[Finding]]) -> None:
        self.scenario, self._static = scenario, static
        self.obstacles: list[Obstacle] = []
        self.blocks = {Line(step.source, step.line) for step in scenario.steps if not step.skip}
        self.programs: set[str] = set()  # the unknown commands that are surely no pasted output
        self._items = self._failures = 0  # how many unchecked items and failures are noted
        self._last_obstacle: Line | None = None  # the last line that left something undone
        self._failed: set[Line] = set()  # blocks in which a statement has failed
        self._listings: set[Line] = set()  # blocks in which output has been met

    def make(self, runner: Runner) -> None:
        """Run the scenario, and fill in `obstacles`."""
        if runner.interrupts.first:
            return
        try:
            with runner.document(self.scenario) as document:
                self._take_steps(document)
        except UnavailableError as need:
            first, *others = sorted(self.blocks)
            self._add(Finding(*first, "not-run", str(need)), first)
            for block in others:
                self._add(Finding(*block, "not-run", _ENDED), block, first)

    def _take_steps(self, document: ScenarioDocument) -> None:
        """Run each statement that is not pasted output, and then note those that never ran."""
        taken, is_live = [], document.mode.is_live
        for step in self.scenario.steps:
            block = Line(step.source, step.line)
            for statement in _statements(step, is_live):
                numbers = range(statement.line, statement.line + statement.code.count("\n") + 1)
                static = [f for n in numbers for f in self._static.get(Line(step.source, n), ())]
                output = [each for each in static if each.rule in {_IS_OUTPUT, "prompt"}]
                if output and output[0].line == statement.line and not (step.skip or step.exit):
                    self._add(output[0], block)
                    self._listings.add(block)
                elif block not in self._listings or guess_language(statement.code) == "shell":
                    taken.append((block, statement, self._last_obstacle))
                    document.take(document.example(statement))
                    self._note(document, block, statement, static)
        document.finish()
        self._note(document, block, step, [])
        is_live_only = False
        for (block, each, after), record in zip(taken, document.records, strict=True):
            is_live_only |= each.needs.live and not (each.optional or each.skip)
            if not is_live and (is_live_only or each.needs.live):  # no rehearsal gets here
                self.blocks.discard(block)
            elif not (record.attempts or each.skip or record.outcome == "failed"):
                why = record.reason or _ENDED
                self._add(Finding(each.source, each.line, "not-run", why), block, after)

    def _note(
        self, document: ScenarioDocument, block: Line, statement: Step, static: list[Finding]
    ) -> None:
        """Add an obstacle for each unchecked item and failure of the statement that just ran."""
        line, mode = Line(statement.source, statement.line), document.mode
        items = mode.stage.unchecked_items()[self._items :] if isinstance(mode, Rehearsed) else []
        failures = document.failures[self._failures :]
        self._items, self._failures = self._items + len(items), len(document.failures)
        for item in items:
            if item.kind == "tool" and not _TOOL.fullmatch(item.name):
                message = f"`{item.name}` is not a command; move output to a `text` block"
                self._add(static[0] if static else Finding(*line, _IS_OUTPUT, message), block)
                self._listings.add(block)
                return
            self.obstacles.append(Obstacle(item, line, self.scenario.id, block))
            self._last_obstacle = line
            # After a failed line, this one may be the rest of it, behind a lost backslash.
            if not static and block not in self._failed and _is_surely_a_command(statement):
                self.programs.add(item.name)
        for cause in map(cause_of, failures):
            clues = {} if mode.is_live else dict(cause.clues)  # no stand-in mends a live failure
            if static:
                self._add(static[0], block)
            elif kind := next((k for k in ("host-file", "module") if f"missing-{k}" in clues), ""):
                item = UncheckedItem(kind, clues[f"missing-{kind}"])
                self.obstacles.append(Obstacle(item, line, self.scenario.id, block))
            else:
                is_its_own = "forbidden-file" in clues
                self._add(_finding(cause), block, None if is_its_own else self._last_obstacle)
            self._last_obstacle = line
            self._failed.add(block)

    def _add(self, finding: Finding, block: Line, after: Line | None = None) -> None:
        line = Line(finding.source, finding.line)
        self.obstacles.append(Obstacle(finding, line, self.scenario.id, block, after))


def _statements(step: Step, is_live: bool) -> Iterator[Step]:
    """The step's statements, each as a step of its own, so that one failure hides no other."""
    if step.timeout == DEFAULT_TIMEOUT and not is_live:
        step = replace(step, timeout=PATIENCE)
    as_a_whole = step.skip or step.background or step.exit or step.creates or step.metrics
    statements = [Statement(0, step.code)]
    if step.language == "shell" and not (as_a_whole or step.retries):
        statements = split_statements(step.code) or statements
    return (replace(step, line=step.line + each.offset, code=each.code) for each in statements)


def _is_surely_a_command(statement: Step) -> bool:
    """Whether the statement has a prompt or arguments, and so is no pasted line of output."""
    words = [word.replace("-", "_") for word in statement.code.split()]
    has_subcommand = len(words) > 1 and all(map(str.isidentifier, words))
    return statement.language == "console" or has_subcommand or bool(guess_language(statement.code))


def _finding(cause: StepFailed) -> Finding:
    """The failure in one line, with the last thing that the command itself said."""
    output = [text.strip() for text in cause.output if text.strip()]
    said = [text for text in output if not text.startswith(("(", "bash: `"))][-1:]
    text = "".join(filter(str.isprintable, ": ".join([cause.reason, *said])))
    message = "\n".join([_SCRATCH.sub("", text)[:200], *cause.remedies])
    return Finding(cause.source, cause.line, "failed", message)
