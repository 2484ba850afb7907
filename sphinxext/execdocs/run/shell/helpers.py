"""The bash functions that ship in the `.sh` files, handed out as code names them."""

import re
import shlex
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_FILES = {
    "runner": ("shared.sh", "runner.sh"),
    "script": ("shared.sh", "../script/script.sh"),
    "inner": ("inner.sh",),
}
_DEFINITION = re.compile(r"\n(\w+)\(\) \{")
_NAME = re.compile(r"doc_\w+")
_COMMENT = re.compile(r"^ *#.*\n", re.MULTILINE)


class Helpers:
    """Keeps track of the helpers that one shell has. `front` is `runner`, `script` or `inner`."""

    def __init__(self, front: str) -> None:
        self._front = front
        self._given: set[str] = set()

    def needed_by(self, code: str) -> str:
        """Definitions of the helpers that the code needs and the shell lacks."""
        paragraphs, needed = _paragraphs(self._front), ""
        for name in dict.fromkeys(_NAME.findall(code)):
            if name == "doc_interpreter" and name not in self._given:
                program = shlex.quote((_FOLDER / "interpreter.py").read_text())
                needed += f"# shellcheck disable=SC2016\n{name}={program}\n\n"
                self._given.add(name)
            elif (paragraph := paragraphs.get(name)) and paragraph not in self._given:
                self._given.add(paragraph)
                bare = _COMMENT.sub("", paragraph)
                # A script is for reading too.
                needed += f"{paragraph}\n" if self._front == "script" else bare
                needed += self.needed_by(bare)
        return needed


def inner_helpers(code: str) -> str:
    """The helpers that guarded code for another shell needs, as the start of one line."""
    definitions = Helpers("inner").needed_by(code)
    if definitions and "export -f" in code:  # the page's function takes them along
        definitions = f"set -a\n{definitions}set +a\n"
    lines = [line.strip() for line in definitions.splitlines()]
    return "".join(f"{line} " if line.endswith(("{", " do")) else f"{line}; " for line in lines)


@cache
def _paragraphs(front: str) -> dict[str, str]:
    """The paragraph that defines each function, by its name."""
    texts = [(_FOLDER / name).read_text() for name in _FILES[front]]
    paragraphs = [f"{each.strip()}\n" for text in texts for each in text.split("\n\n")]
    return {name: each for each in paragraphs for name in _DEFINITION.findall(f"\n{each}")}
