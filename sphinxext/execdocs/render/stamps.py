"""What the records say of a scenario, as a sentence."""

from pathlib import Path
from typing import NamedTuple

from docutils import nodes

from ..plan import Scenario
from ..results.record import Record
from ..results.standing import State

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


def stamp_for(scenario: Scenario, state: State, run: Record | None) -> Stamp:
    """The stamp for a scenario in this state, which this run decided."""
    if not run:
        return Stamp(state, f"{VERDICTS[state]}.")
    occasion = f"{machine(run)}, {run.moment.date()}"
    if run.contributed:
        occasion += ", in a run that a reader contributed"
    if state == "changed":
        return Stamp(state, f"{VERDICTS[state]} since the last run on {occasion}.")
    # A digest is cut to the twelve digits that Docker shows.
    images = "".join(f", image {id[:19] if id else tag}" for tag, id in run.images.items())
    lead, skipped = f"{VERDICTS[state]} on {occasion}{images}.", []
    for index, step in enumerate(run.steps):
        place, anchor = f"{Path(step.source).name} line {step.line}", ""
        # Name the section, unless the page has gained or lost a `:skip:` step since the run.
        if len(run.steps) == len(scenario.steps) and (block := scenario.steps[index]).headings[1:]:
            place, anchor = f"“{block.headings[-1]}”, {place}", block.anchor
        if step.outcome in ("failed", "timed-out") and state == "failed":
            reason = _brief(step.reason or run.reason or step.outcome)
            command = f", in “{_brief(step.command, _LONGEST_COMMAND)}”" if step.command else ""
            return Stamp(state, f"{lead} At {place}{command}: {reason}.", anchor)
        if step.outcome == "skipped":
            skipped.append(f"{place} ({_brief(step.reason)})" if step.reason else place)
    if state == "failed":
        return Stamp(state, f"{lead} Reason: {_brief(run.reason)}." if run.reason else lead)
    if run.attempt > 1:
        lead += " It passed on a retry."
    return Stamp(state, f"{lead} Skipped: {'; '.join(skipped)}." if skipped else lead)


def machine(run: Record) -> str:
    """A run's GPUs or else its CPU, in words, with any setting such as an image."""
    host = run.host
    hardware = host.hardware or f"{host.cpu or host.product or 'a host'}, using no GPU"
    return f"{hardware}, {host.setting}" if host.setting else hardware


def _brief(text: str, length: int = _LONGEST_REASON) -> str:
    line = " ".join(text.replace("\\\n", " ").split()).rstrip(".")
    return line if len(line) <= length else line[:length].rstrip() + "…"
