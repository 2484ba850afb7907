"""First stand-ins for what a survey did not know."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..plan import InputError
from ..rehearsal import Gap
from ..rehearsal.catalog import read_standins
from ..rehearsal.draft import draft_for

_CAN_BE_DRAFTED = ("tool", "download", "repository", "host-file")


def write_drafts(gaps: Iterable[Gap], folder: Path, sandbox: Sequence[str]) -> list[Path]:
    """A file for each gap. One that is already there may hold someone's work, and is left."""
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for gap in gaps:
        path = folder / _file_name(gap)
        if gap.kind in _CAN_BE_DRAFTED and not path.exists():
            path.write_text(draft_for(gap, sandbox), encoding="utf-8")
            written.append(path)
    # One faulty file would stop every rehearsal: say, for a second spelling of a repository's URL.
    while faulty := _faulty_files(folder).intersection(written):
        for path in faulty:
            path.unlink()
            written.remove(path)
    return written


def _faulty_files(folder: Path) -> set[Path]:
    try:
        read_standins(folder)
    except InputError as error:
        return {Path(finding.source) for finding in error.findings}
    return set()


def _file_name(gap: Gap) -> str:
    if gap.kind == "tool" and re.fullmatch(r"\w[\w.+-]{0,80}", gap.name):
        return f"{gap.name}.yaml"
    words = "-".join(re.findall(r"[A-Za-z0-9.]+", gap.name)[-3:])[-60:]
    digest = hashlib.sha256(gap.name.encode(errors="replace")).hexdigest()[:6]
    return f"{gap.kind}-{words}-{digest}.yaml"
