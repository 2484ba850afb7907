"""From JSON to a Record. Values are checked against the fields' types; unknown keys are ignored.

This accepts what `record.schema.json` does, many times faster than a validator of schemas.
"""

import json
import math
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from ..plan import Finding, InputError
from .record import FORMAT, HostRecord, Record, StepRecord

# What the format lets a file leave out, though a field has no default.
_OPTIONAL = {HostRecord: {"name": ""}, StepRecord: {"source": "", "line": 0}}


def parse_record(text: str, source: str) -> Record:
    """Raises InputError, with a rule that says what kind of file it is instead."""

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
    if isinstance(data.get("host"), str):  # the format's short form
        data["host"] = {"name": data["host"]}
    try:
        _demand_keys(data, {"steps", "metrics"})
        record: Record = _reader(Record)(data)
        record.moment  # noqa: B018 (raises unless `started` is a time)
    except (ValueError, OverflowError) as error:
        raise refuse("bad-record", str(error)[:200]) from None
    return record


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """A function that makes the type of a JSON value, or raises ValueError."""
    origin, arguments = get_origin(kind), get_args(kind)
    if is_dataclass(kind):
        return _object_reader(kind)
    if origin is Literal:
        return lambda value: value if value in arguments else _refuse(value, " or ".join(arguments))
    if origin is UnionType:
        (read,) = (_reader(each) for each in arguments if each is not NoneType)
        return lambda value: None if value is None else read(value)
    if origin is tuple:
        return lambda value: tuple(map(_reader(arguments[0]), _typed(value, list, "a list")))
    if origin is dict:
        read = _reader(arguments[1])
        return lambda value: {
            _text(k): read(v) for k, v in _typed(value, dict, "an object").items()
        }
    return {str: _text, float: _number, int: _integer, bool: _boolean}[kind]


def _object_reader(kind: Any) -> Callable[[Any], Any]:
    readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
    required = {f.name for f in fields(kind) if f.default is f.default_factory is MISSING}

    def read(value: Any) -> Any:
        given = _OPTIONAL.get(kind, {}) | _typed(value, dict, "an object")
        _demand_keys(given, required)
        known = {}
        for name in readers.keys() & given.keys():
            try:
                known[name] = readers[name](given[name])
            except ValueError as error:
                raise ValueError(f"`{name}`: {error}") from None
        return kind(**known)

    return read


def _demand_keys(given: dict[str, Any], required: set[str]) -> None:
    if absent := required - given.keys():
        raise ValueError(f"it has no `{min(absent)}`")


def _text(value: Any) -> str:
    """JSON can spell half a character, which no page or terminal can be given."""
    text: str = _typed(value, str, "text")
    return text.encode(errors="replace").decode()


def _number(value: Any) -> float:
    """Python reads NaN and Infinity, which JSON does not have."""
    is_number = type(value) in (int, float) and math.isfinite(value)
    return float(value if is_number else _refuse(value, "a number"))


def _integer(value: Any) -> int:
    return int(value if _number(value).is_integer() else _refuse(value, "a whole number"))


def _boolean(value: Any) -> Any:
    return _typed(value, bool, "true or false")


def _typed(value: Any, kind: type, described: str) -> Any:
    return value if type(value) is kind else _refuse(value, described)


def _refuse(value: Any, expected: str) -> Any:
    raise ValueError(f"{value!r:.60} is not {expected}")
