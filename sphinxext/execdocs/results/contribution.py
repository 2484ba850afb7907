"""A copy of a record that a reader can send to a site's maintainers.

It is built from what is known to be harmless, and never by blanking what looks private.
"""

import re
from pathlib import PurePosixPath

from ..plan import Metrics, Scenario
from ..plan.figures import FigureName
from .migration import up_to_date
from .record import HostRecord, Record, StepRecord
from .reports import figures_of, name_of, record_prefix, reporting_steps

_WORD = re.compile(r"[\w.-]+")
_MEASURE = re.compile(r"[\w .,-]+(\([A-Za-z%]+(/[a-z]+)?\))?")  # with a unit such as (tok/s)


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
    """A report may name a figure after a host or a path, so only plain names are kept."""
    page_words = set(_WORD.findall("\n".join(step.code for step in scenario.steps)))
    host_name = run.host.name.partition(".")[0].casefold()

    def is_plain(figure: str, report: Metrics) -> bool:
        name = FigureName.parse(figure)
        # The page must spell the measure: a pattern such as `*.rate` matches anything.
        judged = [FigureName.parse(t) for t in (*report.higher, *report.lower) if "*" not in t]
        values = (word for value in name.labels.values() for word in value.split("/"))
        return (
            any(each.covers(name) for each in judged)
            and bool(_MEASURE.fullmatch(name.measure))
            and all(word in page_words or word.replace(".", "", 1).isdecimal() for word in values)
            and host_name not in _WORD.findall(figure.casefold())
            and all(map(_WORD.fullmatch, " ".join(name.labels).split()))
        )

    return {
        record_prefix(report) + figure: value
        for _, report in reporting_steps(scenario)
        for figure, value in figures_of(name_of(report), run).items()
        if is_plain(figure, report)
    }
