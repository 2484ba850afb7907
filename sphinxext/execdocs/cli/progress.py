"""What `execdocs run` prints: a line as each scenario ends, then the failures, then the totals."""

import os
import sys
from collections.abc import Sequence

from ..plan import Finding
from ..run.failure import DIFF, cause_of
from ..run.result import Result, summary_lines

_COLOURS = {"passed": 32, "failed": 31, "skipped": 33, "stale": 33}


class Progress:
    """Prints the results of a run of `total` scenarios. `title` says what kind of run it is."""

    def __init__(self, title: str, total: int, is_updating: bool) -> None:
        self.results: list[Result] = []
        self._title, self._total, self._is_updating = title, total, is_updating
        self._updated: set[tuple[str, int]] = set()  # blocks, by file and line
        self._not_updated: Sequence[Finding] = ()
        print(f"execdocs: {title}: {total} to run")

    @property
    def failed(self) -> list[Result]:
        """The results that fail the run."""
        return [result for result in self.results if self._outcome(result) == "failed"]

    def add(self, result: Result) -> None:
        self.results.append(result)
        word = "stale" if self._is_updating and result.is_only_stale else result.outcome
        outcome = f"{word:7}"
        if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
            outcome = f"\033[{_COLOURS[word]}m{outcome}\033[0m"
        count = f"{len(self.results):{len(str(self._total))}}/{self._total}"
        print(f"[{count}] {outcome} {result.scenario.id} ({result.record.seconds:.1f}s)")

    def add_updates(self, updated: Sequence[tuple[str, int]], refused: Sequence[Finding]) -> None:
        self._updated, self._not_updated = set(updated), refused

    def conclude(
        self, findings: Sequence[Finding], passed_over: Sequence[str], on_github: bool
    ) -> str:
        """Print the reports and notes, and on GitHub annotations. Returns the totals."""
        failed = self.failed
        reports = [*map(str, findings), *(result.report for result in failed), *self._updates()]
        reports += map(str, self._not_updated)
        runs = [(each.scenario.id, self._outcome(each), each.notes) for each in self.results]
        *notes, totals = summary_lines(runs, self._title)
        left = {
            "not begun": self._total - len(self.results),
            "page faults": len(findings),
            "blocks passed over": len(passed_over),
        }
        totals += "".join(f"; {name}: {count}" for name, count in left.items() if count)
        text = "\n".join(["", *(f"{report}\n" for report in reports), *passed_over, *notes])
        if on_github:
            # GitHub would obey a line of a log that looks like one of its commands.
            token = os.urandom(8).hex()
            text = f"::stop-commands::{token}{text.rstrip()}\n::{token}::\n"
            text += self._tell_github(findings, failed)
        if text.strip():
            print(text)
        return totals

    def _outcome(self, result: Result) -> str:
        blocks = {(step.source, step.line) for step in result.stale_steps}
        return "updated" if result.is_only_stale and blocks <= self._updated else result.outcome

    def _updates(self) -> list[str]:
        """Each rewritten block once, with its diff."""
        reports = {}
        for failure in (each for result in self.results for each in result.failures):
            cause, block = cause_of(failure), (failure.example.path, failure.example.line)
            if cause.is_mismatch and block in self._updated:
                reports[block] = "\n    ".join([f"{cause.place}: updated:", *cause.details[DIFF]])
        return list(reports.values())

    def _tell_github(self, findings: Sequence[Finding], failed: Sequence[Result]) -> str:
        """Write the job summary. Returns the annotations, one for each line that fails."""
        from ..check.report import FORMATS
        from .report import summed_up

        by_line = {(each.source, each.line): each for each in findings}
        for result in failed:
            id, step = result.scenario.id, result.scenario.steps[0]
            for cause in map(cause_of, result.failures):
                message = f"{id}: {cause.reason}\n$ {cause.command[:500]}\n{cause.message}".strip()
                finding = Finding(cause.source, cause.line, cause.outcome, message)
                by_line.setdefault((cause.source, cause.line), finding)
            if not result.failures:
                finding = Finding(step.source, step.line, "failed", result.report)
                by_line.setdefault((step.source, step.line), finding)
        if (path := os.environ.get("GITHUB_STEP_SUMMARY")) and self.results:
            with open(path, "a", encoding="utf-8") as summary:  # noqa: PTH123
                print(summed_up([result.record for result in self.results], True), file=summary)
        return FORMATS["github"](sorted(by_line.values()))
