"""Show a project's scenarios, and how many of its blocks are run.

A block that many scenarios share counts once. It counts as "live only" if no rehearsal reaches
it, because it or a step before it requires `live`.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..plan import InputError, Metrics, Needs, Scenario, Step, display_path
from ..plan.wording import counted, phrases
from . import CLEAN
from .reading import add_no_conf, nothing_found, read_paths

# The JSON is a published format: a field of the plan is not part of it until it is named here.
_KEYS = {
    Scenario: "id page name variant tabs fingerprint needs steps",
    Step: """source line language code template needs optional skip hidden timeout retries exit
        creates background ready cleanup metrics ignore file""",
    Needs: "gpus arch vram env commands ports root reboot live",
    Metrics: "file higher lower references tolerance equals rows",
}
_RUN, _LIVE_ONLY, _SKIPPED = range(3)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("src", metavar="SRC", type=Path, help="a Sphinx project, folder or page")
    add_no_conf(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--steps", action="store_true", help="show each scenario's steps too")
    form.add_argument("--json", action="store_true", help="print it all as JSON, with fingerprints")


def run(arguments: argparse.Namespace) -> int:
    (read,) = read_paths([arguments.src], arguments.no_conf)
    _, scenarios, held_back, findings, passed_over = read
    # A program that reads the JSON might take the rest for all.
    if findings and (arguments.json or not (scenarios or held_back)):
        raise InputError(*findings)
    if arguments.json:
        print(json.dumps(_json(scenarios), default=_published))
        return CLEAN
    listing = list(_listing(scenarios, arguments.steps)) or [nothing_found(arguments.no_conf)]
    print("\n".join([*listing, *passed_over, *_summary(scenarios)]))
    for scenario in held_back:
        print(f"{scenario.id}: held back by a fault on its page")
    if findings:
        raise InputError(*findings)
    return CLEAN


def _json(scenarios: Sequence[Scenario]) -> dict[str, Any]:
    run, *others = (
        [{"source": source, "line": line, "reason": why} for source, line, why in blocks]
        for blocks in _coverage(scenarios)
    )
    coverage = dict(zip(("run", "live_only", "skipped"), (len(run), *others), strict=True))
    return {"format": 1, "scenarios": scenarios, "coverage": coverage}


def _published(value: object) -> dict[str, Any]:
    return {key: getattr(value, key) for key in _KEYS[type(value)].split()}


def _listing(scenarios: Sequence[Scenario], with_steps: bool) -> Iterator[str]:
    width = max((len(scenario.id) for scenario in scenarios), default=0)
    for scenario in scenarios:
        count = counted(len(scenario.steps), "step")
        yield f"{scenario.id:{width}}  {count:>9}  {', '.join(phrases(scenario.needs))}".rstrip()
        for step in scenario.steps if with_steps else ():
            first_line = step.code.partition("\n")[0]
            note = f"  (skipped: {step.skip})" if step.skip else ""
            yield f"    {display_path(step.source)}:{step.line}: {first_line}{note}"


def _summary(scenarios: Sequence[Scenario]) -> Iterator[str]:
    coverage = _coverage(scenarios)
    for title, blocks in zip(("Live only", "Skipped"), coverage[1:], strict=True):
        if blocks:
            yield f"\n{title}:"
        yield from (f"  {display_path(source)}:{line}: {why}" for source, line, why in blocks)
    run, live_only, skipped = map(len, coverage)
    totals = f"{counted(len(scenarios), 'scenario')}, {counted(run + live_only + skipped, 'block')}"
    yield f"\n{totals}: {run} run, {live_only} live only, {skipped} skipped"


def _coverage(scenarios: Sequence[Scenario]) -> list[list[tuple[str, int, str]]]:
    """The blocks that are run, live only and skipped, by the best that any scenario does."""
    fates = defaultdict(list)
    for scenario in scenarios:
        later = _RUN, ""  # the fate of the steps from here on
        for step in scenario.steps:
            fate = later
            if step.skip:
                fate = _SKIPPED, step.skip
            elif step.needs.live:
                fate = _LIVE_ONLY, "requires `live`"
                if later[0] == _RUN and not step.optional:
                    later = _LIVE_ONLY, f"follows the live step on line {step.line}"
            fates[step.source, step.line].append(fate)
    best = sorted((*block, *min(each)) for block, each in fates.items())
    kinds = (_RUN, _LIVE_ONLY, _SKIPPED)
    return [[(source, line, why) for source, line, k, why in best if k == kind] for kind in kinds]
