"""From a file's text to a Record, by the rules in `record.schema.json`.

The schema is applied here because jsonschema takes four times as long to load a folder.
"""

import json
import math
from pathlib import Path
from typing import Any

from ..plan import Finding, InputError
from .record import FORMAT, HostRecord, Record, StepRecord

_SCHEMA = json.loads(Path(__file__).with_name("record.schema.json").read_bytes())


def parse_record(text: str, source: str) -> Record:
    """Read a record. Raises InputError, whose rule says what kind of file it is instead."""

    def refuse(rule: str, message: str, line: int = 0) -> InputError:
        return InputError(Finding(source, line, rule, f"{message}; passed over"))

    try:
        data = json.loads(text, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise refuse("torn-record", "not whole JSON", getattr(error, "lineno", 0)) from None
    if not isinstance(data, dict) or type(data.get("format")) is not float or data["format"] < 1:
        raise refuse("not-a-record", "it has no `format` number")
    if data["format"] > FORMAT:
        raise refuse("newer-record", f"format {data['format']:g} needs a newer execdocs")
    try:
        fields = _checked(data, _SCHEMA, "it")
        host = fields["host"]
        fields["host"] = HostRecord(host) if isinstance(host, str) else HostRecord(**host)
        fields["steps"] = tuple(StepRecord(**step) for step in fields["steps"])
        record = Record(**fields)
        record.moment  # noqa: B018 (raises unless `started` is a time)
    except (ValueError, OverflowError) as error:
        raise refuse("bad-record", str(error)[:200]) from None
    return record


def _checked(value: Any, schema: dict[str, Any], name: str) -> Any:
    """The value, less the keys that the schema does not know. Raises ValueError if it is wrong."""
    kind, allowed = type(value), schema.get("type", ())
    if kind is str and ("string" in allowed or value in schema.get("enum", ())):
        return _whole_characters(value)
    if kind is float and "number" in allowed and math.isfinite(value):
        return value
    if kind is float and "integer" in allowed and value.is_integer():
        return int(value)
    if (value is None and "null" in allowed) or (kind is bool and "boolean" in allowed):
        return value
    if kind is list and "array" in allowed:
        return [_checked(item, schema["items"], name) for item in value]
    if kind is dict and "object" in allowed:
        for key in schema.get("required", ()):
            if key not in value:
                raise ValueError(f"{name} has no `{key}`")
        if each := schema.get("additionalProperties"):
            return {_whole_characters(key): _checked(value[key], each, key) for key in value}
        known = schema["properties"]
        return {key: _checked(value[key], known[key], key) for key in value if key in known}
    raise ValueError(f"`{name}` cannot be {value!r:.60}")


def _whole_characters(text: str) -> str:
    """The text with `?` for each half character, which JSON can spell and no page can show."""
    return text.encode(errors="replace").decode()
