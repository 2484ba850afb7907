"""The bash functions that ship in the `.sh` files, handed out as code names them."""

import re
import shlex
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_FILES = {
    "runner": _FOLDER / "runner.sh",
    "script": _FOLDER.parent / "script/script.sh",
    "inner": _FOLDER / "inner.sh",
}
_DEFINITION = re.compile(r"^(\w+)\(\) \{", re.MULTILINE)
_NAME = re.compile(r"\bdoc_\w+")
_COMMENT = re.compile(r"^ *#.*\n", re.MULTILINE)


class Helpers:
    """Keeps track of the helpers that one shell has. `front` is `runner`, `script` or `inner`."""

    def __init__(self, front: str) -> None:
        self._front = front
        self._given: set[str] = set()

    def needed_by(self, code: str) -> str:
        """Definitions of the helpers that the code needs and the shell lacks."""
        return "".join(self._missing(_NAME.findall(code))) if "doc_" in code else ""

    def _missing(self, names: list[str]) -> Iterator[str]:
        paragraphs = _paragraphs(self._front)
        for name in names:
            if name in paragraphs and paragraphs[name][0] not in self._given:
                text, uses = paragraphs[name]
                self._given.add(text)
                yield text
                yield from self._missing(uses)


def inner_helpers(code: str) -> str:
    """The helpers that guarded code for another shell needs, as the start of one line."""
    definitions = Helpers("inner").needed_by(code)
    if definitions and "export -f" in code:  # the page's function takes them along
        definitions = f"set -a\n{definitions}set +a\n"
    lines = [line.strip() for line in definitions.splitlines()]
    return "".join(f"{line} " if line.endswith(("{", " do")) else f"{line}; " for line in lines)


@cache
def _paragraphs(front: str) -> dict[str, tuple[str, list[str]]]:
    """By each function's name: the paragraph that defines it, and the names which that uses."""
    found: dict[str, tuple[str, list[str]]] = {}
    for file in [_FILES[front]] if front == "inner" else [_FOLDER / "shared.sh", _FILES[front]]:
        for paragraph in file.read_text().split("\n\n"):
            code = _COMMENT.sub("", text := paragraph.strip() + "\n")
            # A script is for reading too.
            entry = (text + "\n" if front == "script" else code), sorted({*_NAME.findall(code)})
            found |= dict.fromkeys(_DEFINITION.findall(code), entry)
    interpreter = shlex.quote((_FOLDER / "interpreter.py").read_text())
    found["doc_interpreter"] = f"# shellcheck disable=SC2016\ndoc_interpreter={interpreter}\n\n", []
    return found
