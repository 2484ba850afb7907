"""List, in one pass, everything that keeps the pages from passing.

  execdocs survey docs                        every page; conf.py need not name execdocs
  execdocs survey docs --draft docs/standins  also write first stand-ins for what is unknown
  execdocs survey --no-conf README.md         any Markdown or reST, with no Sphinx project
  execdocs survey docs --image debian:12      with real tools, in a new container of the image

It records nothing. Exit status: 0 nothing is in the way, 1 something is, 2 could not run.
"""

import argparse
import time
from pathlib import Path

from ..plan import Finding, InputError, display_path
from ..rehearsal.sandbox import read_only
from ..run.options import Options
from ..survey.drafts import draftable, write_drafts
from ..survey.report import sections, summary
from ..survey.visit import Line, Obstacle, survey
from . import CLEAN, FINDINGS
from .reading import add_no_conf, read_paths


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
    began, path, image = time.monotonic(), arguments.path, arguments.image
    (read,) = read_paths([path], arguments.no_conf, arguments.standins, every_page=True)
    scenarios = [*read.scenarios, *read.held_back]
    if not (scenarios or read.findings):
        message = "\n".join(["there is no shell or Python block to rehearse", *read.passed_over])
        raise InputError(Finding(str(path), 0, "no-scenario", message))
    if arguments.draft:
        arguments.draft.mkdir(parents=True, exist_ok=True)  # it may be the folder of stand-ins
    options = Options(image is not None, image, arguments.start_in, no_sandbox=arguments.no_sandbox)
    visits = survey(read.plan, scenarios, options)
    obstacles = [obstacle for visit in visits for obstacle in visit.obstacles]
    obstacles += [
        Obstacle(finding, Line(finding.source, finding.line), id)
        for page, finding in read.plan.findings
        if finding in read.findings
        for id in [scenario.id for scenario in scenarios if scenario.page == page] or [""]
    ]
    for section in filter(None, (*sections(obstacles), "\n".join(read.passed_over))):
        print(section, end="\n\n")
    totals = summary(visits, obstacles, f"pass in {image}" if image else "rehearse")
    print(totals, f"({time.monotonic() - began:.1f} s)")
    if folder := arguments.draft:
        sandbox = read_only(str(path), no_sandbox=arguments.no_sandbox)
        written = write_drafts(draftable(visits), folder, sandbox)
        print(
            f"Drafts written to {display_path(folder)}: {len(written)}. Name that folder in "
            "`execdocs_standins` or --standins. Review each, then delete its `draft: true`."
        )
    return FINDINGS if obstacles else CLEAN
