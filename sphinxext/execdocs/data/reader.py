"""Read a YAML or JSON file into located values.

PyYAML's own loaders guess types (`no`, `010`, dates), drop a repeated key in silence and have
no limits, so the values are built here from its parser's events.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, NoReturn
from unicodedata import normalize

import yaml

from ..plan import Finding, InputError
from ..plan.text import read_text
from .events import CORE_TAG, json_events, refuse_odd_space, yaml_events
from .values import Fields, Integer, Items, Negative, Numeral, Real, Text, members_of

MAX_DEPTH = 64
MAX_VALUES = 1_000_000  # with every alias written out

_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_DECIMAL = re.compile(r"[-+]?(0|[1-9][0-9]*)?\.[0-9]+([eE][-+]?[0-9]+)?")
_EXPONENT = re.compile(r"[-+]?[0-9]+[eE][-+]?[0-9]+")  # text, unless JSON or a tag says not
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_TAGS = {None, *(CORE_TAG + name for name in "str int float bool null map seq".split())}


class Document(NamedTuple):
    """What a file holds, and the findings that leave the rest of it usable."""

    value: Any
    findings: tuple[Finding, ...]


def read_data(path: Path) -> Document:
    """The file's one document. Raises InputError if nothing can be made of it."""
    values, findings = read_documents(path)
    if not values:
        raise InputError(Finding(str(path), 1, "bad-data", "the file holds no data"))
    if len(values) > 1:
        message = "a second document starts here; remove the `---` above it"
        raise InputError(Finding(str(path), getattr(values[1], "line", 0), "syntax", message))
    return Document(values[0], findings)


def read_documents(path: Path) -> Document:
    """A list of the file's documents, less the empty ones."""
    return _documents(normalize("NFC", read_text(path)), str(path))


@lru_cache(maxsize=256)
def _documents(text: str, source: str) -> Document:
    events = (json_events if source.lower().endswith(".json") else yaml_events)(text, source)
    builder = _Builder(text, source, events)
    values = [builder.value(event, 1) for event in events if isinstance(event, yaml.NodeEvent)]
    return Document([value for value in values if value is not None], tuple(builder.findings))


class _Builder:
    """Builds values from a stream of events. Each method takes the events that it needs."""

    def __init__(self, text: str, source: str, events: Iterator[yaml.Event]) -> None:
        self.lines, self.source, self.events = text.split("\n"), source, events
        self.findings: list[Finding] = []
        self.anchors: dict[str, Any] = {}
        self.size = 0

    def value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                self.refuse(event, "syntax", f"no complete `&{event.anchor}` stands above this")
            self.count(event, depth, self.anchors[event.anchor])
            return self.anchors[event.anchor]
        if event.tag not in _TAGS:
            tag = event.tag.replace(CORE_TAG, "!!")
            self.refuse(event, "syntax", f"`{tag}` is an unknown tag; quote it if it is text")
        self.count(event, depth)
        value: Any
        if isinstance(event, yaml.MappingStartEvent):
            value = self.record(depth + 1).at(self.source, _line(event))
        elif isinstance(event, yaml.SequenceStartEvent):
            value = Items(self.value(item, depth + 1) for item in self.members())
            value.at(self.source, _line(event))
        else:
            value = self.scalar(event)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def members(self) -> Iterator[yaml.Event]:
        """The first event of each member, up to the end of the list or record that is open."""
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def record(self, depth: int) -> Fields:
        record, inherited = Fields(), Fields()
        for event in self.members():
            if not isinstance(event, yaml.ScalarEvent):
                self.refuse(event, "syntax", "a key must be text; quote text that starts with `{`")
            key, value = self.text_of(event, Text), self.value(next(self.events), depth)
            if key == "<<" and not event.style:
                for parent in value if isinstance(value, Items) else [value]:
                    if not isinstance(parent, Fields):
                        self.refuse(event, "syntax", "`<<` takes a record or a list of records")
                    inherited.update({k: v for k, v in parent.items() if k not in inherited})
            elif key in record:
                message = f"`{key}` is already set on line {record.line_of(key)}"
                self.findings.append(Finding(self.source, key.line, "duplicate-key", message))
            else:
                record[key] = value
        record.update({key: value for key, value in inherited.items() if key not in record})
        return record

    def scalar(self, event: yaml.ScalarEvent) -> Any:
        typed = event.value
        if event.style or event.tag == CORE_TAG + "str":
            numeric = _INTEGER.fullmatch(typed) or _DECIMAL.fullmatch(typed)
            return self.text_of(event, Numeral if numeric else Text)
        if typed.lower() in _CONSTANTS:
            return _CONSTANTS[typed.lower()]
        if _INTEGER.fullmatch(typed):
            return Integer(typed).at(self.source, _line(event))
        if _DECIMAL.fullmatch(typed) or (event.tag and _EXPONENT.fullmatch(typed)):
            return Real(typed).at(self.source, _line(event))
        return self.text_of(event, Negative if typed.lower() in {"no", "off"} else Text)

    def text_of(self, event: Any, kind: type[Text]) -> Text:
        """A scalar as text of this kind, unless it holds a character that must be a slip."""
        if found := _UNPRINTABLE.search(event.value):
            self.refuse(event, "syntax", f"character U+{ord(found[0]):04X} cannot be shown")
        start, end = event.start_mark, event.end_mark
        is_plain = not event.style and not event.value.isascii()
        if is_plain and not self.lines[start.line][: start.column].rstrip().endswith(":"):
            refuse_odd_space(event.value, self.source, _line(event))
        text = kind(event.value).at(self.source, _line(event))
        if end.line > start.line:
            lines = self.lines[start.line : end.line + 1] or [""]
            lines[-1] = lines[-1][: end.column]
            text.wrapped = "\n".join(lines)[start.column :]
        return text

    def count(self, event: yaml.Event, depth: int, aliased: Any = None) -> None:
        """Count a value against the limits, with all that is in it if it comes from an alias."""
        self.size += 1
        if depth > MAX_DEPTH:
            self.refuse(event, "too-large", f"the data nests deeper than the limit of {MAX_DEPTH}")
        if self.size > MAX_VALUES:
            message = f"with its aliases written out, the file has over {MAX_VALUES:,} values"
            self.refuse(event, "too-large", message)
        for _, member in members_of(aliased):
            self.count(event, depth + 1, member)

    def refuse(self, event: yaml.Event, rule: str, message: str) -> NoReturn:
        raise InputError(*self.findings, Finding(self.source, _line(event), rule, message))


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
