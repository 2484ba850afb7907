"""Show a project's scenarios, and how many of its blocks are run.

A block that many scenarios share counts once. It is live only if no rehearsal reaches it,
because it or a step before it requires `live`.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..extract import load_plan, scenarios_under
from ..extract.wording import phrases
from ..plan import Scenario, Step, display_path
from . import CLEAN


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("src", metavar="SRC", type=Path, help="a Sphinx project, folder or page")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--steps", action="store_true", help="show each scenario's steps too")
    form.add_argument("--json", action="store_true", help="print the plan as JSON")


def run(arguments: argparse.Namespace) -> int:
    scenarios = scenarios_under(load_plan(arguments.src), arguments.src)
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
        print("\n".join([*_listing(scenarios, arguments.steps), *_summary(scenarios)]))
    return CLEAN


def _json(scenario: Scenario) -> dict[str, Any]:
    steps = [
        vars(step) | {"needs": vars(step.needs), "metrics": step.metrics and vars(step.metrics)}
        for step in scenario.steps
    ]
    names = ("id", "page", "name", "variant", "tabs", "fingerprint")
    fields = {name: getattr(scenario, name) for name in names}
    return fields | {"needs": vars(scenario.needs), "steps": steps}


def _listing(scenarios: Sequence[Scenario], with_steps: bool) -> Iterator[str]:
    width = max((len(scenario.id) for scenario in scenarios), default=0)
    for scenario in scenarios:
        count = _count(len(scenario.steps), "step")
        yield f"{scenario.id:{width}}  {count:>9}  {', '.join(phrases(scenario.needs))}".rstrip()
        for step in scenario.steps if with_steps else ():
            first_line = step.code.partition("\n")[0]
            note = f"  (skipped: {step.skip})" if step.skip else ""
            yield f"    {display_path(step.source)}:{step.line}: {first_line}{note}"
    if not scenarios:
        yield "No scenario was found. Blocks run only on pages that `execdocs_pages` matches."


def _summary(scenarios: Sequence[Scenario]) -> Iterator[str]:
    coverage = _coverage(scenarios)
    for title, kind in (("Live only", "live_only"), ("Skipped", "skipped")):
        if coverage[kind]:
            yield f"\n{title}:"
        for (source, line), reason in coverage[kind]:
            yield f"  {display_path(source)}:{line}: {reason}"
    run, live_only, skipped = map(len, coverage.values())
    totals = f"{_count(len(scenarios), 'scenario')}, {_count(run + live_only + skipped, 'block')}"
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
    counted: set[tuple[str, int]] = set()
    coverage = {}
    for kind, blocks in kinds.items():
        coverage[kind] = sorted(item for item in blocks.items() if item[0] not in counted)
        counted.update(blocks)
    return coverage


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
