"""One scenario is one pytest test, so that no selection or worker can cut it in half."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from ..plan import Scenario
from .runner import Run

Execute = Callable[[Scenario], Run]


class ScenarioFailed(Exception):
    pass


class Page(pytest.File):
    def __init__(self, *, scenarios: Sequence[Scenario], execute: Execute, **node: Any) -> None:
        super().__init__(**node)
        self._scenarios, self._execute = scenarios, execute

    def collect(self) -> Iterator["ScenarioItem"]:
        for scenario in self._scenarios:
            yield ScenarioItem.from_parent(
                self, name=scenario.id, scenario=scenario, execute=self._execute
            )


class ScenarioItem(pytest.Item):
    def __init__(self, *, scenario: Scenario, execute: Execute, **node: Any) -> None:
        super().__init__(**node)
        self.scenario, self._execute = scenario, execute

    def runtest(self) -> None:
        record, report = self._execute(self.scenario)
        self.user_properties += [("mode", record.mode), ("fingerprint", record.fingerprint)]
        if record.outcome == "passed" and record.attempt > 1:
            self.user_properties.append(("flaky", f"passed at attempt {record.attempt}"))
        # What the page itself marks as skipped is no news.
        self.user_properties += [
            ("skipped step", f"{taken.source}:{taken.line}: {taken.reason}")
            for step, taken in zip(self.scenario.steps, record.steps, strict=False)
            if taken.outcome == "skipped" and not step.skip and record.outcome == "passed"
        ]
        if report:
            raise ScenarioFailed(report)
        if record.outcome == "skipped":
            raise pytest.skip.Exception(record.reason or "", _use_item_location=True)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, ScenarioFailed | OSError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, next((step.line - 1 for step in self.scenario.steps), 0), self.name
