"""Which figure of an earlier run is which of this one.

Names alone do not tell: a label may be a date, a host's name or a duration, which differs in
every run, and so may the name of a report. But a row with another workload is another row.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from ..plan.figures import FigureName, folded
from .tables import FILE_LABEL

# Rows that differ in one of these labels never match.
_WORKLOAD = re.compile(
    r"(max )?((in|out|input|output|prompt|seq|sequence|context) ?)?len(gth)?|isl|osl"
    r"|(batch|tp|pp|dp|ep|(tensor|pipeline|data) parallel)( ?size)?|bs|(max )?concurrency"
    r"|(num |n )?(users|prompts|gpus)|model( id| name)?|dtype|precision|quantization"
)


def describes_workload(label: str) -> bool:
    """Whether it is a usual name for a part of a benchmark's load, such as `input_len`."""
    return bool(_WORKLOAD.fullmatch(folded(label)))


def pair(earlier: Iterable[str], present: Iterable[str]) -> dict[str, str]:
    """The present name for each earlier one that has a single counterpart."""
    old, new = (
        {figure: FigureName.parse(figure) for figure in side} for side in (earlier, present)
    )
    pairs = {figure: figure for figure in old if figure in new}
    if len(pairs) == len(old):
        return pairs
    old = _with_present_files(old, new)
    before, now = _values(old.values()), _values(new.values())
    workload = [key for key in before if key in now and describes_workload(key)]
    recurring = [key for key in before if before[key].keys() & now[key].keys()]
    kept = [key for key in recurring if before[key].keys() <= now[key].keys()]
    unchanged = [key for key in kept if before[key].keys() == now[key].keys()]
    # Match by fewer labels in each round: those with a value in both runs, then those that lost no
    # value, then those with the same values. A match counts only if it is unique on both sides.
    for keys in (recurring, kept, unchanged):
        rows: dict[object, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for index, side in enumerate((old, new)):
            for figure, name in side.items():
                rows[(name.measure, *map(name.labels.get, workload + keys))][index].append(figure)
        taken = set(pairs.values())
        for then, here in rows.values():
            if len(then) == len(here) == 1 and here[0] not in taken:
                pairs.setdefault(then[0], here[0])
    return pairs


def _with_present_files(
    old: dict[str, FigureName], new: Mapping[str, FigureName]
) -> dict[str, FigureName]:
    """If every report has a new name, as with dated files, match them in the order of writing.

    A lone report has no label. If the step now writes several, it stands for the newest.
    """
    before, now = (list(_values(side.values())[FILE_LABEL]) for side in (old, new))
    renamed: dict[str | None, str]
    if now and not before:
        renamed = {None: now[-1]}
    elif now and len(before) == len(now) and not set(before) & set(now):
        renamed = dict(zip(before, now, strict=True))
    else:
        return old
    return {
        figure: FigureName(measure, {**labels, FILE_LABEL: renamed.get(labels.get(FILE_LABEL), "")})
        for figure, (measure, labels) in old.items()
    }


def _values(names: Iterable[FigureName]) -> defaultdict[str, dict[str, None]]:
    """Each label's values, in order."""
    values: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for name in names:
        for key, value in name.labels.items():
            values[key][value] = None
    return values
