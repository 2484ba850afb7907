"""YAML and JSON text as one stream of parser events, each with its line."""

import json
import re
import unicodedata
from collections.abc import Iterator

import yaml

from ..plan import Finding, InputError

# What a web page may have in place of a space, where YAML needs one: after `key:` or `-`.
_ODD_SPACE = re.compile(
    r"(?:-|[\w.-]+:|[\w.-]+(?=.(?::|$))|)([\xa0\u2000-\u200b\u202f\u205f\u3000])"
)
CORE_TAG = "tag:yaml.org,2002:"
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
        unclosed = any(part in str(error.context) for part in ("quoted", "simple key", "flow"))
        mark = error.context_mark if unclosed else error.problem_mark
        message = " ".join(filter(None, (error.problem, error.context)))
        rule = "too-large" if "depth" in message else "syntax"
        message += next((f"; {hint}" for key, hint in _YAML_HINTS.items() if key in message), "")
        line = mark.line + 1 if mark else 0
        _refuse_odd_spaces_near(text, source, line)
        raise InputError(Finding(source, line, rule, message)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        message = f"control character U+{error.character:04X} is not allowed"
        raise InputError(Finding(source, line, "syntax", message)) from None


def json_events(text: str, source: str) -> Iterator[yaml.Event]:
    """JSON as YAML's events, since `json` keeps neither lines nor repeated keys."""
    try:
        json.loads(text if text.strip() else "null", parse_int=str)
    except json.JSONDecodeError as error:
        _refuse_odd_spaces_near(text, source, error.lineno)
        message = f"{error.msg}; JSON allows no comments, and no comma after the last item"
        raise InputError(Finding(source, error.lineno, "syntax", message)) from None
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
            yield yaml.ScalarEvent(None, f"{CORE_TAG}float", (True, False), token, mark, mark)


def refuse_odd_space(text: str, source: str, line: int) -> None:
    """Raise InputError if the text starts like an item or a key, but with an odd space."""
    if found := _ODD_SPACE.match(text):
        message = (
            f"a {unicodedata.name(found[1]).lower()} (U+{ord(found[1]):04X}) stands for a space"
        )
        raise InputError(Finding(source, line, "syntax", message)) from None


def _refuse_odd_spaces_near(text: str, source: str, line: int) -> None:
    """Look for an odd space on the line where a parser gave up, and on the one above."""
    for number, typed in list(enumerate(text.split("\n"), 1))[max(line - 2, 0) : line]:
        refuse_odd_space(typed.lstrip(" ").removeprefix("- "), source, number)
