"""What the records say of a scenario, as a sentence."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from docutils import nodes
from sphinx.environment import BuildEnvironment

from ..plan import Scenario, Step
from ..results.record import Record, StepRecord
from ..results.standing import State
from .history import standing

# Each state in a few words, worst first.
VERDICTS: dict[State, str] = {
    "failed": "Failed",
    "changed": "Commands changed",
    "not-run": "Not yet run on hardware",
    "partial": "Partly verified",
    "verified": "Verified",
}
_LONGEST_REASON, _LONGEST_COMMAND = 300, 50  # characters; a run's log has the rest


class Stamp(NamedTuple):
    """A scenario's state, in words for its reader."""

    state: State
    text: str
    anchor: str = ""  # of the section in which it failed

    def as_node(self) -> nodes.Element:
        return nodes.inline("", self.text, classes=["execdocs-stamp", f"execdocs-{self.state}"])


def stamp(env: BuildEnvironment, scenario: Scenario) -> Stamp:
    """The stamp that the scenario has earned with the commands that it has now."""
    state, run = standing(env, scenario)
    if not run:
        return Stamp(state, f"{VERDICTS[state]}.")
    occasion = f"{machine(run)}, {run.moment.date()}"
    if run.contributed:
        occasion += ", in a run that a reader contributed"
    if state == "changed":
        return Stamp(state, f"{VERDICTS[state]} since the last run on {occasion}.")
    lead = f"{VERDICTS[state]} on {occasion}{_images(run)}."
    on_page: Sequence[Step | None] = scenario.steps
    if len(on_page) != len(run.steps):  # The page has gained or lost a `:skip:` step since.
        on_page = [None] * len(run.steps)
    steps = list(zip(run.steps, on_page, strict=True))
    if state != "failed":
        return Stamp(state, lead + _caveats(run, steps))
    for step, block in steps:
        if step.outcome in ("failed", "timed-out"):
            reason = _brief(step.reason or run.reason or step.outcome)
            command = f", in “{_brief(step.command, _LONGEST_COMMAND)}”" if step.command else ""
            text = f"{lead} At {_step(step, block)}{command}: {reason}."
            return Stamp(state, text, block.anchor if block and block.headings[1:] else "")
    return Stamp(state, f"{lead} Reason: {_brief(run.reason)}." if run.reason else lead)


def machine(run: Record) -> str:
    """Its GPUs or else its CPU, and any setting such as an image."""
    host = run.host
    hardware = host.hardware or f"{host.cpu or host.product or 'a host'}, using no GPU"
    return f"{hardware}, {host.setting}" if host.setting else hardware


def _images(run: Record) -> str:
    """A digest is cut to the twelve digits that Docker shows."""
    return "".join(f", image {d[:19] if d else tag}" for tag, d in run.images.items())


def _caveats(run: Record, steps: list[tuple[StepRecord, Step | None]]) -> str:
    skipped = [
        _step(step, block) + (f" ({_brief(step.reason)})" if step.reason else "")
        for step, block in steps
        if step.outcome == "skipped"
    ]
    flaky = " It passed on a retry." if run.attempt > 1 else ""
    return flaky + (f" Skipped: {'; '.join(skipped)}." if skipped else "")


def _step(step: StepRecord, block: Step | None) -> str:
    """Its place, and its heading unless that is the page's title."""
    place = f"{Path(step.source).name} line {step.line}"
    return f"“{block.headings[-1]}”, {place}" if block and block.headings[1:] else place


def _brief(text: str, length: int = _LONGEST_REASON) -> str:
    line = " ".join(text.replace("\\\n", " ").split()).rstrip(".")
    return line if len(line) <= length else line[:length].rstrip() + "…"
