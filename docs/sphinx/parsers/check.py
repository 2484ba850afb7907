"""Gives each vllm, sglang and lm_eval command of the pages to the real parser of its version, and
looks for each message that the troubleshooting page quotes in the source of its version.

A rehearsal shows the commands as bash expands them.
Exit status: 0 clean, 1 findings, 2 could not run.
"""

import argparse
import ast
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from installs import CheckError, Install
from messages import is_in_source, quoted_messages

from sphinxext.execdocs.data.values import Text
from sphinxext.execdocs.extract import load_plan, scenarios_under
from sphinxext.execdocs.plan import Finding, InputError, Plan, Scenario, Step
from sphinxext.execdocs.rehearsal.runtime.world import STAGE
from sphinxext.execdocs.run.options import Options
from sphinxext.execdocs.run.runner import Runner

# Each tool's command, and how the tag of an image that holds it gives its version.
TOOLS = {
    "vllm": r"vllm[-_](\d+\.\d+\.\d+)",
    "sglang": r"sgl[\w-]*:v(\d+\.\d+\.\d+(?:\.post\d+)?)",
    "lm_eval": None,
}
NAMES_A_TOOL = re.compile(rf"(?<![\w./-])({'|'.join(TOOLS)})(?![\w./:=-])").search
INSTALLERS = {"pip", "pip3", "python3 -m pip", "uv"}


@dataclass(frozen=True)
class Call:
    """A command that a step ran, and the image that it ran in, if any."""

    step: Step
    program: str
    words: tuple[str, ...]
    image: str | None


def rehearse(runner: Runner, scenario: Scenario) -> list[Call]:
    """The calls of stand-ins, in order. Raises CheckError if one may have been missed."""
    calls: list[Call] = []
    with runner.document(scenario) as document:
        journal = Path(document.mode.env[STAGE], "state/calls")
        journal.touch()
        for example in document:
            document.take(example)
            for line in journal.read_text().splitlines()[len(calls) :]:
                program, words, image = ast.literal_eval(line)
                calls.append(Call(example.parsed, program, (*words,), image))
        document.finish()
    for step, record in zip(scenario.steps, document.records, strict=True):
        if record.outcome != "passed" and NAMES_A_TOOL(step.code):
            message = f"{scenario.id} did not get through this step; rehearse the page to see why"
            raise CheckError(Finding(step.source, step.line, "not-rehearsed", message))
    return calls


def requirement(call: Call, earlier: list[Call]) -> str | None:
    """What to install to have the call's version: the page's last install, or else its image's."""
    name = call.program.replace("_", "[-_]")
    for install in reversed(earlier):
        if install.program in INSTALLERS and install.image == call.image:
            for word in install.words:
                if named := re.fullmatch(rf"{name}(?:\[.*\])?([=<>~!].*)?", word):
                    return call.program + (named[1] or "")
                # A vendor's build from between two releases gets the one before it.
                if wheel := re.search(rf"(?:^|/){name}-([\d.]*\d)(\.dev)?[^/]*\.whl$", word):
                    return f"{call.program}{'<' if wheel[2] else '=='}{wheel[1]}"
    pattern = TOOLS[call.program]
    tagged = pattern and call.image and re.search(pattern, call.image)
    return f"{call.program}=={tagged[1]}" if tagged else None


def by_requirement(rehearsed: Iterable[list[Call]]) -> defaultdict[str | None, list[Call]]:
    """The calls of the tools, under the version that each needs."""
    groups = defaultdict(list)
    for calls in rehearsed:
        for index, call in enumerate(calls):
            if call.program in TOOLS:
                groups[requirement(call, calls[:index])].append(call)
    return groups


def refused_calls(install: Install, calls: list[Call]) -> list[Finding]:
    """A finding for each call that the installed parser refuses."""
    lines = list(dict.fromkeys(call.words for call in calls))
    refused = install.refusals(lines)
    name = f"{install.tool} {install.version}"
    print(f"{name} accepts {len(lines) - len(refused)} of {len(lines)} commands", flush=True)
    return [
        finding(call, "refused", f"{name}: {why}, in `{shlex.join((call.program, *call.words))}`")
        for call in calls
        if (why := refused.get(call.words))
    ]


def misquoted_messages(install: Install, messages: list[Text]) -> list[Finding]:
    """A finding for each message that the installed source lacks."""
    lacking = [message for message in messages if not is_in_source(message, install.source)]
    name = f"{install.tool} {install.version}"
    print(f"{name} has {len(messages) - len(lacking)} of {len(messages)} messages", flush=True)
    return [
        Finding(message.source, message.line, "misquoted", f"{name} has no message `{message}`")
        for message in lacking
    ]


def check_version(
    wanted: str | None, calls: list[Call], messages: list[Text], store: Path
) -> list[Finding]:
    """The findings for the calls and the messages that need one version."""
    if wanted is None:
        why = "cannot tell its version: no step installs it, and no image's tag names it"
        return [finding(call, "unknown-version", f"{call.program}: {why}") for call in calls]
    install = Install.of(next(filter(wanted.startswith, TOOLS)), wanted, store)
    findings = refused_calls(install, calls) if calls else []
    return findings + (misquoted_messages(install, messages) if messages else [])


def finding(call: Call, rule: str, message: str) -> Finding:
    """A finding at the step that made the call."""
    return Finding(call.step.source, call.step.line, rule, message)


def rehearse_all(plan: Plan, path: Path) -> tuple[list[list[Call]], list[str]]:
    """The calls of each scenario under a path that names a tool, and why any were not had."""
    scenarios = [
        scenario
        for scenario in scenarios_under(plan, path)
        if any(NAMES_A_TOOL(step.code) for step in scenario.steps)
    ]
    print(f"Rehearsing {len(scenarios)} scenarios", flush=True)
    rehearsed, errors = [], []
    with closing(Runner(plan, Options())) as runner:
        for scenario in scenarios:
            try:
                rehearsed.append(rehearse(runner, scenario))
            except CheckError as error:
                errors.append(str(error))
    return rehearsed, errors


def main() -> int:
    """Check the pages under a path, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="the project, a folder or a page")
    parser.add_argument("--installs", type=Path, required=True, help="where to keep the tools")
    parser.add_argument("--data", type=Path, help="the site's data folder, to check its messages")
    arguments = parser.parse_args()
    messages = defaultdict(list)
    try:
        rehearsed, errors = rehearse_all(load_plan(arguments.path), arguments.path)
        for tool, version, text in quoted_messages(arguments.data) if arguments.data else []:
            messages[f"{tool}=={version}"].append(text)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    calls = by_requirement(rehearsed)
    if not calls and not errors:
        errors.append(f"{arguments.path}: no step runs any of {', '.join(TOOLS)}")
    findings = []
    for wanted in dict.fromkeys([*calls, *messages]):
        try:
            findings += check_version(wanted, calls[wanted], messages[wanted], arguments.installs)
        except CheckError as error:
            errors.append(f"{wanted}: not checked: {error}")
    for line in dict.fromkeys(map(str, findings)):
        print(line)
    if errors:
        print(*errors, sep="\n", file=sys.stderr)
        return 2
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
