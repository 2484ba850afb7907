"""One scenario is one pytest test, so that no selection or worker can cut it in half."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from ..plan import Finding, Scenario
from ..run.runner import Runner


class Page(NamedTuple):
    """A page's scenarios, or the findings that keep them from running."""

    runner: Runner
    scenarios: list[Scenario]
    findings: list[Finding]


class PageFile(pytest.File):
    """Collects a test for each scenario of a page."""

    def __init__(self, *, page: Page, **node: Any) -> None:
        super().__init__(**node)
        self.page = page

    def collect(self) -> Iterator[pytest.Item]:
        if self.page.findings:
            yield BrokenPage.from_parent(self, name="markup")
        for each in self.page.scenarios:
            yield ScenarioItem.from_parent(self, name=each.id, scenario=each)


class BrokenPage(pytest.Item):
    """A test that fails, so that a page which cannot run is never passed over."""

    parent: PageFile

    def runtest(self) -> None:
        lines = ["execdocs cannot run this page:", *map(str, self.parent.page.findings)]
        pytest.fail("\n".join(lines), pytrace=False)


class ScenarioItem(pytest.Item):
    """The test of one scenario. It fails with the first step's failure, and reports them all."""

    parent: PageFile

    def __init__(self, *, scenario: Scenario, **node: Any) -> None:
        super().__init__(**node)
        self.scenario, self.runner = scenario, self.parent.page.runner
        self.following: Scenario | None = None  # the next to run, whose shell can start meanwhile
        self._report = ""

    def runtest(self) -> None:
        result = self.runner.run(self.scenario, self.following)
        self.runner.interrupts.check()
        record, self._report = result.record, result.report
        self.user_properties += [("mode", record.mode), ("fingerprint", record.fingerprint)]
        for kind, _, note in (note.partition(": ") for note in result.notes):
            self.user_properties.append((kind, note))
        if result.has_failed:
            raise next(iter(result.failures), AssertionError(self._report))
        if record.outcome == "skipped":
            raise pytest.skip.Exception(record.reason or "", _use_item_location=True)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return self._report or super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, next((step.line - 1 for step in self.scenario.steps), 0), self.name
