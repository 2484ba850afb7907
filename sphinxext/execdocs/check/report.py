"""Findings as a terminal, a program and GitHub Actions read them."""

import json
from collections.abc import Callable, Sequence

from ..plan import Finding, display_path

# These are reported, but are not known to be faults.
_LEVELS = {"gated-model": "notice", "could-not-ask": "warning", "not-checked": "warning"}


def level_of(finding: Finding) -> str:
    return _LEVELS.get(finding.rule, "error")


def _as_text(findings: Sequence[Finding]) -> str:
    return "".join(f"{finding}\n" for finding in findings)


def _as_json(findings: Sequence[Finding]) -> str:
    entries = [
        vars(finding) | {"source": display_path(finding.source), "level": level_of(finding)}
        for finding in findings
    ]
    return json.dumps({"format": 1, "findings": entries}, indent=2) + "\n"


def _as_annotations(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings:
        file = _escape(display_path(finding.source), "%\r\n:,")
        place = f"file={file},line={finding.line}" if finding.line else f"file={file}"
        message = _escape(finding.message, "%\r\n")
        lines.append(f"::{level_of(finding)} {place},title={finding.rule}::{message}\n")
    return "".join(lines)


def _escape(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in text)


FORMATS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "text": _as_text,
    "json": _as_json,
    "github": _as_annotations,
}
