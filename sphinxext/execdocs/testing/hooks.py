"""A pytest session under --execdocs: what it collects, and how it runs it."""

import gc
import os
import signal
import sys
from collections.abc import Generator
from functools import cache, partial
from itertools import chain
from pathlib import Path
from types import FrameType

import pytest

from ..extract import load_plan
from ..plan import InputError, Scenario
from ..plan.findings import refuse_unknown
from ..run.flags import read_flags
from ..run.result import summary_lines
from ..run.runner import Runner
from .items import BrokenPage, PageFile, ScenarioItem
from .plugin import PREFIX
from .workers import stop_workers

_resolved = cache(Path.resolve)
_FACTS = {"mode", "fingerprint"}


class Hooks:
    """Registered with pytest only under --execdocs."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        try:
            options = read_flags(config.option, config.invocation_params.dir, PREFIX)
        except ValueError as error:
            raise pytest.UsageError(str(error)) from None
        # A worker's standard output goes nowhere.
        stream = sys.stderr if hasattr(config, "workerinput") else sys.stdout
        echo = (stream.buffer,) if config.option.capture == "no" else ()
        self._options = options._replace(echo=echo, announce=self._announce)
        # Output is not yet captured, so this is the terminal.
        self._terminal = os.dup(2)
        config.add_cleanup(partial(os.close, self._terminal))
        self._runners: dict[Path, Runner] = {}
        self._pages: dict[Path, tuple[Runner, str]] = {}
        self._scenarios: dict[tuple[Runner, str], list[Scenario]] = {}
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
                    self._add(Runner(load_plan(path, keep_going=True), self._options))
            known = {scenario.id for scenario in chain.from_iterable(self._scenarios.values())}
            refuse_unknown(self._options.scenarios or (), known, self._config.args[0])
        except InputError as error:
            if any(finding.rule == "no-sandbox" for finding in error.findings):
                pytest.exit(str(error), returncode=2)
            raise pytest.UsageError(f"execdocs cannot run these pages:\n{error}") from None
        self._folders = {
            up for folder in {p.parent for p in self._pages} for up in (folder, *folder.parents)
        }

    def pytest_report_header(self) -> str:
        return f"execdocs: {self._title}"

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """A page may be in a folder that pytest passes over by its name, such as `build`."""
        path = _resolved(collection_path)
        if path in self._folders:
            return any(path == Path(name).resolve() for name in self._config.option.ignore or ())
        return None if path in self._pages else True

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, object, list[PageFile]]:
        """Drop all other collectors: doctest's would run the page outside the sandbox."""
        yield
        if (page := self._pages.get(_resolved(file_path))) is None:
            return []
        file = PageFile.from_parent(parent, path=file_path)
        file.runner, file.scenarios = page[0], self._scenarios.get(page, ())
        file.findings = [finding for name, finding in file.runner.plan.findings if name == page[1]]
        return [file]

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(
        self, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        """A broken page has no ids to match, so `-k` and the like never leave it out."""
        broken = [item for item in items if isinstance(item, BrokenPage)]
        items[:] = [item for item in items if not isinstance(item, BrokenPage)]
        yield
        items[:0] = broken
        ours = [item for item in items if isinstance(item, ScenarioItem)]
        try:
            chosen = {
                id(scenario)
                for runner in self._runners.values()
                for scenario in runner.select([i.scenario for i in ours if i.runner is runner])
            }
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        left_out = {item for item in ours if id(item.scenario) not in chosen}
        if left_out:
            items[:] = [item for item in items if item not in left_out]
            self._config.hook.pytest_deselected(items=list(left_out))

    def pytest_collection_finish(self) -> None:
        gc.freeze()  # spares the garbage collector the plan and the modules, which stay to the end

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        """A worker starts nothing ahead, since `stop_workers` would wait for it."""
        if isinstance(item, ScenarioItem) and isinstance(nextitem, ScenarioItem):
            can_start = nextitem.runner is item.runner and not hasattr(self._config, "workerinput")
            item.following = nextitem.scenario if can_start else None

    def pytest_keyboard_interrupt(self) -> None:
        if self._config.pluginmanager.has_plugin("dsession"):
            stop_workers()

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        may_be_empty = self._options.changed or self._options.shard
        if may_be_empty and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        runs = [
            (
                report.location[2],
                report.outcome,
                [f"{kind}: {text}" for kind, text in report.user_properties if kind not in _FACTS],
            )
            for report in chain.from_iterable(terminalreporter.stats.values())
            if isinstance(report, pytest.TestReport) and report.when == "call"
        ]
        for line in summary_lines(runs, self._title):
            terminalreporter.write_line(line)

    def _add(self, runner: Runner) -> None:
        self._config.add_cleanup(runner.close)
        self._runners[Path(runner.plan.root).resolve()] = runner
        for scenario in runner.plan.scenarios:
            self._scenarios.setdefault((runner, scenario.page), []).append(scenario)
        for name, source in runner.plan.pages:
            self._pages[_resolved(Path(source))] = runner, name

    @property
    def _title(self) -> str:
        return next((runner.title for runner in self._runners.values()), "no project")

    def _announce(self, message: str) -> None:
        os.write(self._terminal, f"\nexecdocs: {message}\n".encode(errors="replace"))


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt(f"stopped by {signal.Signals(number).name}")


def _restore(number: int) -> None:
    signal.signal(number, signal.SIG_DFL)
