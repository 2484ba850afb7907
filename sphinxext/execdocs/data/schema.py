"""Check a data file against a project's own JSON Schema."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import shorten
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from ..plan import Finding
from .reader import read_data
from .values import Record


def violations(data: Any, source: str, schema_path: Path) -> list[Finding]:
    schema, faults = read_data(schema_path)
    known = isinstance(schema, Record) and isinstance(schema.get("$schema"), str)
    kind = validator_for(schema, Draft202012Validator) if known else Draft202012Validator
    try:
        kind.check_schema(schema)
        # An empty registry: by default a `$ref` to a URL would be fetched.
        errors = list(kind(schema, registry=Registry()).iter_errors(data))
    except SchemaError as error:
        return [_finding(schema, str(schema_path), "bad-schema", error)]
    except (Unresolvable, RecursionError) as error:
        message = f"a `$ref` must lead to a definition in the same file: {error}"
        return [Finding(str(schema_path), 0, "bad-schema", shorten(message, 200))]
    return [*faults, *(_finding(data, source, "schema", error) for error in errors)]


def _finding(data: Any, source: str, rule: str, error: ValidationError | SchemaError) -> Finding:
    message = error.message
    if isinstance(error.instance, dict | list):
        message = message.replace(repr(error.instance), "this")
    return Finding(source, _line(data, error.absolute_path), rule, f"{error.json_path}: {message}")


def _line(value: Any, path: Iterable[Any]) -> int:
    line = getattr(value, "line", 1)
    for key in path:
        line = (
            value.line_of(key) if isinstance(value, Record) else getattr(value[key], "line", line)
        )
        value = value[key]
    return line
