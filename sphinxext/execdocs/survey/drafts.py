"""First stand-ins for what a survey did not know."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..plan import InputError
from ..rehearsal import UncheckedItem
from ..rehearsal.catalog import read_standins
from ..rehearsal.draft import draft_for
from .visit import Visit


def draftable(visits: Sequence[Visit]) -> list[UncheckedItem]:
    """The downloads, repositories, lasting host files, and tools that surely are programs."""
    programs = {name for visit in visits for name in visit.programs}

    def is_draftable(item: UncheckedItem) -> bool:
        if item.kind == "tool":
            return item.name in programs or bool(shutil.which(item.name))
        if item.kind == "host-file":  # A folder of /proc with a number belongs to one process.
            return not item.name.removeprefix("/proc/")[:1].isdigit()
        return item.kind in {"download", "repository"}

    met = dict.fromkeys(obstacle.what for visit in visits for obstacle in visit.obstacles)
    return [each for each in met if isinstance(each, UncheckedItem) and is_draftable(each)]


def write_drafts(
    items: Iterable[UncheckedItem], folder: Path, sandbox: Sequence[str]
) -> list[Path]:
    """Write a stand-in for each item. A file that is there may hold someone's work, and is left."""
    written = []
    for item in items:
        path = folder / _file_name(item)
        if not path.exists():
            path.write_text(draft_for(item, sandbox), encoding="utf-8")
            written.append(path)
    # One bad file would stop every rehearsal: say, for a second spelling of a repository's URL.
    while refused := _files_with_findings(folder).intersection(written):
        for path in refused:
            path.unlink()
            written.remove(path)
    return written


def _files_with_findings(folder: Path) -> set[Path]:
    try:
        read_standins(folder)
    except InputError as error:
        return {Path(finding.source) for finding in error.findings}
    return set()


def _file_name(item: UncheckedItem) -> str:
    if item.kind == "tool" and re.fullmatch(r"\w[\w.+-]{0,80}", item.name):
        return f"{item.name}.yaml"
    words = "-".join(re.findall(r"[A-Za-z0-9.]+", item.name)[-3:])[-60:]
    digest = hashlib.sha256(item.name.encode(errors="replace")).hexdigest()[:6]
    return f"{item.kind}-{words}-{digest}.yaml"
