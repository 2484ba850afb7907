"""Findings that a project knows of, so that only new ones fail it.

The file is what `--json` prints. A finding is known by its file, its rule, the text of its
line and the first thing that its message quotes. So it stays known when lines are added above it.
"""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..plan import Finding, InputError
from ..plan.text import read_text
from .report import entry_for, level_of

_Key = tuple[Path, str, str, str]


def write_baseline(path: Path, findings: Iterable[Finding]) -> None:
    """Record the findings, with paths from the baseline's own folder."""
    if path.is_file() and (old := read_text(path).strip()) and '"findings":' not in old:
        message = "this file is not a baseline, and would be lost; name another, or delete it"
        raise InputError(Finding(str(path), 0, "baseline", message))
    entries = [
        entry_for(finding, Path(os.path.relpath(finding.source, path.resolve().parent)).as_posix())
        for finding in findings
        if level_of(finding) == "error"
    ]
    path.write_text(json.dumps({"format": 1, "findings": entries}, indent=2) + "\n", "utf-8")


def new_findings(path: Path, findings: Iterable[Finding]) -> list[Finding]:
    """The findings that the baseline lacks. Each of its entries excuses one."""
    known = _read(path)
    new = []
    # An entry goes to the finding that is still at its line, if there is one.
    keyed = [(_key(Path(f.source), entry_for(f, f.source)), f) for f in findings]
    left = Counter(key for key, _ in known)
    unmoved = set(known)
    for key, finding in sorted(keyed, key=lambda pair: (pair[0], pair[1].line) not in unmoved):
        left[key] -= 1
        if left[key] < 0 or level_of(finding) != "error":
            new.append(finding)
    return sorted(new)


def _key(file: Path, entry: Mapping[str, object]) -> _Key:
    quoted = "".join(str(entry["message"]).split("`")[1:2])
    # How a message gives a path or a long word may change from release to release.
    subject = "" if "/" in quoted or len(quoted) > 60 else quoted
    return file.resolve(), str(entry["rule"]), str(entry["text"]), subject


def _read(path: Path) -> list[tuple[_Key, int]]:
    def refusal(reason: str, line: int = 0) -> InputError:
        remedy = "write it with --update-baseline"
        return InputError(Finding(str(path), line, "baseline", f"{reason}; {remedy}"))

    if not path.exists():
        raise refusal("there is no such file")
    try:
        return [
            (_key(_find(each["source"], path), each), int(each["line"]))
            for each in json.loads(read_text(path))["findings"]
        ]
    except json.JSONDecodeError as error:
        raise refusal(f"this is not JSON ({error.msg})", error.lineno) from None
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
        raise refusal("this is not a list of findings") from None


def _find(source: str, baseline: Path) -> Path:
    """An entry's file: from the baseline's folder, or, as `--json` gives it, the current one."""
    beside = baseline.resolve().parent / source
    return beside if beside.exists() else Path(source)
