"""Take one scenario to its end, a statement at a time, whatever goes wrong."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..hosts.leases import UnavailableError
from ..plan import Finding, Scenario, Step
from ..plan.model import DEFAULT_TIMEOUT
from ..rehearsal import UncheckedItem
from ..run.document import ScenarioDocument
from ..run.failure import StepFailed, cause_of
from ..run.modes import Rehearsed
from ..run.runner import Runner
from ..syntax.programs import guess_language
from ..syntax.statements import Statement, split_statements
from .tally import Failure, Line, Visit

PATIENCE = 10.0  # seconds for a statement that sets no limit. Stand-ins answer at once.
_IS_OUTPUT = "output-in-commands"
# A tool's name starts with a letter, and is neither a capitalized word nor that of a data file.
_TOOL = re.compile(
    r"(?![A-Z][a-z]*$|.*\.(?:md|txt|json|ya?ml|csv|log|conf)$)"
    r"(?:[A-Za-z_][\w.+-]*(?<![.-])|7z\w*|\.{0,2}/[\w./+-]+)"
)
_SCRATCH = re.compile(r"/\S*?/execdocs-\S*?/(?:work|bin)/")


def visit(runner: Runner, static: Mapping[Line, Sequence[Finding]], scenario: Scenario) -> Visit:
    """`static` holds what the check finds at each line, which says more than bash's message."""
    result = Visit(scenario.id)
    if runner.interrupts.first:
        return result
    try:
        with runner.document(scenario) as document:
            visitor = _Visitor(document, static, result)
            for step in scenario.steps:
                visitor.take(step)
            visitor.finish(scenario.steps[-1])
    except UnavailableError as need:
        blocks = [Line(step.source, step.line) for step in scenario.steps if not step.skip]
        result.steps = dict.fromkeys(blocks, False)
        result.failures.append(Failure(blocks[0], Finding(*blocks[0], "not-run", str(need))))
    return result


def _statements(step: Step, is_live: bool) -> Iterator[Step]:
    """A step for each, so that one failure hides no other."""
    if step.timeout == DEFAULT_TIMEOUT and not is_live:
        step = replace(step, timeout=PATIENCE)
    as_a_whole = step.skip or step.background or step.exit or step.creates or step.metrics
    statements = [Statement(0, step.code)]
    if step.language == "shell" and not (as_a_whole or step.retries):
        statements = split_statements(step.code) or statements
    return (replace(step, line=step.line + each.offset, code=each.code) for each in statements)


class _Visitor:
    """Puts each new unchecked item and failure down to the statement that has just run."""

    def __init__(
        self, document: ScenarioDocument, static: Mapping[Line, Sequence[Finding]], result: Visit
    ) -> None:
        self._document = document
        self._stage = document.mode.stage if isinstance(document.mode, Rehearsed) else None
        self._static, self._result = static, result
        self._items = self._failures = 0  # how many have been noted
        self._last_obstacle: Line | None = None  # the last line that left something undone
        # For each of the document's records: the block, the statement, and the obstacle before it.
        self._taken: list[tuple[Line, Step, Line | None]] = []
        self._failed: set[Line] = set()  # blocks in which a statement has failed
        self._listings: set[Line] = set()  # blocks in which output has been met

    def take(self, step: Step) -> None:
        block = Line(step.source, step.line)
        if not step.skip:
            self._result.steps.setdefault(block, True)
        for statement in _statements(step, self._document.mode.is_live):
            static = self._static_findings(statement)
            output = [each for each in static if each.rule in {_IS_OUTPUT, "prompt"}]
            if output and output[0].line == statement.line and not (step.skip or step.exit):
                self._fail(block, output[0])
                self._listings.add(block)
            elif block not in self._listings or guess_language(statement.code) == "shell":
                self._taken.append((block, statement, self._last_obstacle))
                self._document.take(self._document.example(statement))
                self._note(block, statement, static)

    def finish(self, last: Step) -> None:
        self._document.finish()
        self._note(Line(last.source, last.line), last, [])
        records, is_live_only = self._document.records, False
        for (block, statement, after), record in zip(self._taken, records, strict=True):
            is_live_only |= statement.needs.live and not (statement.optional or statement.skip)
            if self._stage and (is_live_only or statement.needs.live):  # no rehearsal gets here
                self._result.steps.pop(block, None)
            elif not (record.attempts or statement.skip or record.outcome == "failed"):
                why = record.reason or "the scenario ended above it"
                self._fail(block, Finding(statement.source, statement.line, "not-run", why), after)

    def _static_findings(self, statement: Step) -> list[Finding]:
        numbers = range(statement.line, statement.line + statement.code.count("\n") + 1)
        return [each for n in numbers for each in self._static.get(Line(statement.source, n), ())]

    def _note(self, block: Line, statement: Step, static: list[Finding]) -> None:
        line = Line(statement.source, statement.line)
        items, failures = (
            self._stage.unchecked_items() if self._stage else [],
            self._document.failures,
        )
        new_items, self._items = items[self._items :], len(items)
        causes, self._failures = map(cause_of, failures[self._failures :]), len(failures)
        for item in new_items:
            if item.kind == "tool" and not _TOOL.fullmatch(item.name):
                message = f"`{item.name}` is not a command; move output to a `text` block"
                self._fail(block, static[0] if static else Finding(*line, _IS_OUTPUT, message))
                self._listings.add(block)
                return
            self._lack(block, item, line)
            # After a failed line, this one may be the rest of it, behind a lost backslash.
            if not static and block not in self._failed and _is_surely_a_command(statement):
                self._result.programs.add(item.name)
        for cause in causes:
            clues = dict(cause.clues) if self._stage else {}  # no stand-in mends a live failure
            if static:
                self._fail(block, static[0])
            elif path := clues.get("missing-host-file"):
                self._lack(block, UncheckedItem("host-file", path), line)
            elif module := clues.get("missing-module"):
                self._lack(block, UncheckedItem("module", module), line)
            else:
                is_its_own = "forbidden-file" in clues
                self._fail(block, _finding(cause), None if is_its_own else self._last_obstacle)
            self._last_obstacle = line
            self._failed.add(block)

    def _lack(self, block: Line, item: UncheckedItem, line: Line) -> None:
        self._result.unchecked.append((item, line))
        self._result.steps[block], self._last_obstacle = False, line

    def _fail(self, block: Line, finding: Finding, after: Line | None = None) -> None:
        self._result.failures.append(Failure(block, finding, after))
        self._result.steps[block] = False


def _is_surely_a_command(statement: Step) -> bool:
    """Output in a block of commands is "not found" too, so look for a prompt or for arguments."""
    words = [word.replace("-", "_") for word in statement.code.split()]
    has_subcommand = len(words) > 1 and all(map(str.isidentifier, words))
    return statement.language == "console" or has_subcommand or bool(guess_language(statement.code))


def _finding(cause: StepFailed) -> Finding:
    output = [text.strip() for text in cause.output if text.strip()]
    said = [text for text in output if not text.startswith(("(", "bash: `"))][-1:]
    text = "".join(filter(str.isprintable, ": ".join([cause.reason, *said])))
    message = "\n".join([_SCRATCH.sub("", text)[:200], *cause.remedies])
    return Finding(cause.source, cause.line, "failed", message)
