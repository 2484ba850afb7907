"""The numbers in a benchmark report, by name. NaN stands for a figure that was left blank."""

import io
import json
import math
import os
import re
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Tuple

from ..plan.figures import FigureName
from .tables import (
    FILE_LABEL,
    ROW_LABEL,
    Report,
    ReportError,
    ReportRules,
    Row,
    read_csv,
    read_table,
)

MAX_REPORT_BYTES = 16 * 1024**2
_SPACE = re.compile(r"\s*")


def read_reports(
    files: Sequence[Tuple[str, bytes]],
    judged: Sequence[str] = (),
    rows: Optional[int] = None,
    mask: Callable[[str], str] = str,
) -> Report:
    """Read JSON, JSON Lines or CSV files as one report, given the page's names and `:rows:`."""
    names, numbered = [FigureName.parse(each) for each in judged], (rows or 1) > 1
    read = {name: _read(data, ReportRules(name, names, mask, numbered)) for name, data in files}
    if len(read) == 1:
        return next(iter(read.values()))
    paths = {name: "/" + name.lstrip("/") for name in read}
    folder = os.path.commonpath(list(paths.values()))
    figures: Dict[str, float] = {}
    for name, report in read.items():
        figures.update(report.labelled(FILE_LABEL, mask(os.path.relpath(paths[name], folder))))
    return Report(figures, sum(report.rows for report in read.values()))


def _read(data: bytes, rules: ReportRules) -> Report:
    name = rules.source
    if len(data) > MAX_REPORT_BYTES:
        raise ReportError(name, 0, "the file is larger than the limit of 16 MiB")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeError:
        raise ReportError(name, 0, "save the file as UTF-8") from None
    is_json = name.lower().endswith((".json", ".jsonl")) or re.match(r'\s*(\{|\[\s*[{"])', text)
    report = _read_json(text, rules) if is_json else read_csv(text, rules)
    if all(map(math.isnan, report.figures.values())):
        raise ReportError(name, 0, "the report holds no figures")
    return report


def _read_json(text: str, rules: ReportRules) -> Report:
    """Read JSON. A document has as many rows as its longest list of objects, or else one."""
    reports: List[Report] = []
    try:
        for document in _documents(text):
            parts = list(_flatten(document, "", rules))
            figures = dict(figure for part in parts for figure in part.figures.items())
            reports.append(Report(figures, max((part.rows for part in parts), default=0)))
    except json.JSONDecodeError as error:
        raise ReportError(rules.source, error.lineno, f"not valid JSON: {error.msg}") from None
    except RecursionError:
        raise ReportError(rules.source, 0, "nested too deeply") from None
    if len(reports) > 1 and rules.numbered:
        each = (report.labelled(ROW_LABEL, str(n)) for n, report in enumerate(reports, 1))
        figures = dict(figure for labelled in each for figure in labelled.items())
        return Report(figures, sum(report.rows for report in reports))
    return reports[-1] if reports else Report({}, 0)


def _documents(text: str) -> Iterator[Any]:
    """Each JSON document in the text. A tool that appends each run to its report leaves several."""
    decoder, position, end = json.JSONDecoder(parse_int=float), 0, len(text.rstrip())
    while position < end:
        space = _SPACE.match(text, position)
        document, position = decoder.raw_decode(text, space.end() if space else position)
        yield document


def _flatten(value: Any, path: str, rules: ReportRules) -> Iterator[Report]:
    """The figures at and below a key. Lists of plain numbers are samples, and are left out."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(item, f"{path}.{key}" if path else key, rules)
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        rows = [Row(0, dict(_cells(item, "")) if isinstance(item, dict) else {}) for item in value]
        yield read_table(rows, rules, prefix=path and f"{path}.")
    elif isinstance(value, float) and path:
        yield Report({rules.mask(path): value if math.isfinite(value) else math.nan}, 1)
    elif (value is None or isinstance(value, str)) and any(n.measures(path) for n in rules.judged):
        yield read_table([Row(0, {path: value or ""})], rules)


def _cells(item: Dict[str, Any], prefix: str) -> Iterator[Tuple[str, str]]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        elif not isinstance(value, list):
            yield prefix + key, "" if value is None else str(value)
