"""Check a data file against a project's own JSON Schema."""

import re
from collections.abc import Iterable
from pathlib import Path
from textwrap import shorten
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from ..plan import Finding
from ..plan.findings import did_you_mean
from .reader import read_data
from .values import Fields


def violations(data: Any, source: str, schema_path: Path) -> list[Finding]:
    """Where `data`, read from `source`, breaks the schema, or else what is wrong with that."""
    schema, findings = read_data(schema_path)
    known = isinstance(schema, Fields) and isinstance(schema.get("$schema"), str)
    try:
        kind = validator_for(schema, Draft202012Validator) if known else Draft202012Validator
        kind.check_schema(schema)
        # An empty registry: by default a `$ref` to a URL would be fetched.
        errors = list(kind(schema, registry=Registry()).iter_errors(data))
    except SchemaError as error:
        return [_finding(schema, str(schema_path), "bad-schema", error)]
    except (Unresolvable, RecursionError) as error:
        message = f"a `$ref` must lead to a definition in the same file: {error}"
        return [Finding(str(schema_path), 0, "bad-schema", shorten(message, 200))]
    except Exception as error:  # jsonschema follows a `$ref` to what is no schema, and then breaks
        message = f"cannot apply it to {Path(source).name}; check `$ref` and `$schema`: {error}"
        return [Finding(str(schema_path), 0, "bad-schema", shorten(message, 200))]
    return [*findings, *(finding for error in errors for finding in _explain(data, source, error))]


def _explain(data: Any, source: str, error: ValidationError) -> list[Finding]:
    """An unknown key is blamed at its own line, with the key that was probably meant."""
    schema: Any = error.schema
    record = error.instance
    if error.validator != "additionalProperties" or not isinstance(record, Fields):
        return [_finding(data, source, "schema", error)]
    known, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
    findings = []
    for key in record:
        if key not in known and not any(re.search(pattern, key) for pattern in patterns):
            hint = did_you_mean(key, known) or (
                f"; the keys are {', '.join(known)}" if known else ""
            )
            message = f"{error.json_path}: `{key}` is not a key here{hint}"
            findings.append(Finding(source, record.line_of(key), "schema", message))
    return findings


def _finding(data: Any, source: str, rule: str, error: ValidationError | SchemaError) -> Finding:
    message = error.message
    if isinstance(error.instance, dict | list):
        message = message.replace(repr(error.instance), "this")
    return Finding(source, _line(data, error.absolute_path), rule, f"{error.json_path}: {message}")


def _line(value: Any, path: Iterable[Any]) -> int:
    line = getattr(value, "line", 1)
    for key in path:
        line = (
            value.line_of(key) if isinstance(value, Fields) else getattr(value[key], "line", line)
        )
        value = value[key]
    return line
