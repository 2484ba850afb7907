"""YAML and JSON text as one stream of parser events, each with its line."""

import json
import re
import unicodedata
from collections.abc import Iterator

import yaml

from ..plan import Finding, InputError

ODD_SPACE = "[\xa0\u2000-\u200b\u202f\u205f\u3000]"
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s,:\[\]{}]+|[\[\]{}\n]')
_YAML_HINTS = {
    "mapping values are not allowed": "check the indentation, and quote text that holds `: `",
    "cannot start any token": "indent with spaces, and quote text that starts with a symbol",
    "expected key": "check the indentation and the quotes",
}


def yaml_events(text: str, source: str) -> Iterator[yaml.Event]:
    """The parser's events. Raises InputError, with a hint at the likely slip."""
    try:
        yield from yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.MarkedYAMLError as error:
        # What was left open is at fault, not the far line where the parser gave up.
        unclosed = re.search("quoted scalar|simple key|flow", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        message = " ".join(filter(None, (error.problem, error.context)))
        rule = "too-large" if "depth" in message else "syntax"
        message += next((f"; {hint}" for key, hint in _YAML_HINTS.items() if key in message), "")
        line = mark.line + 1 if mark else 0
        finding = _pasting_slip(text, source, line) or Finding(source, line, rule, message)
        raise InputError(finding) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        message = f"control character U+{error.character:04X} is not allowed"
        raise InputError(Finding(source, line, "syntax", message)) from None


def json_events(text: str, source: str) -> Iterator[yaml.Event]:
    """Python's parser judges the syntax, but keeps neither lines nor repeated keys."""
    try:
        json.loads(text if text.strip() else "null", parse_int=str)
    except json.JSONDecodeError as error:
        finding = Finding(source, error.lineno, "syntax", _json_message(error))
        raise InputError(_pasting_slip(text, source, error.lineno) or finding) from None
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


def _json_message(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if re.match(r",\s*[]}]", before[-1:] + after) or re.match(r",\s*[]}]", after):
        return "JSON allows no comma after the last item"
    if after.startswith(("//", "/*", "#")):
        return "JSON allows no comments; use YAML if you need them"
    return error.msg


def _pasting_slip(text: str, source: str, line: int) -> Finding | None:
    """What comes along with text from a web page, on the line of an error or just above it."""
    for number, typed in list(enumerate(text.split("\n"), 1))[max(line - 2, 0) : line]:
        if typed.startswith("```"):
            return Finding(source, number, "syntax", "remove the Markdown fence around the data")
        if found := re.search(rf"(?:^ *|[:-])({ODD_SPACE})", typed):
            return Finding(source, number, "syntax", odd_space(found[1]))
    return None


def odd_space(character: str) -> str:
    """The message for a character that looks like a space, and is none."""
    return f"a {unicodedata.name(character).lower()} (U+{ord(character):04X}) stands for a space"
