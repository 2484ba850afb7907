"""Take a scenario's steps in order: what runs, what is skipped, and what is left for the end."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from ..plan import Step, display_path
from ..results.record import Outcome, StepOutcome, StepRecord
from ..syntax.entry import inside_after
from .failure import StepFailed
from .interrupts import Interrupts
from .session import Session
from .steps import Attempt, Unmet

_NO_CONTAINER = "its container is not running"


@dataclass(frozen=True)
class Policy:
    """What differs between a rehearsal and a live run."""

    # Why a step is skipped here, given whether it would run in a container.
    excuse: Callable[[Step, bool], str | None] = lambda step, inside: None
    # Judges the report that a step wrote, and raises StepFailed.
    judge: Callable[[Step, str, bytes], None] = lambda step, name, content: None


class Walk:
    """Feed it every step with `take`, then call `finish`."""

    def __init__(self, session: Session, interrupts: Interrupts, policy: Policy, root: str) -> None:
        self._session, self._interrupts = session, interrupts
        self._policy, self._root = policy, root
        self.failures: list[tuple[Step, StepFailed]] = []
        self.halted: str | None = None  # why the steps from here on cannot be taken
        self._steps: list[Step] = []
        self.records: list[StepRecord] = []
        self._cleanups: list[tuple[int, bool]] = []  # entry, and whether it is for a container
        self._inside = False  # where the page believes its reader to be

    def take(self, step: Step) -> None:
        index = len(self._steps)
        self._steps.append(step)
        self.records.append(
            StepRecord(_relative(step.source, self._root), step.line, "not-reached")
        )
        was_inside, entries = self._inside, self._session.entries
        if step.skip:
            self._skip(index, step.skip)
        elif step.cleanup and not self.halted:
            self._cleanups.append((index, was_inside))
        elif self.failures or self.halted or self._interrupts.pending:
            pass
        elif step.needs.live and not step.optional and not self._session.setting.live:
            self.halted = (
                f"{self.records[index].source}:{step.line} needs a live run; rehearsed up to there"
            )
            self._skip(index, "needs a live run")
        elif was_inside and not self._session.in_container:
            self._skip(index, _NO_CONTAINER)
            if not step.optional:
                self.halted = "some steps are for a container that was never opened"
        elif self._run(index):
            # An engine that the shim does not stand in front of opens no shell, and may not fail.
            missed = self._session.entries == entries and inside_after(step, False)
            self._inside = self._session.in_container or missed
            return
        self._inside = inside_after(step, was_inside or self._session.entries > entries)

    def finish(self) -> None:
        self._interrupts.clearing_up = True
        while self._cleanups:
            index, inside = self._cleanups.pop(0)
            if inside and not self._session.in_container:
                self._skip(index, _NO_CONTAINER)
                continue
            if not inside:
                self._session.leave_container()
            self._run(index)

    def conclusion(self) -> tuple[Outcome, str | None]:
        """The scenario's outcome, and the reason for any but a pass."""
        transcript = self._session.transcript
        for step, failure in self.failures:
            place = f"{_relative(step.source, self._root)}:{failure.line}"
            return "failed", transcript.secrets.mask(f"{place}: {failure.problem}")
        if transcript.error:
            return "failed", transcript.error
        if self.halted:
            return "skipped", self.halted
        outcomes = {record.outcome for record in self.records}
        if "not-reached" in outcomes:
            return "skipped", f"stopped by {self._interrupts.received[0]} between steps"
        return ("passed", None) if "passed" in outcomes else ("skipped", "every step was skipped")

    def describe(self, step: Step, failure: StepFailed, **facts: str | None) -> str:
        secrets = self._session.transcript.secrets
        masked = replace(failure, command=secrets.mask(failure.command))  # before it is shortened
        return secrets.mask(masked.describe(_shown(step.source), **facts))

    def _clean_container(self) -> None:
        """A container's cleanup steps cannot wait for the end if the page leaves it first."""
        if not self._interrupts.clearing_up:
            due = [index for index, inside in self._cleanups if inside]
            self._cleanups = [entry for entry in self._cleanups if not entry[1]]
            for index in due:
                self._run(index)

    def _run(self, index: int) -> bool:
        """Whether the step ran and passed."""
        session, step = self._session, self._steps[index]
        if reason := self._policy.excuse(step, session.in_container):
            self._skip(index, reason)
            return False
        shell, started = session.shell, time.monotonic()
        for attempt in range(1, step.retries + 2):
            session.transcript.begin(_place(step), step.code)
            try:
                if report := Attempt(session, step, self._clean_container).run():
                    self._policy.judge(step, *report)
            except Unmet as need:
                self._skip(index, str(need))
                return False
            except StepFailed as failure:
                session.transcript.note(f"{failure.outcome}: {failure.problem}")
                # A retry has to start where the first try did.
                can_retry = session.shell is shell and not session.host.has_ended
                if attempt <= step.retries and can_retry and failure.outcome != "interrupted":
                    continue
                self.failures.append((step, failure))
                reason = session.transcript.secrets.mask(failure.problem)
                self._record(index, failure.outcome, _since(started), attempt, reason)
                return False
            break
        self._record(index, "passed", _since(started), attempt, None)
        return True

    def _skip(self, index: int, reason: str) -> None:
        step = self._steps[index]
        self._session.transcript.note(f"{_place(step)}: skipped: {reason}")
        self._record(index, "skipped", 0, 0, reason)

    def _record(
        self, index: int, outcome: StepOutcome, seconds: float, attempts: int, reason: str | None
    ) -> None:
        place = self.records[index]
        self.records[index] = StepRecord(
            place.source, place.line, outcome, seconds, attempts, reason
        )


_relative = cache(os.path.relpath)
_shown = cache(display_path)


def _place(step: Step) -> str:
    return f"{_shown(step.source)}:{step.line}"


def _since(started: float) -> float:
    return round(time.monotonic() - started, 3)
