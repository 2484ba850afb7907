"""A pytest session under --execdocs: what it collects, and how it runs it."""

import gc
import os
import signal
import sys
from collections import defaultdict
from collections.abc import Generator
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path
from types import FrameType

import pytest

from ..extract import load_plan
from ..plan import Finding, InputError, Plan, Scenario
from ..plan.findings import did_you_mean
from ..results.record import Record
from ..results.store import load_records
from ..run.session import DEFAULT_GRACE
from .items import Page, ScenarioItem
from .lifecycle import Surroundings
from .modes import Live, Rehearsed
from .runner import Run, Runner
from .summary import summary_lines
from .workers import stop_workers

_resolved = cache(Path.resolve)


class Execdocs:
    def __init__(self, config: pytest.Config) -> None:
        self._config, self._option = config, config.option
        folder = self._option.execdocs_results
        self._results = config.invocation_params.dir / folder if folder else None
        if self._option.execdocs_changed and not folder:
            raise pytest.UsageError("--execdocs-changed needs --execdocs-results=DIR")
        self._is_worker = hasattr(config, "workerinput")
        # Output is not yet captured, so this is the terminal.
        self._terminal = os.dup(2)
        config.add_cleanup(partial(os.close, self._terminal))
        self._runners: dict[Path, Runner] = {}
        self._pages: dict[Path, tuple[Runner, list[Scenario]]] = {}
        self._folders: set[Path] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        """Before any worker starts, so that the plan is built, and its errors shown, once."""
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is signal.SIG_DFL:
                self._config.add_cleanup(partial(_restore, number))
                signal.signal(number, _interrupt)
        try:
            for argument in self._config.args:
                path = self._config.invocation_params.dir / argument.partition("::")[0]
                if not any(map(path.resolve().is_relative_to, self._runners)):
                    self._add(load_plan(path))
            self._refuse_unknown_ids()
        except InputError as error:
            raise pytest.UsageError(f"execdocs cannot run these pages:\n{error}") from None
        self._folders = {
            up for folder in {p.parent for p in self._pages} for up in (folder, *folder.parents)
        }
        if self._option.execdocs_strict and self._sandbox_problem:
            raise pytest.UsageError(f"--execdocs-strict: no sandbox: {self._sandbox_problem}")

    def pytest_report_header(self) -> str:
        return self._title

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """A page may be in a folder that pytest passes over by its name, such as `build`."""
        path = _resolved(collection_path)
        if path in self._folders:
            return any(path == Path(name).resolve() for name in self._option.ignore or ())
        return None if path in self._pages else True

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, object, list[Page]]:
        """Drop all other collectors: doctest's would run the page outside the sandbox."""
        yield
        if (page := self._pages.get(_resolved(file_path))) is None:
            return []
        runner, scenarios = page
        execute = partial(self._execute, runner)
        return [Page.from_parent(parent, path=file_path, scenarios=scenarios, execute=execute)]

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        scenarios = [item.scenario for item in items if isinstance(item, ScenarioItem)]
        chosen = set(map(id, self._select(scenarios)))
        left_out = {
            item
            for item in items
            if isinstance(item, ScenarioItem) and id(item.scenario) not in chosen
        }
        if left_out:
            items[:] = [item for item in items if item not in left_out]
            self._config.hook.pytest_deselected(items=list(left_out))

    def pytest_collection_finish(self) -> None:
        gc.freeze()  # the plan and the modules stay to the end, so searching them is time lost

    def pytest_keyboard_interrupt(self) -> None:
        if self._config.pluginmanager.has_plugin("dsession"):
            stop_workers()

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        may_be_empty = self._option.execdocs_changed or self._option.execdocs_shard
        if may_be_empty and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for line in summary_lines(
            chain.from_iterable(terminalreporter.stats.values()), self._title
        ):
            terminalreporter.write_line(line)

    def _add(self, plan: Plan) -> None:
        option = self._option
        mode: Live | Rehearsed
        if option.execdocs_live:
            mode = Live(bool(option.execdocs_allow), self._announce)
        else:
            mode = Rehearsed(Path(plan.standins) if plan.standins else None)
            self._config.add_cleanup(mode.close)
        grace = DEFAULT_GRACE if option.execdocs_grace is None else option.execdocs_grace
        # A worker's standard output goes nowhere.
        echo = (sys.stderr if self._is_worker else sys.stdout,) if option.capture == "no" else ()
        around = Surroundings(
            plan.root, self._announce, grace, tuple(stream.buffer for stream in echo)
        )
        runner = Runner(mode, around, self._results, lambda: self._records)
        self._runners[Path(plan.root).resolve()] = runner
        by_page = defaultdict(list)
        for scenario in plan.scenarios:
            by_page[scenario.page].append(scenario)
        for name, source in plan.pages:
            self._pages[_resolved(Path(source))] = runner, by_page[name]

    def _refuse_unknown_ids(self) -> None:
        known = {scenario.id for _, scenarios in self._pages.values() for scenario in scenarios}
        for wanted in self._option.execdocs_scenarios or ():
            if wanted not in known:
                message = f"there is no `{wanted}`{did_you_mean(wanted, known)}"
                raise InputError(Finding(self._config.args[0], 0, "unknown-scenario", message))

    def _select(self, scenarios: list[Scenario]) -> list[Scenario]:
        option = self._option
        if option.execdocs_scenarios is not None:
            wanted = set(option.execdocs_scenarios)
            scenarios = [scenario for scenario in scenarios if scenario.id in wanted]
        if not (option.execdocs_changed or option.execdocs_shard):
            return scenarios
        from ..results.selection import changed, shard

        due = scenarios
        if option.execdocs_changed:
            due = changed(scenarios, self._records, "live" if option.execdocs_live else "rehearsal")
        try:
            if option.execdocs_shard:
                return shard(
                    scenarios, self._records, *option.execdocs_shard, folder=self._results, due=due
                )
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        return due

    def _execute(self, runner: Runner, scenario: Scenario) -> Run:
        for attempt in range(1, (self._option.execdocs_reruns or 0) + 2):
            run = runner.run(scenario, attempt)
            if run.record.outcome != "failed":
                break
        record = run.record
        is_unmet = record.outcome == "skipped" and not record.steps and not scenario.needs.reboot
        if is_unmet and self._option.execdocs_strict:
            return Run(record, f"{scenario.id}: {record.reason} (--execdocs-strict)")
        return run

    @cached_property
    def _records(self) -> list[Record]:
        records, passed_over = load_records(self._results) if self._results else ([], [])
        for finding in passed_over:
            self._announce(f"passed over {finding}")
        return records

    @cached_property
    def _sandbox_problem(self) -> str | None:
        if self._option.execdocs_live:
            return None
        from ..rehearsal import sandbox_problem

        return sandbox_problem()

    @property
    def _title(self) -> str:
        if self._option.execdocs_live:
            from ..hosts import simulated

            return "execdocs: live" + ", with simulated GPUs" * simulated()
        problem = self._sandbox_problem
        return "execdocs: rehearsal, " + (f"not sandboxed ({problem})" if problem else "sandboxed")

    def _announce(self, message: str) -> None:
        os.write(self._terminal, f"\nexecdocs: {message}\n".encode(errors="replace"))


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt(f"stopped by {signal.Signals(number).name}")


def _restore(number: int) -> None:
    signal.signal(number, signal.SIG_DFL)
