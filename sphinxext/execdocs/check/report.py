"""Findings as a terminal, a program and GitHub Actions read them."""

import json
import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from ..plan import Finding, display_path
from .sources import line_at

# These are reported, but do not make the exit status 1.
_LEVELS = {"gated-model": "notice", "could-not-ask": "warning", "not-checked": "warning"}
_MOST_ALIKE = 10


def level_of(finding: Finding) -> str:
    """How grave a finding is: `error`, `warning` or `notice`."""
    return _LEVELS.get(finding.rule, "error")


def without_controls(text: str) -> str:
    """The text with a space for each control character. Baseline files hold messages so."""
    return "".join(char if char.isprintable() else " " for char in text)


def entry_for(finding: Finding, source: str) -> dict[str, str | int]:
    """A finding as JSON has it. `text` is the line itself, by which a baseline knows it."""
    return {
        "source": source,
        "line": finding.line,
        "rule": finding.rule,
        "message": finding.message,
        "level": level_of(finding),
        "text": line_at(finding.source, finding.line),
    }


def _folded(findings: Sequence[Finding]) -> list[Finding]:
    """Fold many like findings into the first: those of one file, and then those of all."""
    counts = dict.fromkeys(findings, 1)
    kinds: list[Callable[[Finding], Hashable]] = [
        lambda each: (each.source, each.rule, re.sub(r"`.*`|\d+", "", each.message)),
        lambda each: (each.rule, each.message),
    ]
    for kind_of in kinds:
        sizes, first = Counter(map(kind_of, counts)), dict[Hashable, Finding]()
        for finding in list(counts):
            kind = kind_of(finding)
            if sizes[kind] > _MOST_ALIKE and first.setdefault(kind, finding) is not finding:
                counts[first[kind]] += counts.pop(finding)
    return [
        replace(finding, message=f"{finding.message} (and {count - 1} more like it; see --json)")
        if count > 1
        else finding
        for finding, count in counts.items()
    ]


def _as_text(findings: Sequence[Finding]) -> str:
    return "".join(f"{without_controls(str(finding))}\n" for finding in _folded(findings))


def _as_json(findings: Sequence[Finding]) -> str:
    entries = [entry_for(finding, display_path(finding.source)) for finding in findings]
    return json.dumps({"format": 1, "findings": entries}, indent=2) + "\n"


def _as_annotations(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in _folded(findings):
        file = _escape(display_path(finding.source), "%\r\n:,")
        place = f"file={file},line={finding.line}" if finding.line else f"file={file}"
        message = _escape(finding.message, "%\r\n")
        lines.append(f"::{level_of(finding)} {place},title={finding.rule}::{message}")
    return "".join(f"{without_controls(line)}\n" for line in lines)


def _escape(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in text)


FORMATS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "text": _as_text,
    "json": _as_json,
    "github": _as_annotations,
}
