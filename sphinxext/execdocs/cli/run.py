"""Rehearse the commands of a project, a folder or a page, or run them live.

  execdocs run docs                    rehearse every scenario
  execdocs run docs/guide.rst --live   run one page with the real tools
  execdocs run --no-conf README.md     any Markdown or reST, with no Sphinx project

Exit status: 0 nothing failed, 1 something did, 2 could not run, or every scenario was skipped.
"""

import argparse
import gc
import os
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..plan import Finding, InputError, Plan, Scenario
from ..plan.findings import refuse_unknown
from ..run.flags import add_flags, read_flags, whole_number
from ..run.interrupts import Interrupts
from ..run.result import Result
from ..run.runner import Runner
from . import CLEAN, COULD_NOT_RUN, FINDINGS
from .progress import Progress
from .reading import add_no_conf


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="+", type=Path, help="a Sphinx project, folder or page")
    add_no_conf(parser)
    add("--standins", metavar="DIR", type=Path, help="use these stand-ins, not those in conf.py")
    add_flags(add)
    add(
        "--update",
        action="store_true",
        help="rewrite expected output that no longer matches; needs --live or --image",
    )
    add("-k", dest="text", metavar="TEXT", default="", help="run only ids with every word of TEXT")
    add("-j", dest="jobs", metavar="N", type=_jobs, default=1, help="run N at once, or `auto`")
    add("-s", "--show-output", action="store_true", help="show the steps' output as it comes")
    add(
        "--format",
        choices=["text", "github"],
        default="github" if os.environ.get("GITHUB_ACTIONS") == "true" else "text",
        help="`github` adds annotations and a job summary, and is the default in GitHub Actions",
    )
    parser.set_defaults(refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    began, progress = time.monotonic(), Progress(arguments.format == "github", arguments.update)
    try:
        options = read_flags(arguments, Path.cwd())
    except ValueError as error:
        arguments.refuse(str(error))
    if arguments.update and not options.live:
        arguments.refuse("--update needs --live or --image: a stand-in's output is not real")
    echo = (sys.stdout.buffer,) if arguments.show_output else ()
    options = options._replace(announce=progress.announce, echo=echo, update=arguments.update)
    found, findings, passed_over = _load(arguments)
    known = [scenario for _, scenarios in found for scenario in scenarios]
    refuse_unknown(options.scenarios or (), {s.id for s in known}, str(arguments.paths[0]))
    words = arguments.text.lower().split()
    wanted = {id(each) for each in known if all(word in each.id.lower() for word in words)}
    if not wanted:
        raise InputError(*findings or [_nothing_to_run(arguments, bool(known), passed_over)])
    interrupts = Interrupts()
    runners = [(Runner(plan, options, interrupts), scenarios) for plan, scenarios in found]
    work = [
        (runner, scenario)
        for runner, scenarios in runners
        for scenario in runner.select([each for each in scenarios if id(each) in wanted])
    ]
    gc.freeze()  # spares the garbage collector the plan and the modules, which stay to the end
    progress.begin(runners[0][0].title, len(work))
    with interrupts.deferred():
        for result in _results(work, arguments.jobs):
            progress.add(result)
        if options.update and not interrupts.first:
            from ..run.updating import update_pages

            everything = (each for plan, _ in found for each in (*plan.scenarios, *plan.held_back))
            progress.add_updates(*update_pages(progress.results, everything))
        progress.conclude(findings, passed_over, time.monotonic() - began)
        for runner, _ in runners:
            runner.close()
    interrupts.check()
    if findings or progress.failed:
        return FINDINGS
    is_all_skipped = all(result.outcome == "skipped" for result in progress.results)
    if is_all_skipped and not (options.changed or options.shard):
        progress.announce("nothing was tested, because every scenario was skipped")
        return COULD_NOT_RUN
    return CLEAN


def _load(
    arguments: argparse.Namespace,
) -> tuple[list[tuple[Plan, list[Scenario]]], list[Finding], list[str]]:
    """Each project's scenarios, the findings that hold others back, and the blocks passed over."""
    findings: list[Finding] = []
    passed_over: list[str] = []
    found: dict[str, tuple[Plan, list[Scenario]]] = {}
    if arguments.no_conf:
        from ..plain import plan_of_files

        plan, blocks = plan_of_files(arguments.paths)
        found[plan.root] = plan, list(plan.scenarios)
        findings, passed_over = [finding for _, finding in plan.findings], list(map(str, blocks))
    else:
        from ..extract import findings_under, load_plan, scenarios_under

        for path in arguments.paths:
            plan = load_plan(path, keep_going=True)
            _, chosen = found.setdefault(plan.root, (plan, []))
            ids = {scenario.id for scenario in chosen}
            chosen += [each for each in scenarios_under(plan, path) if each.id not in ids]
            findings += findings_under(plan, path)
    projects = list(found.values())
    if arguments.standins:
        standins = str(arguments.standins.absolute())
        projects = [(replace(plan, standins=standins), chosen) for plan, chosen in projects]
    return projects, sorted(set(findings)), passed_over


def _results(work: Sequence[tuple[Runner, Scenario]], jobs: int) -> Iterator[Result]:
    """As they end. After a signal, what has not begun is left."""

    def attempt(
        runner: Runner, scenario: Scenario, following: Scenario | None = None
    ) -> Result | None:
        try:
            runner.interrupts.check()
            return runner.run(scenario, following)
        except KeyboardInterrupt:
            return None

    if jobs == 1:
        for (runner, scenario), (its_runner, following) in zip(
            work, [*work[1:], (None, None)], strict=False
        ):
            if result := attempt(runner, scenario, following if its_runner is runner else None):
                yield result
        return
    # Threads will do: the work is done by other processes.
    from concurrent.futures import ThreadPoolExecutor, as_completed

    with ThreadPoolExecutor(jobs) as pool:
        futures = [pool.submit(attempt, *each) for each in work]
        yield from filter(None, (future.result() for future in as_completed(futures)))


def _nothing_to_run(
    arguments: argparse.Namespace, has_any: bool, passed_over: list[str]
) -> Finding:
    if has_any:
        message = f"no scenario's id holds `{arguments.text}`; `execdocs list` shows them"
    elif arguments.no_conf:
        message = "\n".join(["there is no shell or Python block to run", *passed_over])
    else:
        message = "there is no scenario; blocks run only on pages that `execdocs_pages` matches"
    return Finding(str(arguments.paths[0]), 0, "no-scenario", message)


def _jobs(text: str) -> int:
    return len(os.sched_getaffinity(0)) if text == "auto" else max(whole_number(text), 1)
