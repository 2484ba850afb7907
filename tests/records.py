"""Made-up scenarios and records. No figure here was measured."""

from dataclasses import replace

from sphinxext.execdocs.plan import Needs, Scenario, Step
from sphinxext.execdocs.results.record import HostRecord, Record

NODE = HostRecord("node", 8, "MI300X", "gfx942", "SPX")
SIMULATED = replace(NODE, simulated=True)


def scenario(page="guide", code="true", requires=""):
    return Scenario(page, (Step(f"/{page}.rst", 3, "shell", code, needs=Needs.parse(requires)),))


def record(of, outcome="passed", day=1, **fields):
    """A live run of a scenario on a day in January 2026."""
    started = f"2026-01-{day:02}T12:00:00.000000+00:00"
    return replace(Record(of.id, of.fingerprint, "live", outcome, started, 60.0, NODE), **fields)
