"""Keep stand-ins true to the real tools, by reading their --help.

examples:
  execdocs standin draft acme bench > acme.yaml
  execdocs standin draft --from saved-help.txt acme
  execdocs standin diff docs/sphinx/standins
"""

import argparse
import shutil
import sys
from pathlib import Path

from ..plan import Finding, InputError
from ..plan.text import read_text
from ..rehearsal.catalog import read_standins
from ..rehearsal.draft import draft
from ..rehearsal.drift import drift
from ..rehearsal.helptext import Data, ask_for_help, parse_help
from ..rehearsal.runtime.world import matches
from ..rehearsal.sandbox import read_only
from . import CLEAN, COULD_NOT_RUN, FINDINGS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    drafting = actions.add_parser("draft", help="print a stand-in made from a tool's --help")
    add = drafting.add_argument
    add("command", nargs="+", metavar="COMMAND", help="the tool and any subcommands")
    add("--from", dest="saved", type=Path, metavar="FILE", help="read a saved help; run nothing")
    add("--help-flag", default="--help", metavar="FLAG", help="another way to ask for help")
    comparing = actions.add_parser("diff", help="compare stand-ins with the installed tools")
    add = comparing.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    add("--complete", action="store_true", help="also report what only the tool has")
    add("--image", help="the image that you are in, to choose among stand-ins with `images`")
    for add in (drafting.add_argument, comparing.add_argument):
        add("--no-sandbox", action="store_true", help="only on a machine that is itself disposable")


def run(arguments: argparse.Namespace) -> int:
    return _draft(arguments) if arguments.action == "draft" else _diff(arguments)


def _draft(arguments: argparse.Namespace) -> int:
    program, *verbs = arguments.command
    flag = arguments.help_flag
    asked = " ".join([Path(program).name, *verbs, flag])
    if arguments.saved:
        text = read_text(arguments.saved)
    elif shutil.which(program):
        sandbox = read_only(program, no_sandbox=arguments.no_sandbox)
        text = ask_for_help([*sandbox, *arguments.command], flag)
    else:
        raise InputError(Finding(program, 0, "no-help", "there is no such program on PATH"))
    found = parse_help(text)
    if not found.options and not found.commands:
        message = f"`{asked}` lists no options and no subcommands"
        raise InputError(Finding(str(arguments.saved or program), 0, "no-help", message))
    print(draft(Path(program).name, verbs, flag, found), end="")
    return CLEAN


def _diff(arguments: argparse.Namespace) -> int:
    standins = [each for path in arguments.paths for each in read_standins(path)]
    sandbox = read_only(str(arguments.paths[0]), no_sandbox=arguments.no_sandbox)
    findings: list[Finding] = []
    compared = drifted = 0
    for name, standin in _applicable(standins, arguments.image).items():
        if shutil.which(name):
            found = drift(standin, sandbox, complete=arguments.complete)
            findings += found
            compared, drifted = compared + 1, drifted + bool(found)
        else:
            print(f"not compared: `{name}` is not a program on PATH", file=sys.stderr)
    for finding in sorted(set(findings)):
        print(finding)
    print(f"{compared} compared, {drifted} drifted")
    return FINDINGS if findings else CLEAN if compared else COULD_NOT_RUN


def _applicable(standins: list[Data], image: str | None) -> dict[str, Data]:
    """For each command, the stand-in that a rehearsal would choose. A lone one always applies."""
    commands = [each for each in standins if "command" in each]
    chosen = {}
    for standin in sorted(commands, key=lambda each: bool(each.get("images"))):
        name, images = standin["command"][0], standin.get("images")
        if not images or (matches(image, images) if image else name not in chosen):
            chosen[name] = standin
    return chosen
