"""Installs of the tools from PyPI, which are kept from one run to the next, with their answers."""

import hashlib
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
ASK = HERE / "ask.py"
# A parser that accepts this is not being asked properly, and its other answers are worthless.
NONSENSE = "--no-such-option"
QUIET = {"VLLM_NO_USAGE_STATS": "1", "DO_NOT_TRACK": "1", "HF_HUB_OFFLINE": "1"}

Words = tuple[str, ...]


class CheckError(Exception):
    """A scenario could not be rehearsed, or a parser could not be had."""


@dataclass(frozen=True)
class Install:
    """One version of a tool, in a virtual environment of its own."""

    tool: str
    version: str
    folder: Path

    @classmethod
    def of(cls, tool: str, requirement: str, store: Path) -> "Install":
        """Install the newest version that meets a requirement, unless the store has it."""
        options = ("--no-deps", "--no-header", "--no-annotate", "--python", sys.executable)
        pin = run("uv", "pip", "compile", *options, "-", stdin=requirement).strip()
        version = pin.partition("==")[2]
        folder = store.absolute() / f"{tool}-{version}"
        # SGLang's releases depend on other packages' previews.
        previews = ["--prerelease=allow"] if tool == "sglang" else []
        savings = ("--excludes", HERE / "left-out.txt", "--overrides", HERE / "shared.txt")
        run("uv", "venv", "--allow-existing", "--python", sys.executable, folder)
        run("uv", "pip", "install", "--python", folder / "bin/python", *previews, *savings, pin)
        return cls(tool, version, folder)

    @property
    def source(self) -> Path:
        """The folder of the tool's Python files."""
        return next(self.folder.glob(f"lib/python*/site-packages/{self.tool}"))

    def refusals(self, lines: list[Words]) -> dict[Words, str]:
        """The parser's reason for each line that it refuses.

        Importing a parser takes up to a minute, so lines that it has accepted are remembered until
        ask.py changes.
        """
        memory = self.folder / f"accepted-{hashlib.sha256(ASK.read_bytes()).hexdigest()[:12]}.json"
        accepted = set(map(tuple, json.loads(memory.read_text()))) if memory.exists() else set()
        new = [line for line in lines if line not in accepted]
        if not new:
            return {}
        refused = {line: why for line, why in zip(new, self._ask(new), strict=True) if why}
        memory.write_text(json.dumps(sorted(accepted.union(new) - refused.keys())))
        return refused

    def _ask(self, lines: list[Words]) -> list[str | None]:
        answers = self.folder / "answers.json"
        questions = json.dumps([*lines, (*lines[0], NONSENSE)])
        run(self.folder / "bin/python", "-I", ASK, self.tool, answers, stdin=questions)
        refusals: list[str | None] = json.loads(answers.read_text())
        if not refusals.pop():
            raise CheckError(f"it accepts even {NONSENSE}")
        return refusals


def run(*command: str | Path, stdin: str = "") -> str:
    """Return what a program prints, or raise CheckError with the end of its complaint."""
    try:
        done = subprocess.run(
            command, input=stdin, env=os.environ | QUIET, capture_output=True, text=True
        )
    except OSError as error:
        raise CheckError(f"{command[0]}: {error.strerror}") from None
    if done.returncode:
        raise CheckError("\n".join(done.stderr.splitlines()[-15:]))
    return done.stdout
