"""A pytest session under --execdocs: what it collects, and how it runs it."""

import gc
import os
import signal
import sys
import time
from collections.abc import Generator
from contextlib import ExitStack
from functools import cache
from itertools import chain
from pathlib import Path
from types import FrameType

import pytest

from ..extract import load_plan
from ..plan import InputError
from ..plan.findings import refuse_unknown
from ..run import processes
from ..run.flags import read_flags
from ..run.result import summary_lines
from ..run.runner import Runner
from ..run.workspace import has_run
from .items import BrokenPage, Page, PageFile, ScenarioItem
from .plugin import PREFIX

_resolved = cache(Path.resolve)
_FACTS = {"mode", "fingerprint"}  # a test's properties that are no notes for the summary


class Hooks:
    """The hooks that pytest calls under --execdocs."""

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
        self._held = ExitStack()
        self._held.callback(os.close, self._terminal)
        config.add_cleanup(self._held.close)
        self._runners: dict[Path, Runner] = {}
        self._pages: dict[Path, Page] = {}
        self._folders: set[Path] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        """Load the plans. No worker has started yet, so their errors are shown once."""
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is signal.SIG_DFL:
                self._held.callback(signal.signal, number, signal.SIG_DFL)
                signal.signal(number, _interrupt)
        try:
            for argument in self._config.args:
                path = self._config.invocation_params.dir / argument.partition("::")[0]
                if not any(map(path.resolve().is_relative_to, self._runners)):
                    self._add(Runner(load_plan(path, keep_going=True), self._options))
            known = {scenario.id for page in self._pages.values() for scenario in page.scenarios}
            refuse_unknown(self._options.scenarios or (), known, self._config.args[0])
        except InputError as error:
            if any(finding.rule == "no-sandbox" for finding in error.findings):
                pytest.exit(str(error), returncode=2)
            raise pytest.UsageError(f"execdocs cannot run these pages:\n{error}") from None
        self._folders = {folder for page in self._pages for folder in page.parents}

    def pytest_report_header(self) -> str:
        return f"execdocs: {self._title}"

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Collect only pages, even in a folder that pytest passes over, such as `build`."""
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
        page = self._pages.get(_resolved(file_path))
        return [PageFile.from_parent(parent, path=file_path, page=page)] if page else []

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(
        self, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        """Apply our flags. A broken page has no ids to match, so not even `-k` leaves it out."""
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
        """Name the next scenario, so that its shell can start early. Not in an xdist worker."""
        if isinstance(item, ScenarioItem) and isinstance(nextitem, ScenarioItem):
            can_start = nextitem.runner is item.runner and not hasattr(self._config, "workerinput")
            item.following = nextitem.scenario if can_start else None

    def pytest_keyboard_interrupt(self) -> None:
        """Stop pytest-xdist's workers, and wait for them: it would kill them as they clear up."""
        if self._config.pluginmanager.has_plugin("dsession"):
            processes.send(_children(), signal.SIGTERM)
            while any(has_run(worker.pid) for worker in _children()):
                time.sleep(0.05)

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
        self._held.callback(runner.close)
        self._runners[Path(runner.plan.root).resolve()] = runner
        pages = {name: Page(runner, [], []) for name, _ in runner.plan.pages}
        for scenario in runner.plan.scenarios:
            pages[scenario.page].scenarios.append(scenario)
        for name, finding in runner.plan.findings:
            pages[name].findings.append(finding)
        self._pages |= {_resolved(Path(source)): pages[name] for name, source in runner.plan.pages}

    @property
    def _title(self) -> str:
        return next((runner.title for runner in self._runners.values()), "no project")

    def _announce(self, message: str) -> None:
        os.write(self._terminal, f"\nexecdocs: {message}\n".encode(errors="replace"))


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt(f"stopped by {signal.Signals(number).name}")


def _children() -> list[processes.Process]:
    return [process for process in processes.running() if process.parent == os.getpid()]
