"""Visit every scenario of a tree, side by side."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from ..check.project import Pages
from ..check.static import check_scenarios
from ..plan import Finding, Plan, Scenario
from ..run.options import Options
from ..run.runner import Runner
from .tally import Line, Reach, Tally
from .visit import visit


def survey(
    plan: Plan, scenarios: Sequence[Scenario], findings: Sequence[Finding], options: Options
) -> Tally:
    """Scenarios that one of the findings holds back are rehearsed too. Nothing is recorded."""
    tally = Tally()
    for page, finding in (each for each in plan.findings if each[1] in findings):
        reach = tally.findings.setdefault(finding, Reach())
        reach.scenarios.update(scenario.id for scenario in scenarios if scenario.page == page)
    pages = Pages(list(scenarios), root=Path(plan.root), checkouts=list(plan.checkouts))
    static: dict[Line, list[Finding]] = {}
    for finding in check_scenarios(pages, plan.ignore, shellcheck=False):
        static.setdefault(Line(finding.source, finding.line), []).append(finding)
    runner = Runner(plan, options._replace(survey=True, announce=lambda _: None))
    # More than there are cores, since a scenario may only be waiting for a command to give up.
    workers = ThreadPoolExecutor(len(os.sched_getaffinity(0)) + 2)
    with closing(runner), runner.interrupts.deferred(), workers:
        runnable = (scenario for scenario in scenarios if not scenario.runs_nothing)
        for result in workers.map(partial(visit, runner, static), runnable):
            tally.add(result)
    runner.interrupts.check()
    return tally
