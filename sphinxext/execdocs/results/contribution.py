"""A copy of a record that a reader can send to a site's maintainers.

It is built from what is known to be harmless, and never by blanking what looks private.
"""

import re
from pathlib import PurePosixPath

from ..plan import Metrics, Scenario
from ..plan.figures import FigureName
from .migration import recorded_figures
from .pairing import describes_workload
from .record import HostRecord, Record, StepRecord
from .tables import FILE_LABEL, ROW_LABEL
from .writers import flattened, reporting_steps, writers

_WORD = re.compile(r"[\w.-]+")
_MEASURE = re.compile(r"[\w .,-]+(\([A-Za-z%]+(/[a-z]+)?\))?")  # with a unit such as (tok/s)


def for_sending(run: Record, scenario: Scenario) -> Record:
    """A copy with the hardware, outcomes, times and judged figures. Other text is the page's."""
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
    return Record(
        scenario.id,
        scenario.fingerprint,
        run.mode,
        run.outcome,
        run.started,
        run.seconds,
        HostRecord("", host.gpus, host.product, host.arch, host.partition, cpu=host.cpu),
        steps=tuple(steps),
        metrics=_public_figures(run, scenario),
        reports=writers(scenario),
        images={image.tag: image.digest for image in scenario.images},
        attempt=run.attempt,
        contributed=True,
    )


def _public_figures(run: Record, scenario: Scenario) -> dict[str, float]:
    """The judged figures whose names are all known words. Others may name a host or a path."""
    code = "\n".join(step.code for step in scenario.steps)
    page_words, page_parts = set(_WORD.findall(code)), set(_parts(code))
    host_name = " ".join(_parts(run.host.name.partition(".")[0]))

    def is_known_label(key: str, value: str) -> bool:
        is_usual = key in (ROW_LABEL, FILE_LABEL) or describes_workload(key)
        return (is_usual or page_parts.issuperset(_parts(key))) and all(
            word in page_words or word.replace(".", "", 1).isdecimal() for word in value.split("/")
        )

    def is_plain(figure: str, report: Metrics) -> bool:
        name = FigureName.parse(figure)
        # The page must spell the measure: a pattern such as `*.rate` matches anything.
        judged = [FigureName.parse(t) for t in (*report.higher, *report.lower) if "*" not in t]
        return (
            any(each.covers(name) for each in judged)
            and bool(_MEASURE.fullmatch(name.measure))
            and all(is_known_label(key, value) for key, value in name.labels.items())
            and f" {host_name} " not in f" {' '.join(_parts(figure))} "
        )

    (reports,) = recorded_figures([run], scenario)
    public = {
        name: {k: value for k, value in reports.get(name, {}).items() if is_plain(k, metrics)}
        for name, _, metrics in reporting_steps(scenario)
    }
    return flattened(public)


def _parts(text: str) -> list[str]:
    """The text's runs of letters and digits: `--input-len` has the same as `Input_len`."""
    return re.findall(r"[^\W_]+", text.casefold())
