"""Run a project's scenarios, each from its needs to its record."""

from __future__ import annotations

import os
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timezone
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from ..hosts.gpus import simulated
from ..hosts.leases import UnavailableError
from ..plan import Finding, InputError, Needs, Plan, Scenario
from ..results.record import HostRecord, Record
from ..results.record import Mode as ModeName
from ..results.writers import writers
from .containers.image import CleanMachine
from .document import ScenarioDocument
from .folders import remove_tree
from .interrupts import Interrupts
from .modes import InImage, Live, Mode, Rehearsed, declared_variables
from .options import Options
from .result import Result
from .secrets import Secrets
from .shell.session import Session
from .transcript import Transcript
from .workspace import Workspace, clear_abandoned, scratch_folder

if TYPE_CHECKING:
    from ..rehearsal import Rehearsal

_NO_NEEDS = Needs()


class Runner:
    """Runs the scenarios of one plan.

    Raises InputError if a stand-in is invalid, or if the sandbox or the image is missing.

    `run` may be called from several threads. A signal does not raise: it ends the running steps,
    and `interrupts.check()` then tells.
    """

    def __init__(self, plan: Plan, options: Options, interrupts: Interrupts | None = None) -> None:
        self.plan, self.options = plan, options
        self.interrupts = interrupts or Interrupts()
        self._mode_name: ModeName = "live" if options.live else "rehearsal"
        self._env, self._has_cleared = dict(os.environ), False
        self._held = ExitStack()
        self.close = weakref.finalize(self, self._held.close)
        if options.start_in and not options.start_in.is_dir():
            raise InputError(Finding(str(options.start_in), 0, "start-in", "no such folder"))
        image = options.image
        self._image = None if image is None else CleanMachine(image, options.announce)
        self._rehearsal = None if options.live else self._set_up_rehearsal()
        # The next scenario, by its `id()`, if its shell has been started ahead.
        self._ahead: dict[int, tuple[ScenarioDocument, ExitStack]] = {}
        self._held.callback(_close_all, self._ahead)

    @property
    def title(self) -> str:
        """What kind of run this is."""
        if self.options.live:
            title = f"live, in {self._image.name}" if self._image else "live"
            return f"{title}, with simulated GPUs" if simulated() else title
        return "rehearsal, not sandboxed" if self.options.no_sandbox else "rehearsal, sandboxed"

    def select(self, scenarios: Sequence[Scenario]) -> list[Scenario]:
        """The scenarios that `--scenarios`, `--changed` and `--shard` leave to run."""
        options = self.options
        if options.scenarios is not None:
            wanted = set(options.scenarios)
            scenarios = [scenario for scenario in scenarios if scenario.id in wanted]
        if not (options.changed or options.shard):
            return list(scenarios)
        from ..schedule.selection import changed, shard

        due = scenarios
        if options.changed and self._rehearsal:
            here = self._with_flags(HostRecord(sandboxed=self._rehearsal.sandboxed))
            due = changed(due, self.history, "rehearsal", here, self._rehearsal.digests.still_hold)
        elif options.changed:
            due = changed(due, self.history, "live", self._with_flags(HostRecord.of([])))
        if options.shard:
            return shard(scenarios, self.history, *options.shard, folder=options.results, due=due)
        return list(due)

    def run(self, scenario: Scenario, following: Scenario | None = None) -> Result:
        """Run the scenario, again if it fails and reruns are allowed, and record each try.

        If the next scenario is known, its shell starts meanwhile. Only one thread may name one.
        """
        with self.interrupts.deferred():
            for attempt in range(1, self.options.reruns + 2):
                result = self._run_once(scenario, attempt, following)
                will_be_updated = self.options.update and result.is_only_stale
                if result.record.outcome != "failed" or will_be_updated or self.interrupts.first:
                    break
        record = result.record
        is_unmet = record.outcome == "skipped" and not record.steps and not scenario.needs.reboot
        if self.options.strict and (is_unmet or result.unchecked) and not result.error:
            reason = record.reason if is_unmet else f"unchecked: {'; '.join(result.unchecked)}"
            return result._replace(error=f"{reason} (a strict run fails for that)")
        return result

    @contextmanager
    def document(self, scenario: Scenario) -> Iterator[ScenarioDocument]:
        """The scenario with a shell ready for its steps, for a caller that takes them itself."""
        document, held = self._open(scenario)
        with held:
            yield document

    @cached_property
    def history(self) -> list[Record]:
        """The records that were in the results folder when they were first needed."""
        if not self.options.results:
            return []
        from ..results.store import load_records

        records, amiss = load_records(self.options.results)
        for finding in amiss:
            self.options.announce(str(finding))
        return records

    def _run_once(self, scenario: Scenario, attempt: int, following: Scenario | None) -> Result:
        blank = partial(self._blank, scenario, attempt=attempt)
        try:
            is_open = id(scenario) in self._ahead
            document, held = self._ahead.pop(id(scenario)) if is_open else self._open(scenario)
        except (UnavailableError, OSError, InputError) as error:
            record = blank(HostRecord(os.uname().nodename, simulated=simulated()))
            if isinstance(error, UnavailableError):
                return self._keep(Result(scenario, replace(record, reason=str(error))))
            return Result(scenario, record, error=str(error))
        mode = document.mode
        record, began = blank(mode.host), time.monotonic()
        try:
            with ExitStack() as logs, held:
                document.transcript.copies += self._begin_log(record, logs)
                self._open_ahead(following)
                for example in document:
                    document.take(example)
                document.finish()
                outcome, reason = document.conclusion()
                if self._rehearsal and self.options.results and isinstance(mode, Rehearsed):
                    record = replace(record, standins=self._rehearsal.digests.of(mode.stage.used()))
        except (OSError, InputError) as error:
            return Result(scenario, replace(record, outcome="failed"), error=str(error))
        record = replace(
            record,
            outcome=outcome,
            reason=reason,
            seconds=round(time.monotonic() - began, 3),
            steps=tuple(document.records),
            metrics=mode.figures,
        )
        return self._keep(Result(scenario, record, document.failures, unchecked=document.unchecked))

    def _open_ahead(self, scenario: Scenario | None) -> None:
        """Start the next scenario's shell now, unless that would take a lease before its time."""
        if scenario and not self._ahead and _has_no_needs(scenario):
            with suppress(OSError, InputError, KeyboardInterrupt):  # it comes again in its turn
                self._ahead[id(scenario)] = self._open(scenario)

    def _mode(self, scenario: Scenario, held: ExitStack) -> Mode:
        # What a killed run left may hold a GPU or a port. Otherwise, to look once is enough.
        is_clear = self._has_cleared and _has_no_needs(scenario)
        clear = self.interrupts.check if is_clear else self._clear
        if self._rehearsal:
            clear()
            return Rehearsed(scenario, self._rehearsal)
        arguments = scenario, self.options, self._env, held, clear, lambda: self.history
        return InImage(self._image, *arguments) if self._image else Live(*arguments)

    def _open(self, scenario: Scenario) -> tuple[ScenarioDocument, ExitStack]:
        """The scenario ready for its first step, and what gives back all that it holds."""
        with ExitStack() as held:
            return self._start(scenario, self._mode(scenario, held), held), held.pop_all()

    def _start(self, scenario: Scenario, mode: Mode, held: ExitStack) -> ScenarioDocument:
        options = self.options

        def announce(*messages: str) -> None:
            for message in messages:
                options.announce(f"{scenario.id}: {message}")

        workspace = Workspace.create()
        held.callback(lambda: announce(*workspace.remove()))
        announce(*workspace.fill(scenario, Path(self.plan.root), options.start_in))
        mode.prepare(workspace)
        secrets = Secrets(declared_variables(scenario))
        secrets.learn(mode.env)
        transcript = Transcript(secrets, options.echo, announce)
        session = Session(mode, workspace, transcript, self.interrupts, options.grace)
        held.callback(lambda: announce(*session.close()))
        return ScenarioDocument(scenario, self.plan.root, session, mode, options)

    def _clear(self) -> None:
        """Remove what killed runs left. A wait for GPUs calls this, and so notices a signal."""
        self.interrupts.check()
        self._has_cleared = True
        for message in clear_abandoned(self.options.grace):
            self.options.announce(message)

    def _blank(self, scenario: Scenario, host: HostRecord, attempt: int) -> Record:
        """The record of a run that has not begun."""
        started = datetime.now(timezone.utc).isoformat(timespec="microseconds")
        host = self._with_flags(host)
        images = {image.tag: image.digest for image in scenario.images}
        identity = scenario.id, scenario.fingerprint, self._mode_name
        blank = Record(*identity, "skipped", started, 0, host, images=images, attempt=attempt)
        return replace(blank, reports=writers(scenario))

    def _with_flags(self, host: HostRecord) -> HostRecord:
        """The host, with the flags that change what a pass proves."""
        if image := self._image:
            host = replace(
                host, image=image.name, image_id=image.id, image_options=image.has_options
            )
        return replace(host, start_in=bool(self.options.start_in))

    def _begin_log(self, blank: Record, held: ExitStack) -> tuple[BinaryIO, ...]:
        if not (folder := self.options.results):
            return ()
        from ..results import store

        store.write_record(folder, blank.unfinished())  # this stays if the run is killed
        return (held.enter_context(store.open_log(folder, blank)),)

    def _keep(self, result: Result) -> Result:
        """Store the result's record, if there is a results folder."""
        if folder := self.options.results:
            from ..results.store import write_record

            try:
                write_record(folder, result.record)
            except InputError as error:
                return result._replace(error=str(error))
        return result

    def _set_up_rehearsal(self) -> Rehearsal:
        from ..rehearsal import Rehearsal

        plan, options = self.plan, self.options
        folder = scratch_folder("execdocs-standins-")
        self._held.callback(remove_tree, folder)
        standins = Path(plan.standins) if plan.standins else None
        return Rehearsal(
            standins, folder, plan.checkouts, options.survey, Path(plan.root), options.no_sandbox
        )


def _has_no_needs(scenario: Scenario) -> bool:
    """Whether no step, optional or not, has a need."""
    return all(step.needs == _NO_NEEDS for step in scenario.steps)


def _close_all(opened: dict[int, tuple[ScenarioDocument, ExitStack]]) -> None:
    for _, held in opened.values():
        held.close()
