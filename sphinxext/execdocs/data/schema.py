"""Check a data file against a project's own JSON Schema."""

import re
from pathlib import Path
from textwrap import shorten
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.validators import validator_for
from referencing import Registry

from ..plan import Finding
from ..plan.findings import did_you_mean
from .reader import read_data
from .values import Fields


def violations(data: Any, source: str, schema_path: Path) -> list[Finding]:
    """The places where the data breaks the schema, or else the schema's own findings."""
    schema, findings = read_data(schema_path)
    try:
        kind = validator_for(schema, Draft202012Validator)
        kind.check_schema(schema)
        # An empty registry: by default a `$ref` to a URL would be fetched.
        errors = list(kind(schema, registry=Registry()).iter_errors(data))
    except SchemaError as error:
        return [_finding(schema, str(schema_path), "bad-schema", error)]
    except Exception as error:  # jsonschema may raise anything for a `$ref` to what is no schema.
        message = f"check `$schema`, and that each `$ref` leads to a schema in this file: {error}"
        return [Finding(str(schema_path), 0, "bad-schema", shorten(message, 200))]
    return [*findings, *(finding for error in errors for finding in _explain(data, source, error))]


def _explain(data: Any, source: str, error: ValidationError) -> list[Finding]:
    """The findings for one error. An unknown key gets its own line, and a suggestion."""
    schema: Any = error.schema
    record: Any = error.instance
    if error.validator != "additionalProperties":
        return [_finding(data, source, "schema", error)]
    known, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
    findings = []
    for key in record:
        if key not in known and not any(re.search(pattern, key) for pattern in patterns):
            hint = did_you_mean(key, known) or f"; the keys are {', '.join(known) or 'none'}"
            message = f"{error.json_path}: `{key}` is not a key here{hint}"
            findings.append(Finding(source, record.line_of(key), "schema", message))
    return findings


def _finding(data: Any, source: str, rule: str, error: ValidationError | SchemaError) -> Finding:
    message = error.message
    if isinstance(error.instance, dict | list):
        message = message.replace(repr(error.instance), "this")
    line = getattr(data, "line", 1)
    for key in error.absolute_path:
        line = data.line_of(key) if isinstance(data, Fields) else getattr(data[key], "line", line)
        data = data[key]
    return Finding(source, line, rule, f"{error.json_path}: {message}")
