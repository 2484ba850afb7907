"""A copy of a record that a reader can send to a site's maintainers.

It is built from what is known to be harmless, and never by blanking what looks private.
"""

import re
from glob import has_magic
from pathlib import PurePosixPath

from ..plan import Metrics, Scenario
from ..plan.figures import FigureName
from .migration import up_to_date
from .record import HostRecord, Record, StepRecord
from .reports import figures_of, name_of, record_prefix, reporting_steps


def for_sending(run: Record, scenario: Scenario) -> Record:
    """The hardware, outcomes, times and judged figures. Any other text in it is the page's own."""
    host = run.host
    page_says = {step.skip for step in scenario.steps}
    steps = (
        StepRecord(
            PurePosixPath(step.source).name,
            step.line,
            step.outcome,
            step.seconds,
            step.attempts,
            step.reason if step.reason in page_says else None,
        )
        for step in run.steps
    )
    (current,) = up_to_date([run], scenario)
    return Record(
        scenario.id,
        scenario.fingerprint,
        run.mode,
        run.outcome,
        run.started,
        run.seconds,
        HostRecord("", host.gpus, host.product, host.arch, host.partition, cpu=host.cpu),
        steps=tuple(steps),
        metrics=_public_figures(current, scenario),
        reports=current.reports,
        images={image.tag: image.digest for image in scenario.images},
        attempt=run.attempt,
        contributed=True,
    )


def _public_figures(run: Record, scenario: Scenario) -> dict[str, float]:
    """A report may name a figure after anything. Kept are those whose labels the page has."""
    words = set(re.findall(r"[\w.-]+", "\n".join(step.code for step in scenario.steps)))

    def is_public(name: FigureName, report: Metrics) -> bool:
        # A pattern such as `*.rate` may match a host's name, so the page must spell the measure.
        judged = (FigureName.parse(text) for text in (*report.higher, *report.lower))
        values = (word for value in name.labels.values() for word in value.split("/"))
        return (
            all(word in words or word.replace(".", "", 1).isdecimal() for word in values)
            and all(map(str.isidentifier, name.labels))
            and any(each.covers(name) and not has_magic(each.measure) for each in judged)
        )

    return {
        record_prefix(report) + figure: value
        for _, report in reporting_steps(scenario)
        for figure, value in figures_of(name_of(report), run).items()
        if is_public(FigureName.parse(figure), report)
    }
