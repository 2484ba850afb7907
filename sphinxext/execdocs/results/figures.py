"""The numbers in a benchmark report, by name. NaN stands for a figure that was left blank."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..plan import Finding, InputError
from ..plan.text import decode
from .names import Name
from .tables import Row, csv_figures, table_figures

_SPACE = re.compile(r"\s*")


def read_figures(data: bytes, name: str, judged: Sequence[str] = ()) -> dict[str, float]:
    """Read JSON, JSON Lines or CSV. A column that `judged` names holds figures, never labels."""
    text = decode(data, name)
    measures = [Name.parse(each) for each in judged]
    if name.lower().endswith((".json", ".jsonl")) or re.match(r'\s*(\{|\[\s*[{"])', text):
        figures = _json_figures(text, name, measures)
    else:
        figures = csv_figures(text, name, measures)
    if all(map(math.isnan, figures.values())):
        raise InputError(Finding(name, 0, "bad-report", "the report holds no figures"))
    return figures


def _json_figures(text: str, source: str, judged: Sequence[Name]) -> dict[str, float]:
    figures: dict[str, float] = {}
    try:
        for document in _documents(text):
            figures.update(_flatten(document, "", source, judged))
    except json.JSONDecodeError as error:
        message = f"not valid JSON: {error.msg}"
        raise InputError(Finding(source, error.lineno, "bad-report", message)) from None
    except RecursionError:
        raise InputError(Finding(source, 0, "bad-report", "nested too deeply")) from None
    return figures


def _documents(text: str) -> Iterator[Any]:
    """A tool that appends each run to its report leaves several."""
    decoder, position = json.JSONDecoder(parse_int=float), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        document, position = decoder.raw_decode(text, space.end())
        yield document


def _flatten(
    value: Any, path: str, source: str, judged: Sequence[Name]
) -> Iterator[tuple[str, float]]:
    """Lists of plain numbers are samples, not figures, and are left out."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(item, f"{path}.{key}" if path else key, source, judged)
    elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        rows = [Row(0, dict(_cells(item, ""))) for item in value]
        yield from table_figures(rows, source, judged, prefix=path and f"{path}.").items()
    elif isinstance(value, float) and path:
        yield path, value if math.isfinite(value) else math.nan
    elif (value is None or isinstance(value, str)) and any(n.measures(path) for n in judged):
        yield from table_figures([Row(0, {path: value or ""})], source, judged).items()


def _cells(item: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        elif not isinstance(value, list):
            yield prefix + key, "" if value is None else str(value)
