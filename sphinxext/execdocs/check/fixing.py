"""`--fix`: make the findings' edits in the files, and change no other byte."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..plan import Finding
from ..plan.text import encoding_of, replace_file
from .findings import Edit
from .script import WORD

_LINE_END = re.compile(r"(\r\n|\r|\n)")


def apply_remedies(remedies: Mapping[Finding, Sequence[Edit]]) -> list[Finding]:
    """Mend the files, and return the findings that are mended."""
    by_file: dict[str, list[Finding]] = {}
    for finding in sorted(remedies):
        by_file.setdefault(finding.source, []).append(finding)
    return [
        finding
        for source, findings in by_file.items()
        for finding in _mend(Path(source).resolve(), {each: remedies[each] for each in findings})
    ]


def _mend(file: Path, remedies: Mapping[Finding, Sequence[Edit]]) -> list[Finding]:
    data = file.read_bytes() if file.is_file() else b""
    encoding = encoding_of(data)
    try:
        pieces = _LINE_END.split(data.decode(encoding))
    except UnicodeDecodeError:
        return []
    mended = []
    changes: set[tuple[int, int, int, str]] = set()
    for finding, edits in remedies.items():
        if file.suffix == ".ipynb":  # Its lines are strings in JSON.
            edits = [edit._replace(new=json.dumps(edit.new)[1:-1]) for edit in edits]
        spans = [_span(pieces, 2 * (finding.line + edit.offset - 1), edit) for edit in edits]
        if all(spans):
            mended.append(finding)
            changes.update(filter(None, spans))
    for piece, start, end, new in sorted(changes, reverse=True):
        pieces[piece] = pieces[piece][:start] + new + pieces[piece][end:]
    if changes:
        replace_file(file, "".join(pieces).encode(encoding))
    return mended


def _span(pieces: Sequence[str], piece: int, edit: Edit) -> tuple[int, int, int, str] | None:
    """The edit's line, start, end and new text. None if the file's line is not the block's."""
    line = pieces[piece] if 0 <= piece < len(pieces) else ""
    starts = [match.start() for match in re.finditer(re.escape(edit.old), line)]
    is_its_line = edit.neighbour in {"", *WORD.findall(line)}
    if len(starts) != edit.places or not is_its_line:
        return None
    return piece, starts[edit.place], starts[edit.place] + len(edit.old), edit.new
