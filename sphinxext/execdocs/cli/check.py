"""Find broken commands without running any.

  execdocs check docs                     the steps of a project that uses the extension
  execdocs check --no-conf README.md doc  any reST or Markdown; runs none of the tree's code

Exit status: 0 clean, 1 findings, 2 could not run or, with --online, could not ask.
"""

import argparse
import sys
from pathlib import Path

from ..check.project import Pages, load_project
from ..check.report import FORMATS, level_of
from ..check.silencing import unknown_rules
from ..check.static import check_scenarios
from ..plan import Finding
from . import CLEAN, COULD_NOT_RUN, FINDINGS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="SRC", nargs="+", type=Path, help="a Sphinx project, folder or page")
    add("--no-conf", action="store_true", help="read the files alone, with no Sphinx or conf.py")
    add("--online", action="store_true", help="look up the images and models in the data")
    add("--shellcheck", action="store_true", help="add ShellCheck's findings")
    add("--ignore", metavar="RULE,...", type=_rules, action="extend", help="silence these rules")
    add("--format", choices=FORMATS, default="text", help="`github` writes workflow annotations")
    add("--json", dest="format", action="store_const", const="json", help="as --format=json")


def run(arguments: argparse.Namespace) -> int:
    findings: set[Finding] = set()
    blocks = 0
    for pages in _load(arguments):
        ignore = {*pages.ignore, *(arguments.ignore or ())}
        findings.update(pages.findings, check_scenarios(pages, ignore, arguments.shellcheck))
        blocks += len({(step.source, step.line) for each in pages.scenarios for step in each.steps})
        if arguments.online:
            from ..check.online import look_up

            findings.update(look_up(pages.images, pages.repositories))
    sys.stdout.write(FORMATS[arguments.format](sorted(findings)))
    sys.stdout.flush()
    levels = [level_of(finding) for finding in findings]
    print(f"Blocks checked: {blocks}. Faults: {levels.count('error')}.", file=sys.stderr)
    if not (blocks or findings or arguments.no_conf):
        print("Set execdocs_pages in conf.py, or use --no-conf.", file=sys.stderr)
    if "error" in levels:
        return FINDINGS
    return COULD_NOT_RUN if any(f.rule == "could-not-ask" for f in findings) else CLEAN


def _load(arguments: argparse.Namespace) -> list[Pages]:
    if not arguments.no_conf:
        return [load_project(path) for path in arguments.paths]
    from ..check.loose import load_tree

    return [load_tree(arguments.paths)]


def _rules(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    for finding in unknown_rules(names, "", 0):
        raise argparse.ArgumentTypeError(finding.message)
    return names
