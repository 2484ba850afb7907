"""From JSON to a Record. Unknown keys are ignored, so format 1 can gain fields."""

import json
import sys
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

from ..plan import Finding, InputError
from .record import FORMAT, HostRecord, Record

_REQUIRED = ("format", "steps", "metrics")  # in the format, though Record has defaults for them
# The format leaves what a host and a step hold to the program that wrote the record.
_BLANKS = {"name": "", "source": "", "line": 0}


def parse_record(text: str, source: str) -> Record:
    def refuse(rule: str, message: str, line: int = 0) -> InputError:
        return InputError(Finding(source, line, rule, f"{message}; passed over"))

    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise refuse("torn-record", "not whole JSON", getattr(error, "lineno", 0)) from None
    if not isinstance(data, dict) or type(data.get("format")) is not int or data["format"] < 1:
        raise refuse("not-a-record", "it has no `format` number")
    if data["format"] > FORMAT:
        raise refuse("newer-record", f"format {data['format']} needs a newer execdocs")
    try:
        if absent := [name for name in _REQUIRED if name not in data]:
            raise ValueError(f"`{absent[0]}` is missing")
        record: Record = _convert(data, Record, "record")
        record.moment  # noqa: B018 (raises unless `started` is a time)
    except (ValueError, OverflowError) as error:
        raise refuse("bad-record", str(error)) from None
    return record


def _convert(value: Any, kind: Any, name: str) -> Any:
    """Check a JSON value against a type from the record's own annotations."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is HostRecord and isinstance(value, str):
        return HostRecord(_whole(value))
    if is_dataclass(kind) and isinstance(value, dict):
        return _instance(_BLANKS | value, kind)
    if origin is UnionType:
        return (
            None if value is None and NoneType in arguments else _convert(value, arguments[0], name)
        )
    if origin is tuple and isinstance(value, list):
        return tuple(_convert(item, arguments[0], name) for item in value)
    if origin is dict and isinstance(value, dict):
        return {_whole(key): _convert(item, arguments[1], key) for key, item in value.items()}
    if kind is str and isinstance(value, str):
        return _whole(value)
    if kind is float and type(value) in (int, float) and abs(value) <= sys.float_info.max:
        return float(value)
    if type(value) is kind is not float or (origin is Literal and value in arguments):
        return value
    raise ValueError(f"`{name}` cannot be {json.dumps(value)[:40]}")


def _instance(values: dict[str, Any], kind: Any) -> Any:
    known = {}
    for field in fields(kind):
        if field.name in values:
            known[field.name] = _convert(values[field.name], field.type, field.name)
        elif field.default is MISSING and field.default_factory is MISSING:
            raise ValueError(f"`{field.name}` is missing")
    return kind(**known)


def _whole(text: str) -> str:
    """JSON can spell half a character, which no page or terminal can be given."""
    return text.encode(errors="replace").decode()
