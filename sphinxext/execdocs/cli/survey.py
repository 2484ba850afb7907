"""List, in one pass, everything that keeps the pages from passing.

  execdocs survey docs                        every page; conf.py need not name execdocs
  execdocs survey docs --draft docs/standins  also write first stand-ins for what is unknown
  execdocs survey --no-conf README.md         any Markdown or reST, with no Sphinx project
  execdocs survey docs --image debian:12      with real tools, in a new container of the image

It records nothing. Exit status: 0 nothing is in the way, 1 something is, 2 could not run.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from ..extract import findings_under, held_back_under, scenarios_under
from ..plan import Finding, InputError, display_path
from ..rehearsal.sandbox import read_only
from ..run.options import Options
from ..survey import report, survey
from . import CLEAN, FINDINGS
from .reading import add_no_conf, plan_at


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="PATH", type=Path, help="a Sphinx project, folder or page")
    add_no_conf(parser)
    add("--standins", metavar="DIR", type=Path, help="use these stand-ins, not those in conf.py")
    tools = parser.add_mutually_exclusive_group().add_argument
    tools("--image", metavar="IMAGE", help="use real tools, each scenario in a new container")
    tools("--draft", metavar="DIR", type=Path, help="draft the missing stand-ins in this folder")
    add("--start-in", metavar="DIR", type=Path, help="start each scenario in its own copy of DIR")
    add("--no-sandbox", action="store_true", help="only for a machine that is itself disposable")


def run(arguments: argparse.Namespace) -> int:
    began, path = time.monotonic(), arguments.path
    plan, passed_over = plan_at(path, no_conf=arguments.no_conf, every_page=True)
    if arguments.standins:
        plan = replace(plan, standins=str(arguments.standins.absolute()))
    if arguments.draft and plan.standins == str(arguments.draft.absolute()):
        arguments.draft.mkdir(parents=True, exist_ok=True)
    scenarios = [*scenarios_under(plan, path), *held_back_under(plan, path)]
    findings = findings_under(plan, path)
    if not (scenarios or findings):
        message = "\n".join(["there is no shell or Python block to rehearse", *passed_over])
        raise InputError(Finding(str(path), 0, "no-scenario", message))
    image, start_in = arguments.image, arguments.start_in
    options = Options(image is not None, image, start_in, no_sandbox=arguments.no_sandbox)
    tally = survey(plan, scenarios, findings, options)
    for section in filter(None, (*report.sections(tally), "\n".join(passed_over))):
        print(section, end="\n\n")
    summary = report.summary(tally, f"pass in {image}" if image else "rehearse")
    print(summary, f"({time.monotonic() - began:.1f} s)")
    if arguments.draft:
        from ..survey.drafts import can_be_drafted, write_drafts

        folder, sandbox = arguments.draft, read_only(str(path), no_sandbox=arguments.no_sandbox)
        items = [item for item in tally.unchecked if can_be_drafted(item, tally.programs)]
        written = write_drafts(items, folder, sandbox)
        print(
            f"Drafts written to {display_path(folder)}: {len(written)}. Name that folder in "
            "`execdocs_standins` or --standins. Review each, then delete its `draft: true`."
        )
    return FINDINGS if tally.reaches else CLEAN
