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
from contextlib import suppress
from pathlib import Path

from ..plan import Finding, InputError, Scenario
from ..plan.findings import refuse_unknown
from ..run.flags import add_flags, read_flags, whole_number
from ..run.interrupts import Interrupts
from ..run.options import Options
from ..run.result import Result
from ..run.runner import Runner
from . import CLEAN, COULD_NOT_RUN, FINDINGS
from .progress import Progress
from .reading import add_no_conf, nothing_found, read_paths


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
    began, options, interrupts = time.monotonic(), _options(arguments), Interrupts()
    projects = read_paths(arguments.paths, arguments.no_conf, arguments.standins)
    findings = sorted({finding for each in projects for finding in each.findings})
    passed_over = [line for each in projects for line in each.passed_over]
    place, words = str(arguments.paths[0]), arguments.text.lower().split()
    ids = {scenario.id for each in projects for scenario in each.scenarios}
    refuse_unknown(options.scenarios or (), ids, place)
    wanted = {id for id in ids if all(word in id.lower() for word in words)}
    if not wanted:
        why = "\n".join([nothing_found(arguments.no_conf), *passed_over])
        if ids:
            why = f"no scenario's id holds `{arguments.text}`; `execdocs list` shows them"
        raise InputError(*findings or [Finding(place, 0, "no-scenario", why)])
    runners = {Runner(each.plan, options, interrupts): each.scenarios for each in projects}
    work = [
        (runner, scenario)
        for runner, scenarios in runners.items()
        for scenario in runner.select([each for each in scenarios if each.id in wanted])
    ]
    gc.freeze()  # spares the garbage collector the plan and the records, which stay to the end
    progress = Progress(next(iter(runners)).title, len(work), options.update)
    with interrupts.deferred():
        for result in filter(None, _results(work, arguments.jobs)):
            progress.add(result)
        if options.update and not interrupts.first:
            from ..run.updating import update_pages

            everything = (s for r in runners for s in (*r.plan.scenarios, *r.plan.held_back))
            progress.add_updates(*update_pages(progress.results, everything))
        totals = progress.conclude(findings, passed_over, arguments.format == "github")
        print(f"{totals} in {time.monotonic() - began:.1f}s")
        for runner in runners:
            runner.close()
    interrupts.check()
    if findings or progress.failed:
        return FINDINGS
    is_all_skipped = all(result.outcome == "skipped" for result in progress.results)
    if is_all_skipped and not (options.changed or options.shard):
        _announce("nothing was tested, because every scenario was skipped")
        return COULD_NOT_RUN
    return CLEAN


def _options(arguments: argparse.Namespace) -> Options:
    try:
        options = read_flags(arguments, Path.cwd())
    except ValueError as error:
        arguments.refuse(str(error))
    if arguments.update and not options.live:
        arguments.refuse("--update needs --live or --image: a stand-in's output is not real")
    echo = (sys.stdout.buffer,) if arguments.show_output else ()
    return options._replace(announce=_announce, echo=echo, update=arguments.update)


def _announce(message: str) -> None:
    with suppress(OSError):  # the terminal may be gone, and the run must still clear up
        print(f"execdocs: {message}", file=sys.stderr, flush=True)


def _results(work: Sequence[tuple[Runner, Scenario]], jobs: int) -> Iterator[Result | None]:
    """Run the scenarios, and give each result as it comes: None if a signal came before it."""

    def attempt(index: int) -> Result | None:
        runner, scenario = work[index]
        ahead = [s for r, s in work[index + 1 : index + 2] if r is runner and jobs == 1]
        with suppress(KeyboardInterrupt):
            runner.interrupts.check()
            return runner.run(scenario, *ahead)
        return None

    if jobs == 1:
        yield from map(attempt, range(len(work)))
        return
    # Threads will do: the work is done by other processes.
    from concurrent.futures import ThreadPoolExecutor, as_completed

    with ThreadPoolExecutor(jobs) as pool:
        futures = [pool.submit(attempt, index) for index in range(len(work))]
        yield from (future.result() for future in as_completed(futures))


def _jobs(text: str) -> int:
    return len(os.sched_getaffinity(0)) if text == "auto" else max(whole_number(text), 1)
