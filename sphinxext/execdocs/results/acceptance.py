"""A maintainer's decision that a failed run's figures are the ones to expect from now on."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta, timezone

from ..plan import Scenario
from .baselines import baselines, earlier_passes
from .migration import recorded_figures
from .record import Record
from .standing import History
from .verdicts import HISTORY, Verdict, verdicts_on, why_it_fails
from .writers import flattened, reporting_steps, writers


def accept(
    scenario: Scenario, records: Sequence[Record], reason: str
) -> tuple[Record, list[Verdict]]:
    """The record to add for the last live run, and the failed verdicts that it sets aside.

    Only the reports that failed get a new baseline. Raises ValueError if that would not mend it.
    """
    runs = History(record for record in records if record.mode == "live").runs(scenario)
    if not runs or runs[-1].outcome != "failed":
        raise ValueError("its last live run passed" if runs else "it has no live run")
    run, passes = runs[-1], earlier_passes(records, scenario, runs[-1].host)
    *_, reports = recorded_figures(runs, scenario)
    accepted, set_aside = {}, []
    for name, _, metrics in (each for each in reporting_steps(scenario) if each.name in reports):
        figures = reports[name]
        verdicts = verdicts_on(figures, metrics, baselines(figures, metrics, passes[name]))
        for verdict in (verdict for verdict in verdicts if verdict.failed):
            if verdict.against != HISTORY or verdict.outcome == "no result":
                why = why_it_fails(verdict, metrics, figures)
                raise ValueError(f"a new baseline would not mend this: {why}")
            set_aside.append(verdict)
            accepted[name] = figures
    if not set_aside:
        raise ValueError(f"no figure is worse than its baseline; it failed with: {run.reason}")
    # A file is named after its start. Be later than the run, even if its clock was ahead.
    now = max(datetime.now(timezone.utc), run.moment + timedelta(microseconds=1))
    record = replace(
        run,
        outcome="skipped",  # so that it earns no stamp
        started=now.isoformat(timespec="microseconds"),
        seconds=0.0,
        steps=(),
        metrics=flattened(accepted),
        reports=writers(scenario),
        reason=f"accepted the figures of the run at {run.started}",
        attempt=1,
        accepted=reason,
    )
    return record, set_aside
