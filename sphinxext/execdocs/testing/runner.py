"""Run one scenario from its needs to its record."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sybil.example import SybilFailure

from ..hosts import Unavailable, simulated
from ..plan import InputError, Scenario
from ..results import store
from ..results.record import HostRecord, Outcome, Record
from ..run.interrupts import Interrupts
from ..run.walk import Walk
from .document import ScenarioDocument
from .judge import Judge
from .lifecycle import Surroundings, clear_leftovers, walking
from .modes import Live, Rehearsed, Reservation, declared_variables


class Run(NamedTuple):
    record: Record
    report: str = ""  # for a person, if it failed


@dataclass
class Runner:
    mode: Live | Rehearsed
    around: Surroundings
    results: Path | None = None
    history: Callable[[], Sequence[Record]] = field(default=tuple)

    def run(self, scenario: Scenario, attempt: int = 1) -> Run:
        """Raises KeyboardInterrupt, after clearing up and recording, if a signal came."""
        clear_leftovers(self.around)
        interrupts = Interrupts()
        with ExitStack() as held:
            try:
                reservation = held.enter_context(self.mode.reserve(scenario))
            except Unavailable as refusal:
                host = HostRecord(os.uname().nodename, simulated=simulated())
                blank = self._blank_record(scenario, host, attempt)
                return self._keep(Run(replace(blank, reason=str(refusal))))
            with interrupts.deferred():
                blank = self._blank_record(scenario, reservation.host, attempt)
                return self._keep(self._walk(scenario, reservation, blank, interrupts))

    def _walk(
        self, scenario: Scenario, reservation: Reservation, blank: Record, interrupts: Interrupts
    ) -> Run:
        began = time.monotonic()
        judge = Judge(scenario, reservation.host, self.history)
        with ExitStack() as held:
            logs = [held.enter_context(self._open_log(blank))] if self.results else []
            around = replace(
                self.around,
                copies=(*self.around.copies, *logs),
                secret_names=tuple(declared_variables(scenario)),
                announce=lambda message: self.around.announce(f"{scenario.id}: {message}"),
                judge=judge,
            )
            walk = held.enter_context(walking(reservation, around, interrupts))
            for example in ScenarioDocument(scenario, walk):
                # The walk passes over what follows a failure, and keeps its cleanup steps.
                with suppress(SybilFailure):
                    example.evaluate()
        outcome, reason = walk.conclusion()
        record = replace(
            blank,
            outcome=outcome,
            reason=reason,
            seconds=round(time.monotonic() - began, 3),
            steps=tuple(walk.records),
            metrics=judge.figures,
        )
        return Run(record, self._report(scenario, walk, record) if outcome == "failed" else "")

    def _blank_record(self, scenario: Scenario, host: HostRecord, attempt: int) -> Record:
        started = datetime.now(UTC).isoformat(timespec="microseconds")
        images = {image.tag: image.digest for image in scenario.images}
        outcome: Outcome = "skipped"
        identity = scenario.id, scenario.fingerprint, self.mode.name
        return Record(*identity, outcome, started, 0, host, images=images, attempt=attempt)

    def _open_log(self, record: Record) -> BinaryIO:
        assert self.results
        self.results.mkdir(parents=True, exist_ok=True)
        return store.log_path(self.results, record.scenario, record.started).open("wb", buffering=0)

    def _keep(self, run: Run) -> Run:
        try:
            if self.results:
                store.write_record(self.results, run.record)
        except InputError as error:
            return Run(replace(run.record, outcome="failed"), f"{run.report}\n{error}".strip())
        return run

    def _report(self, scenario: Scenario, walk: Walk, record: Record) -> str:
        facts = {"scenario": scenario.id, "variant": scenario.variant, "mode": self.mode.name}
        parts = [walk.describe(step, failure, **facts) for step, failure in walk.failures]
        missed = [str(step.line) for step in record.steps if step.outcome == "not-reached"]
        parts += [f"not reached: the steps at lines {', '.join(missed)}"] if missed else []
        return "\n".join(parts) or f"{scenario.id}: {record.reason}"
