"""A scenario as a Sybil document: which of its steps run, in what order, and how each ended."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from sybil import Document, Example, Region
from sybil.example import SybilFailure

from ..plan import Scenario, Step, display_path
from ..results.record import Outcome, StepOutcome, StepRecord
from .evaluators import EVALUATORS, JobCheck, Terminal, Unmet
from .failure import cause_of
from .modes import NEEDS_A_LIVE_RUN, Mode
from .shell.prepare import Preparer
from .shell.session import Session
from .shell.state import Shell

_NOT_OPEN = "the shell that it is for is not open"
_relative = cache(os.path.relpath)
_shown = cache(display_path)


class _Cleanup(NamedTuple):
    position: int
    example: Example
    shell: Shell | None


class ScenarioDocument(Document):
    """Its examples come from the plan, since a page's source is not what readers see.

    `take` each of them, then `finish`. `failures` and `records` tell how it went.
    """

    def __init__(
        self, scenario: Scenario, root: str, session: Session, mode: Mode, carry_on: bool
    ) -> None:
        super().__init__("", scenario.id)
        self.transcript = session.transcript
        self.failures: list[SybilFailure] = []
        self.records: list[StepRecord] = []
        self.unchecked: list[str] = []  # each is `page:line: reason`
        self._pretended: set[str] = set()
        self._scenario, self._root, self._carry_on = scenario, root, carry_on
        self._session, self.mode, self._preparer = session, mode, Preparer()
        self.namespace["terminal"] = Terminal(session, mode, self._preparer, self._before_exit)
        self._taken: list[Example] = []
        self._cleanups: list[_Cleanup] = []
        # The shells that the page believes its reader to be in. None is one that never opened.
        self._believed: list[Shell | None] = [*session.shells]
        self._halted: str | None = None  # why the steps from here on cannot be taken

    def examples(self) -> Iterator[Example]:
        return map(self.example, self._scenario.steps)

    def example(self, step: Step, evaluator: Callable[[Example], Any] | None = None) -> Example:
        region = Region(0, 0, step, evaluator or EVALUATORS[step.language])
        example = Example(self, step.line, 1, region, self.namespace)
        example.path = step.source
        return example

    def take(self, example: Example) -> None:
        """Evaluate the example if its turn has come and it can run here."""
        step: Step = example.parsed
        index, shell = len(self.records), self._believed[-1]
        self._taken.append(example)
        self.records.append(
            StepRecord(_relative(step.source, self._root), step.line, "not-reached")
        )
        if step.skip:
            self._skip(index, step.skip)
        elif step.cleanup and not self._halted:
            self._cleanups.append(_Cleanup(index, example, shell))
            return
        elif (self.failures and not self._carry_on) or self._halted or self._session.signal:
            pass
        elif step.needs.live and not step.optional and not self.mode.is_live:
            place = f"{self.records[index].source}:{step.line}"
            self._halted = f"{place} {NEEDS_A_LIVE_RUN}; rehearsed up to there"
            self._skip(index, NEEDS_A_LIVE_RUN)
        elif not self._go_to(shell):
            self._cannot_run(index, _NOT_OPEN)
            if not step.optional and not self._carry_on:
                self._halted = "some steps are for a container or shell that was never opened"
        elif self._evaluate(index, example):
            self._believed = [*self._session.shells]
            return
        self._follow_the_text(step)

    def finish(self) -> None:
        """From the innermost shell outwards: a last look at its servers, then its cleanup steps."""
        session = self._session
        session.clearing_up = True
        for shell in reversed([*session.shells]):
            if self._go_to(shell):
                self._leave_in_order()
        for cleanup in self._cleanups:
            self._cannot_run(cleanup.position, _NOT_OPEN)
        if self._taken:
            self._collect_unchecked(len(self._taken) - 1)

    def conclusion(self) -> tuple[Outcome, str | None]:
        """The scenario's outcome, and the reason for any but a pass."""
        for cause in map(cause_of, self.failures):
            return "failed", f"{_relative(cause.source, self._root)}:{cause.line}: {cause.problem}"
        if error := self._session.transcript.error:
            return "failed", error
        outcomes = {record.outcome for record in self.records}
        if self.unchecked:
            return "skipped", f"unchecked: {'; '.join(self.unchecked)}"
        if self._halted or "not-reached" in outcomes:
            return "skipped", self._halted or "stopped between steps"
        # Cleanup steps alone vouch for nothing, unless the page has no others.
        steps = [(e.parsed, r.outcome) for e, r in zip(self._taken, self.records, strict=True)]
        main = {outcome for step, outcome in steps if not step.cleanup} or outcomes
        return ("passed", None) if "passed" in main else ("skipped", "every step was skipped")

    def _go_to(self, shell: Shell | None) -> bool:
        """Leave any shells opened from this one. False if it is not open."""
        session = self._session
        if shell is not None and shell.level == 0:
            shell = session.shells[0]  # which is new, if a step ended the first
        if shell is None or shell not in session.shells:
            return False
        session.leave(shell)
        return True

    def _follow_the_text(self, step: Step) -> None:
        """Where a reader would be after a step that has not run to its end."""
        actual = self._session.shells
        for move in self._preparer.moves(step):
            depth = len(self._believed)
            if move > 0:
                self._believed.append(actual[depth] if depth < len(actual) else None)
            elif depth > 1:
                self._believed.pop()

    def _before_exit(self) -> None:
        """An inner shell's cleanup steps cannot wait for the end if the page leaves it first."""
        if not self._session.clearing_up:
            listener, self._session.listener = self._session.listener, None
            self._leave_in_order()
            self._session.listener = listener

    def _leave_in_order(self) -> None:
        session = self._session
        shell = session.shell
        if shell.has_jobs_to_check and not self.failures and not session.signal:
            self._check_jobs()
        is_due = [
            c.shell and (c.shell is shell or c.shell.level == shell.level == 0)
            for c in self._cleanups
        ]
        due = [cleanup for cleanup, now in zip(self._cleanups, is_due, strict=True) if now]
        self._cleanups = [c for c, now in zip(self._cleanups, is_due, strict=True) if not now]
        for cleanup in due:
            if self._go_to(shell):
                self._evaluate(cleanup.position, cleanup.example)
            else:
                self._cannot_run(cleanup.position, _NOT_OPEN)

    def _check_jobs(self) -> None:
        """A job's failure is that of the step which started it."""
        try:
            self.example(self._taken[-1].parsed, JobCheck.evaluate).evaluate()
        except SybilFailure as failure:
            cause = cause_of(failure)
            cause.details.pop("seen at", None)
            above = [
                (example.line, index)
                for index, example in enumerate(self._taken)
                if example.path == cause.source and example.line <= cause.line
            ]
            self._fail(max(above, default=(0, -1))[1], failure)

    def _evaluate(self, index: int, example: Example) -> bool:
        """Whether the step ran and passed."""
        session, step = self._session, example.parsed
        if reason := self.mode.skip_reason(step, session.shell.level > 0):
            self._cannot_run(index, reason)
            return False
        shell, started = session.shell, time.monotonic()
        self.mode.unchecked.source, self.mode.unchecked.line = step.source, step.line
        for attempt in range(1, step.retries + 2):
            session.transcript.begin(f"{_shown(step.source)}:{step.line}", step.code)
            try:
                example.evaluate()
            except Unmet as need:
                self._skip(index, str(need))
                return False
            except SybilFailure as failure:
                cause = cause_of(failure)
                session.transcript.note(f"{cause.outcome}: {cause.problem}")
                # A retry has to start where the first try did.
                can_retry = session.shell is shell and not shell.is_busy and not session.signal
                if attempt <= step.retries and can_retry and not cause.is_final:
                    continue
                self._record(index, "failed", time.monotonic() - started, attempt)
                self._fail(index, failure)
                self._collect_unchecked(index)
                return False
            break
        self._record(index, "passed", time.monotonic() - started, attempt)
        self._collect_unchecked(index)
        return True

    def _cannot_run(self, index: int, reason: str) -> None:
        """Skip the step. Unless the page marks it as optional, that leaves it unchecked."""
        self._skip(index, reason)
        if not (step := self._taken[index].parsed).optional:
            self.mode.unchecked.entries.append((step.source, step.line, reason))
            self._collect_unchecked(index)

    def _collect_unchecked(self, index: int) -> None:
        """Name what the step has left unchecked, and take back its pass."""
        unchecked, mask = self.mode.unchecked, self.transcript.secrets.mask
        for reason in self.mode.pretended():
            if reason not in self._pretended:
                self._pretended.add(reason)
                unchecked.add(reason, self._taken[index].line)
        for source, line, reason in unchecked.entries:
            entry = f"{_relative(source, self._root)}:{line}: {mask(reason)}"
            if entry not in self.unchecked:
                self.unchecked.append(entry)
                self.transcript.note(f"unchecked: {entry}")
            if self.records[index].outcome == "passed":
                why = f"unchecked: {mask(reason)}"
                self.records[index] = replace(self.records[index], outcome="skipped", reason=why)
        unchecked.entries.clear()

    def _fail(self, index: int, failure: SybilFailure) -> None:
        cause = cause_of(failure)
        # After a signal, a cleanup step may well find nothing to clean.
        if any(record.outcome == "interrupted" for record in self.records):
            cause.outcome = "interrupted"
        self.failures.append(failure)
        self.records[index] = replace(
            self.records[index],
            outcome=cause.outcome,
            reason=cause.problem,
            command=cause.command[:2000] or None,
            message=cause.message or None,
        )

    def _skip(self, index: int, reason: str) -> None:
        example = self._taken[index]
        self._session.transcript.note(f"{_shown(example.path)}:{example.line}: skipped: {reason}")
        self._record(index, "skipped", 0, 0, reason)

    def _record(
        self,
        index: int,
        outcome: StepOutcome,
        seconds: float,
        attempts: int,
        reason: str | None = None,
    ) -> None:
        old = self.records[index]
        self.records[index] = StepRecord(
            old.source, old.line, outcome, round(seconds, 3), attempts, reason
        )
