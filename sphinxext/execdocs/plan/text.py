"""Read text files as people save them."""

import os
from contextlib import suppress
from pathlib import Path

import webencodings

from .findings import Finding, InputError

MAX_FILE_BYTES = 16 * 1024**2


def read_text(path: Path) -> str:
    """The file's text. Raises InputError."""
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_FILE_BYTES + 1), str(path))
    except OSError as error:
        raise InputError(Finding(str(path), 0, "unreadable", str(error.strerror))) from None


def decode(data: bytes, source: str) -> str:
    """The text of UTF-8, or of UTF-16 with a byte-order mark, with each line ending a newline."""
    if len(data) > MAX_FILE_BYTES:
        message = f"the file is larger than the limit of {MAX_FILE_BYTES // 1024**2} MiB"
        raise InputError(Finding(source, 0, "too-large", message))
    try:
        text: str = webencodings.decode(data, "utf-8", "strict")[0]
    except UnicodeDecodeError as error:
        raise _not_text(error.object, error.start, source) from None
    if "\0" in text:
        raise _not_text(data, data.index(0), source)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    """The codec with which to change a file. It keeps a byte-order mark as a character."""
    return str(webencodings.decode(data[:4], "utf-8")[1].codec_info.name)


def replace_file(file: Path, data: bytes) -> None:
    """Replace a file's content in one move, and keep its mode and owner."""
    import shutil
    import tempfile

    descriptor, name = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(descriptor)
        with suppress(OSError):  # Root, as in a container, must not take the file from its owner.
            os.chown(draft, file.stat().st_uid, file.stat().st_gid)
        shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _not_text(data: bytes, position: int, source: str) -> InputError:
    message = f"byte 0x{data[position]:02x} is not valid here; save it as UTF-8"
    return InputError(Finding(source, data.count(b"\n", 0, position) + 1, "encoding", message))
