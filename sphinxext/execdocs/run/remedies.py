"""The likely cause of a failure and its remedy, from the command and what it printed."""

import re
from collections.abc import Iterator

from .failure import Clue, StepFailed
from .modes import Mode

_HOST_PATH = r"(/(?:etc|proc|sys|opt|boot|dev|var/(?:lib|log)|usr/local|lib/modules)/[^\s'\"’:]*)"
CLUES = {
    "missing-program": r"([^\s:]+): (?:command )?not found",
    "missing-host-file": rf"{_HOST_PATH}['\"’]?: No such file|No such file[^\n]*?{_HOST_PATH}",
    "missing-module": r"No module named '?(\w+)",
    "forbidden-file": r"(/[^\s'\"’:]+)['\"’]?: (?:Read-only file system|Permission denied)",
}
_LACKS_RIGHTS = r"(?i)not permitted|permission|privilege|set-?uid|suid|newuidmap|snap-confine"
_ENDS_IN_GREP = r"(^|[|;&(]\s*)(sudo +)?[ef]?grep\b[^|;&]*$"


def clues_in(output: list[str]) -> Iterator[Clue]:
    """The first cause of each kind that the output names."""
    for kind, pattern in CLUES.items():
        if match := re.search(pattern, "\n".join(output)):
            yield Clue(kind, match[match.lastindex or 0])


def remedies(failure: StepFailed, status: int, mode: Mode) -> Iterator[str]:
    """A sentence of advice for each thing that looks wrong."""
    for kind, name in failure.clues:
        if kind == "missing-host-file" and not mode.is_live:
            yield (
                f"A rehearsal does not see this machine's {name}. If a reader's "
                "host has it, list it in a `host` stand-in."
            )
        elif kind == "forbidden-file" and status != 126:
            if re.search(r"\bsudo\b[^|]*>", failure.command):
                yield f"`sudo` does not cover a redirection. Write `... | sudo tee {name}`."
            elif "sudo" not in failure.command:
                yield f"{name} needs root. Use `sudo`, or `sudo tee` in place of `>`."
    if mode.forbids_root and re.search(_LACKS_RIGHTS, "\n".join(failure.output)):
        yield (
            "This run keeps every program from gaining rights, as `sudo`, `fusermount`, `ping` "
            "and a snap's launcher do. If the step needs that, pass `--allow root`."
        )
    if status == 1 and re.search(_ENDS_IN_GREP, failure.command):
        yield (
            "Status 1 from `grep` means that no line matched. If that is the good outcome, write "
            "`! ... grep`; if either is fine, add `|| true`."
        )
