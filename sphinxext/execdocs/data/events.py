"""YAML and JSON text as one stream of parser events, each with its line."""

import json
import re
from collections.abc import Iterator

import yaml

from ..plan import Finding, InputError

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s,:\[\]{}]+|[\[\]{}\n]')
_YAML_HINTS = {
    "mapping values are not allowed": "check the indentation, and quote text that holds `: `",
    "cannot start any token": "indent with spaces, and quote text that starts with a symbol",
    "expected key": "check the indentation and the quotes",
}


def yaml_events(text: str, source: str) -> Iterator[yaml.Event]:
    try:
        yield from yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.MarkedYAMLError as error:
        # What was left open is at fault, not the far line where the parser gave up.
        unclosed = re.search("quoted scalar|simple key|flow", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        message = " ".join(filter(None, (error.problem, error.context)))
        rule = "too-large" if "depth" in message else "syntax"
        message += next((f"; {hint}" for key, hint in _YAML_HINTS.items() if key in message), "")
        raise InputError(Finding(source, mark.line + 1 if mark else 0, rule, message)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        message = f"control character U+{error.character:04X} is not allowed"
        raise InputError(Finding(source, line, "syntax", message)) from None


def json_events(text: str, source: str) -> Iterator[yaml.Event]:
    """Python's parser judges the syntax, but keeps neither lines nor repeated keys."""
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise InputError(Finding(source, error.lineno, "syntax", error.msg)) from None
    except RecursionError:
        pass  # The reader's own limit on nesting is lower, and names the line.
    line = 0
    for match in _JSON_TOKEN.finditer(text):
        token, mark = match[0], yaml.Mark(source, 0, line, 0, None, 0)
        if token == "\n":
            line += 1
        elif token == "{":
            yield yaml.MappingStartEvent(None, None, True, mark, mark)
        elif token == "[":
            yield yaml.SequenceStartEvent(None, None, True, mark, mark)
        elif token in "]}":
            yield yaml.CollectionEndEvent(mark, mark)
        elif token.startswith('"'):
            yield yaml.ScalarEvent(None, None, (False, True), json.loads(token), mark, mark, '"')
        else:
            yield yaml.ScalarEvent(
                None, "tag:yaml.org,2002:float", (True, False), token, mark, mark
            )
