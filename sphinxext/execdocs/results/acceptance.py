"""A maintainer's decision that a failed run's figures are the ones to expect from now on."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from ..plan import Scenario
from .baselines import baselines, comparable
from .migration import up_to_date
from .record import Record
from .reports import figures_of, name_of, record_prefix, reporting_steps
from .standing import History
from .verdicts import HISTORY, Verdict, verdicts_on, why_it_fails


class NothingToAcceptError(Exception):
    """The last run did not fail, or not in a way that a new baseline would mend."""


class Acceptance(NamedTuple):
    """The record to add, and the failed comparisons that it sets aside."""

    record: Record
    verdicts: list[Verdict]


def accept(scenario: Scenario, records: Sequence[Record], reason: str) -> Acceptance:
    """For the scenario's last live run. Only the reports that failed it get a new baseline."""
    runs = History(record for record in records if record.mode == "live").runs(scenario)
    if not runs or runs[-1].outcome != "failed":
        raise NothingToAcceptError("its last live run passed" if runs else "it has no live run")
    run = up_to_date(runs, scenario)[-1]
    earlier = comparable(records, scenario, run.host)
    accepted: dict[str, float] = {}
    set_aside: list[Verdict] = []
    for _, metrics in reporting_steps(scenario):
        if not (figures := figures_of(name_of(metrics), run)):
            continue
        verdicts = verdicts_on(figures, metrics, baselines(figures, metrics, earlier))
        for verdict in (verdict for verdict in verdicts if verdict.failed):
            if verdict.against != HISTORY or verdict.outcome == "no result":
                why = why_it_fails(verdict, metrics, figures)
                raise NothingToAcceptError(f"a new baseline would not mend this: {why}")
            set_aside.append(verdict)
            accepted |= {record_prefix(metrics) + name: value for name, value in figures.items()}
    if not set_aside:
        raise NothingToAcceptError(
            f"no figure is worse than its baseline; it failed with: {run.reason}"
        )
    # A file is named after its start. Be later than the run, even if its clock was ahead.
    now = max(datetime.now(timezone.utc), run.moment + timedelta(microseconds=1))
    # Marked as skipped, so that it earns no stamp.
    record = replace(
        run,
        outcome="skipped",
        started=now.isoformat(timespec="microseconds"),
        seconds=0.0,
        steps=(),
        metrics=accepted,
        reason=f"accepted the figures of the run at {run.started}",
        attempt=1,
        accepted=reason,
    )
    return Acceptance(record, set_aside)
