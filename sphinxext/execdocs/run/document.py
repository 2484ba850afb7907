"""A scenario as a Sybil document: which of its steps run, in what order, and how each ended."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from sybil import Document, Example, Region
from sybil.example import SybilFailure

from ..plan import Scenario, Step, display_path
from ..results.record import REHEARSED_IN_PART, UNCHECKED, Outcome, StepOutcome, StepRecord
from .attempt import Terminal
from .evaluators import EVALUATORS, UnmetNeedError, evaluate_exit_trap, evaluate_jobs
from .failure import DIFF, cause_of
from .modes import NEEDS_A_LIVE_RUN, Mode
from .options import Options
from .shell.session import Session
from .shell.state import Shell

_NOT_OPEN = "the shell that it is for is not open"
_relative = cache(os.path.relpath)
_shown = cache(display_path)


class _Cleanup(NamedTuple):
    """A `:cleanup:` step that waits for its shell to end."""

    position: int  # among the steps
    shell: Shell | None  # where the page has its reader at that step

    def is_for(self, shell: Shell) -> bool:
        """Whether it runs in this shell. A first shell that was started anew counts as the same."""
        return self.shell is shell or (
            self.shell is not None and self.shell.level == shell.level == 0
        )


class ScenarioDocument(Document):
    """A scenario's blocks as a Sybil document, each block a region, and how they ran.

    `take` each example, then `finish`. `failures`, `unchecked` and `records` tell how it went.
    """

    def __init__(
        self, scenario: Scenario, root: str, session: Session, mode: Mode, options: Options
    ) -> None:
        super().__init__("".join(f"{step.code}\n" for step in scenario.steps), scenario.id)
        self.mode, self.transcript = mode, session.transcript
        self.failures: list[SybilFailure] = []
        self.unchecked: list[str] = []  # each is `page:line: reason`
        self.records: list[StepRecord] = []
        self._root, self._session, self._options = root, session, options
        self._terminal = Terminal(session, mode, self._before_exit, options.update)
        self.namespace["terminal"] = self._terminal
        self._taken: list[Example] = []
        self._cleanups: list[_Cleanup] = []
        # The shells that the page believes its reader to be in. None is one that never opened.
        self._believed: list[Shell | None] = [*session.shells]
        self._halted: str | None = None  # why the steps from here on cannot be taken
        self._has_broken = False  # a step has failed in a way that later ones cannot go past
        for step in scenario.steps:
            self._add_region(step)

    def examples(self) -> Iterator[Example]:
        return (self._example(region) for _, region in self.regions)

    def example(self, step: Step) -> Example:
        """Add a block at the end, for a caller that finds its steps as it goes."""
        self.text += f"{step.code}\n"
        self.end = len(self.text)
        return self._example(self._add_region(step))

    def take(self, example: Example) -> None:
        """Evaluate the example if its turn has come and it can run here."""
        step: Step = example.parsed
        index, shell = len(self.records), self._believed[-1]
        carries_on = self._options.survey
        self._taken.append(example)
        source = _relative(step.source, self._root)
        self.records.append(StepRecord(source, step.line, "not-reached"))
        if step.skip:
            self._skip(index, step.skip)
        elif step.cleanup and not self._halted:
            self._cleanups.append(_Cleanup(index, shell))
            return
        elif (self._has_broken and not carries_on) or self._halted or self._session.signal:
            pass
        elif step.needs.live and not step.optional and not self.mode.is_live:
            self._halted = f"{source}:{step.line} {NEEDS_A_LIVE_RUN}; {REHEARSED_IN_PART}"
            self._skip(index, NEEDS_A_LIVE_RUN)
        elif not self._go_to(shell):
            self._cannot_run(index, _NOT_OPEN)
            if not step.optional and not carries_on:
                self._halted = _NOT_OPEN
        elif self._evaluate(index):
            self._believed = [*self._session.shells]
            return
        self._follow_the_text(step)

    def finish(self) -> None:
        """Check jobs and run cleanup steps, from the innermost shell outwards."""
        session = self._session
        if session.signal:
            self.mode.hurry(session.grace())
        session.clearing_up = True
        for shell in reversed([*session.shells]):
            if self._go_to(shell):
                self._wind_up_shell()
            if shell is session.shell and shell.has_exit_trap and not self.failures:
                self._last_look(evaluate_exit_trap)
        for cleanup in self._cleanups:
            self._cannot_run(cleanup.position, _NOT_OPEN)
        if self._taken:
            if reason := self.mode.held_back():  # a job may ask after its own step has ended
                self.mode.unchecked.add(reason, self._taken[-1].line)
            self._collect_unchecked(len(self._taken) - 1)
        for failure in self.failures:  # a later step may have shown a value to be secret
            cause_of(failure).mask(self.transcript.secrets)

    def conclusion(self) -> tuple[Outcome, str | None]:
        """The scenario's outcome, and the reason for any but a pass."""
        if self.failures:
            cause = cause_of(self.failures[0])
            return "failed", f"{_relative(cause.source, self._root)}:{cause.line}: {cause.reason}"
        if error := self.transcript.error:
            return "failed", error
        if self.unchecked:
            return "skipped", UNCHECKED + "; ".join(self.unchecked)
        outcomes = {record.outcome for record in self.records}
        if self._halted or "not-reached" in outcomes:
            return "skipped", self._halted or "stopped between steps"
        # Cleanup steps alone vouch for nothing, unless the page has no others.
        steps = zip(self._taken, self.records, strict=True)
        main = {record.outcome for example, record in steps if not example.parsed.cleanup}
        if "passed" in (main or outcomes):
            return "passed", None
        return "skipped", "every step was skipped"

    def _add_region(self, step: Step) -> Region:
        start = self.regions[-1][1].end if self.regions else 0
        region = Region(start, start + len(step.code) + 1, step, EVALUATORS[step.language])
        self.add(region)
        return region

    def _example(self, region: Region) -> Example:
        """An example with the block's own file and line, which may be those of an include."""
        example = Example(self, region.parsed.line, 1, region, self.namespace)
        example.path = region.parsed.source
        return example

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
        """For a step that did not run to its end, note the shells that it enters or leaves."""
        actual = self._session.shells
        for move in self._terminal.prepared(step).moves:
            depth = len(self._believed)
            if move > 0:
                self._believed.append(actual[depth] if depth < len(actual) else None)
            elif depth > 1:
                self._believed.pop()

    def _before_exit(self) -> None:
        """Wind up an inner shell just before the page's `exit` leaves it."""
        if not self._session.clearing_up:
            listener, self._session.listener = self._session.listener, None
            self._wind_up_shell()
            self._session.listener = listener

    def _wind_up_shell(self) -> None:
        """Look at the current shell's jobs, and run its cleanup steps."""
        shell = self._session.shell
        if shell.has_jobs_to_check and not self._has_broken and not self._session.signal:
            self._last_look(evaluate_jobs)
        due = [cleanup for cleanup in self._cleanups if cleanup.is_for(shell)]
        self._cleanups = [cleanup for cleanup in self._cleanups if not cleanup.is_for(shell)]
        for cleanup in due:
            if self._go_to(shell):
                self._evaluate(cleanup.position)
            else:
                self._cannot_run(cleanup.position, _NOT_OPEN)

    def _last_look(self, evaluator: Callable[[Example], str | None]) -> None:
        """Check the jobs or the EXIT trap. A failure goes to the step that started or set it."""
        try:
            self.evaluate(self._taken[-1], evaluator)
        except SybilFailure as failure:
            cause = cause_of(failure)
            cause.details.pop("seen at", None)
            above = [
                (example.line, index)
                for index, example in enumerate(self._taken)
                if example.path == cause.source and example.line <= cause.line
            ]
            self._fail(max(above, default=(0, -1))[1], failure)

    def _evaluate(self, index: int) -> bool:
        """Run the step, with its retries, and record it. Returns whether it ran to its end."""
        session, example = self._session, self._taken[index]
        step: Step = example.parsed
        if reason := self.mode.skip_reason(step, session.shell.level > 0):
            self._cannot_run(index, reason)
            return False
        shell, started, failure = session.shell, time.monotonic(), None
        self.mode.unchecked.source, self.mode.unchecked.line = step.source, step.line
        for attempt in range(1, step.retries + 2):
            session.transcript.begin(f"{_shown(step.source)}:{step.line}", step.code)
            try:
                example.evaluate()
            except UnmetNeedError as need:
                self._skip(index, str(need))
                return False
            except SybilFailure as raised:
                cause = cause_of(raised)
                diff = cause.details.get(DIFF, ())
                session.transcript.note("\n".join([f"{cause.outcome}: {cause.reason}", *diff]))
                # A retry has to start where the first try did.
                can_retry = session.shell is shell and not shell.is_busy and not session.signal
                if attempt <= step.retries and can_retry and not cause.is_final:
                    continue
                failure = raised
            break
        if self._is_held_back(index):
            return False
        self._record(index, "passed", time.monotonic() - started, attempt)
        if failure:
            self._fail(index, failure)
        self._collect_unchecked(index)
        return failure is None or self._can_go_past(failure)

    def _can_go_past(self, failure: SybilFailure) -> bool:
        return self._options.update and cause_of(failure).is_mismatch

    def _fail(self, index: int, failure: SybilFailure) -> None:
        cause = cause_of(failure)
        # After a signal, a cleanup step may well find nothing to clean.
        if any(record.outcome == "interrupted" for record in self.records):
            cause.outcome = "interrupted"
        self.failures.append(failure)
        self._has_broken |= not self._can_go_past(failure)
        self.records[index] = replace(
            self.records[index],
            outcome=cause.outcome,
            reason=cause.reason,
            command=cause.command[:2000] or None,
            message=cause.message or None,
        )

    def _is_held_back(self, index: int) -> bool:
        """If the step was refused root, skip it, and the steps that would build on it."""
        if reason := self.mode.held_back():
            self._cannot_run(index, reason)
            if not self._taken[index].parsed.optional:
                self._halted = reason
        return bool(reason)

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
            unchecked.add(reason, self._taken[index].line)
        for source, line, reason in unchecked.entries:
            entry = f"{_relative(source, self._root)}:{line}: {mask(reason)}"
            if entry not in self.unchecked:
                self.unchecked.append(entry)
                self.transcript.note(f"unchecked: {entry}")
            if self.records[index].outcome == "passed":
                why = UNCHECKED + mask(reason)
                self.records[index] = replace(self.records[index], outcome="skipped", reason=why)
        unchecked.entries.clear()

    def _skip(self, index: int, reason: str) -> None:
        example = self._taken[index]
        self.transcript.note(f"{_shown(example.path)}:{example.line}: skipped: {reason}")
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
