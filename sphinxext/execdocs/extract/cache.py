"""The outcome of a project's last reading, saved with a stamp of each input that it was read from.

An input is a file, a folder's listing, whether a path exists, or an environment variable.
"""

import hashlib
import os
import pickle
import re
import stat
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path

from ..plan import InputError, Plan

VARIABLE = "$"  # starts the name of an input that is an environment variable, not a path
PRESENCE = "?"  # starts a path of which only the kind matters: file, folder or nothing
# Within this long of a change, another may leave a file's times as they are.
_CLOCK_GRAIN_NS = 2_000_000_000
# What editors and tools leave beside the pages.
_SCRATCH = re.compile(r"\.#.*|\..*\.sw.|.*~|__pycache__|\..*_cache|\.DS_Store")

# What `stat` said, if that can be trusted to show a change, and a hash of the content.
Stamp = tuple[tuple[int, ...] | None, bytes]
Inputs = dict[str, dict[str, Stamp]]  # by what they were read for, such as a page, and by name
ALWAYS_CHANGED: dict[str, Stamp] = {VARIABLE: (None, b"")}


def folder_for(root: Path, every_page: bool = False) -> Path:
    """Where a project's reading is kept."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    key = ascii((str(root), every_page, sys.prefix, sys.version, __file__))
    return home.absolute() / "execdocs" / hashlib.sha256(key.encode()).hexdigest()[:24]


def save(file: Path, inputs: Inputs, outcome: Plan | InputError) -> None:
    """Write the file, with zlib's checksum, so that damage cannot pass for other commands.

    The outcome is pickled apart, as its classes may change before a load.
    """
    draft = file.with_suffix(".new")
    draft.write_bytes(zlib.compress(pickle.dumps((inputs, pickle.dumps(outcome))), level=0))
    draft.replace(file)


def load(file: Path) -> tuple[Inputs, bytes]:
    """The inputs and the pickled outcome. Both are empty if the file is missing or damaged."""
    try:
        inputs, outcome = pickle.loads(zlib.decompress(file.read_bytes()))
    except (OSError, zlib.error):
        return {}, b""
    return inputs, outcome


def stamp(name: str) -> Stamp:
    """What `has_changed` will compare an input with."""
    status = _status(name)
    settled = status and time.time_ns() - max(status[:2]) > _CLOCK_GRAIN_NS
    return (status if settled else None, _digest(name))


def has_changed(stamps: dict[str, Stamp]) -> bool:
    """Whether any of these inputs is no longer as it was stamped."""
    return any(
        (status is None or status != _status(name)) and digest != _digest(name)
        for name, (status, digest) in stamps.items()
    )


def _status(name: str) -> tuple[int, ...] | None:
    try:
        result = os.stat(name)  # noqa: PTH116 (pathlib would double the cost of a warm run)
    except OSError:
        return None
    return result.st_mtime_ns, result.st_ctime_ns, result.st_size, result.st_ino


def _digest(name: str) -> bytes:
    """A hash of a file's bytes, a folder's names, a path's kind, or a variable's value."""
    path, content = Path(name), b"absent"
    with suppress(OSError):
        if name.startswith(VARIABLE):
            content = ascii(os.environ.get(name[1:])).encode()
        elif name.startswith(PRESENCE):
            content = b"%d" % stat.S_IFMT(Path(name[1:]).stat().st_mode)
        elif path.is_file():
            content = b"file " + path.read_bytes()
        else:
            names = sorted(each.name for each in path.iterdir())
            kept = [name for name in names if not _SCRATCH.fullmatch(name)]
            content = ascii((os.path.realpath(name), kept)).encode()
    return hashlib.sha256(content).digest()
