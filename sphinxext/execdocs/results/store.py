"""A folder of records. Names are unique, so the folders of many runners merge by copying."""

import hashlib
import json
import os
import re
import stat
from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import BinaryIO

from ..plan import Finding, InputError
from ..plan.text import read_text
from .parsing import parse_record
from .record import Record
from .standing import in_order

_CLOCK_SKEW = timedelta(minutes=5)


def write_record(folder: Path, record: Record) -> Path:
    """Write the record whole, in place of the same run's unfinished one."""
    # The hash of a host's name can be guessed, so the name of a copy for sending does without.
    host = "" if record.contributed else None
    path = folder / f"{_stem(record.scenario, record.started, host)}.json"
    write_whole(path, json.dumps(asdict(record), indent=1) + "\n", os.replace)
    return path


def log_path(folder: Path, scenario_id: str, started: str) -> Path:
    """Where a run's output goes: beside its record."""
    return folder / f"{_stem(scenario_id, started)}.log"


def open_log(folder: Path, record: Record) -> BinaryIO:
    """A new, unbuffered log for the run, whose unfinished record is in the folder."""
    return log_path(folder, record.scenario, record.started).open("wb", buffering=0)


def load_records(folder: Path) -> tuple[list[Record], list[Finding]]:
    """The records at any depth, oldest first, and a finding for each file that cannot count."""
    records: dict[int, Record] = {}
    findings: list[Finding] = []
    latest = datetime.now(timezone.utc) + _CLOCK_SKEW
    for path in sorted(path for path in folder.rglob("*.json") if path.is_file()):
        try:
            text = read_text(path)
            record = parse_record(text, str(path))
        except InputError as error:
            findings += error.findings
            continue
        if record.moment > latest:
            # A future date would outrank every real run. Drop a pass, but never lose a failure.
            counts = record.outcome == "failed"
            fate = "taken to be as old as its file" if counts else "passed over"
            message = f"it is dated {record.moment:%Y-%m-%d %H:%M} UTC, in the future; {fate}"
            findings.append(Finding(str(path), 0, "future-record", message))
            if not counts:
                continue
            written = datetime.fromtimestamp(path.stat().st_mtime, timezone.utc)
            record = replace(record, started=min(written, latest - _CLOCK_SKEW).isoformat())
        records[hash(text)] = record  # merged folders may hold one record twice
    return in_order(records.values()), findings


def write_whole(path: Path, text: str, publish: Callable[[Path, Path], None]) -> None:
    """Write a draft beside the path, and `publish` it: a reader finds the whole text or no file.

    Whoever may write to the folder may read the file, whatever the umask: users share folders.
    """
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8") as file:
                mode = stat.S_IMODE(draft.stat().st_mode)
                shared = mode | (path.parent.stat().st_mode & 0o022) << 1
                if shared != mode:
                    draft.chmod(shared)
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            publish(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(Finding(str(path), 0, "unwritable", str(error.strerror))) from None


def _stem(scenario_id: str, started: str, host: str | None = None) -> str:
    """A unique, readable file name that every file system and artifact store takes."""
    slug = re.sub(r"[^A-Za-z0-9_.]+", "-", scenario_id)[-100:].strip("-.")
    identity = ascii((scenario_id, started, os.uname().nodename if host is None else host))
    unique = hashlib.sha256(identity.encode()).hexdigest()[:12]
    return f"{re.sub('[-:]', '', started)[:15]}-{slug}-{unique}"
