"""A folder of records. Names are unique, so the folders of many runners merge by copying."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from ..plan import Finding, InputError
from ..plan.text import read_text
from .parsing import parse_record
from .record import Record


def write_record(folder: Path, record: Record) -> Path:
    path = folder / f"{_stem(record.scenario, record.started)}.json"
    write_whole(path, json.dumps(asdict(record), indent=1) + "\n", os.replace)
    return path


def log_path(folder: Path, scenario_id: str, started: str) -> Path:
    return folder / f"{_stem(scenario_id, started)}.log"


def load_records(folder: Path) -> tuple[list[Record], list[Finding]]:
    """The records at any depth, oldest first, and the files that had to be passed over."""
    records: dict[object, Record] = {}
    passed_over: list[Finding] = []
    for path in record_files(folder):
        try:
            record = parse_record(read_text(path), str(path))
        except InputError as error:
            passed_over += error.findings
        else:  # Merged folders may hold one record twice.
            records[repr(record)] = record
    return sorted(records.values(), key=lambda record: (record.moment, record.attempt)), passed_over


def record_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.json") if path.is_file())


def write_whole(path: Path, text: str, publish: Callable[[Path, Path], None]) -> None:
    """Write beside the path, then `publish`: a reader finds the whole text or no file."""
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            publish(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(Finding(str(path), 0, "unwritable", str(error.strerror))) from None


def _stem(scenario_id: str, started: str) -> str:
    """Readable, and of characters that every file system and artifact store takes."""
    slug = re.sub(r"[^A-Za-z0-9_.]+", "-", scenario_id)[-100:].strip("-.")
    identity = ascii((scenario_id, started, os.uname().nodename))
    unique = hashlib.sha256(identity.encode()).hexdigest()[:12]
    return f"{re.sub('[-:]', '', started)[:15]}-{slug}-{unique}"
