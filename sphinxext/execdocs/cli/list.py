"""Show a project's scenarios, and how many of its blocks are run.

A block that many scenarios share counts once. It counts as "live only" if no rehearsal reaches
it, because it or a step before it requires `live`.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..extract import findings_under, held_back_under, scenarios_under
from ..plan import InputError, Needs, Scenario, Step, display_path
from ..plan.wording import counted, phrases
from . import CLEAN
from .reading import add_no_conf, plan_at

# The JSON is a published format: a field of the plan is not part of it until it is named here.
_SCENARIO_KEYS = "id page name variant tabs fingerprint"
_STEP_KEYS = """
    source line language code template needs optional skip hidden timeout retries exit creates
    background ready cleanup metrics ignore file
"""
_NEEDS_KEYS = "gpus arch vram env commands ports root reboot live"
_METRICS_KEYS = "file higher lower references tolerance equals rows"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("src", metavar="SRC", type=Path, help="a Sphinx project, folder or page")
    add_no_conf(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--steps", action="store_true", help="show each scenario's steps too")
    form.add_argument("--json", action="store_true", help="print it all as JSON, with fingerprints")


def run(arguments: argparse.Namespace) -> int:
    plan, passed_over = plan_at(arguments.src, no_conf=arguments.no_conf)
    scenarios = scenarios_under(plan, arguments.src)
    findings = findings_under(plan, arguments.src)
    held_back = held_back_under(plan, arguments.src)
    # A program that reads the JSON might take the rest for all.
    if findings and (arguments.json or not (scenarios or held_back)):
        raise InputError(*findings)
    if arguments.json:
        blocks = {
            kind: [{"source": source, "line": line, "reason": why} for (source, line), why in found]
            for kind, found in _coverage(scenarios).items()
        }
        coverage = {**blocks, "run": len(blocks["run"])}
        print(
            json.dumps({"format": 1, "scenarios": [*map(_json, scenarios)], "coverage": coverage})
        )
    else:
        listing = list(_listing(scenarios, arguments.steps)) or [_nothing(arguments.no_conf)]
        print("\n".join([*listing, *passed_over, *_summary(scenarios)]))
    for scenario in held_back:
        print(f"{scenario.id}: held back by a fault on its page")
    if findings:
        raise InputError(*findings)
    return CLEAN


def _json(scenario: Scenario) -> dict[str, Any]:
    steps = [
        _named(step, _STEP_KEYS)
        | {
            "needs": _needs(step.needs),
            "metrics": step.metrics and _named(step.metrics, _METRICS_KEYS),
        }
        for step in scenario.steps
    ]
    return _named(scenario, _SCENARIO_KEYS) | {"needs": _needs(scenario.needs), "steps": steps}


def _needs(needs: Needs) -> dict[str, Any]:
    return _named(needs, _NEEDS_KEYS)


def _named(value: object, keys: str) -> dict[str, Any]:
    return {key: getattr(value, key) for key in keys.split()}


def _listing(scenarios: Sequence[Scenario], with_steps: bool) -> Iterator[str]:
    width = max((len(scenario.id) for scenario in scenarios), default=0)
    for scenario in scenarios:
        count = counted(len(scenario.steps), "step")
        yield f"{scenario.id:{width}}  {count:>9}  {', '.join(phrases(scenario.needs))}".rstrip()
        for step in scenario.steps if with_steps else ():
            first_line = step.code.partition("\n")[0]
            note = f"  (skipped: {step.skip})" if step.skip else ""
            yield f"    {display_path(step.source)}:{step.line}: {first_line}{note}"


def _nothing(no_conf: bool) -> str:
    if no_conf:
        return "No scenario was found. There is no shell or Python block."
    return "No scenario was found. Blocks run only on pages that `execdocs_pages` matches."


def _summary(scenarios: Sequence[Scenario]) -> Iterator[str]:
    coverage = _coverage(scenarios)
    for title, kind in (("Live only", "live_only"), ("Skipped", "skipped")):
        if coverage[kind]:
            yield f"\n{title}:"
        for (source, line), reason in coverage[kind]:
            yield f"  {display_path(source)}:{line}: {reason}"
    run, live_only, skipped = map(len, coverage.values())
    totals = f"{counted(len(scenarios), 'scenario')}, {counted(run + live_only + skipped, 'block')}"
    yield f"\n{totals}: {run} run, {live_only} live only, {skipped} skipped"


def _coverage(scenarios: Sequence[Scenario]) -> dict[str, list[tuple[tuple[str, int], str]]]:
    """Each block with its reason, under the best that any scenario does for it."""
    kinds: dict[str, dict[tuple[str, int], str]] = {"run": {}, "live_only": {}, "skipped": {}}
    for scenario in scenarios:
        barrier: Step | None = None
        for step in scenario.steps:
            block = (step.source, step.line)
            if step.skip:
                kinds["skipped"][block] = step.skip
            elif step.needs.live:
                kinds["live_only"][block] = "requires `live`"
                barrier = barrier or (None if step.optional else step)
            elif barrier:
                kinds["live_only"].setdefault(
                    block, f"follows the live step on line {barrier.line}"
                )
            else:
                kinds["run"][block] = ""
    seen: set[tuple[str, int]] = set()
    coverage = {}
    for kind, blocks in kinds.items():
        coverage[kind] = sorted(item for item in blocks.items() if item[0] not in seen)
        seen.update(blocks)
    return coverage
