"""Whether the images that a scenario pulls, runs and has in its catalog agree."""

import re
from collections.abc import Callable, Iterator, Sequence

from ..plan import Image, Step, display_path
from .reference import Reference, parse_reference
from .rules import Fault
from .shell import Command, Script
from .shell.arguments import launch_of


class Pulls:
    """The images that the steps so far have brought onto the host."""

    def __init__(self) -> None:
        self._pulled: dict[tuple[str, str], str] = {}
        self._present: set[Reference] = set()

    def follow(
        self, script: Script, command: Command, expand: Callable[[str], str]
    ) -> Iterator[Fault]:
        verb, launch = launch_of(command)
        if verb in {"build", "buildx", "tag", "commit"} or (not verb and "-t" in command.words):
            made = (expand(word.removeprefix("--tag=")) for word in command.words[1:])
            self._present.update(filter(None, map(parse_reference, made)))
        name = expand(launch.target or "")
        if not (image := parse_reference(name)) or image.digest:
            return
        if verb == "pull":
            self._pulled[image.repository] = name
            self._present.add(image)
        pulled = self._pulled.get(image.repository)
        if verb in {"run", "create"} and pulled and image not in self._present:
            message = f"this runs `{name}`, but `{pulled}` was pulled; use the same tag in both"
            yield script.fault(_start_of(launch.target, command), "tag-mismatch", message)


def typed_tags(step: Step, script: Script, catalog: Sequence[Image]) -> Iterator[Fault]:
    """Images that the catalog has, and that the page spells out all the same."""
    known = {
        parsed.repository: image for image in catalog if (parsed := parse_reference(image.tag))
    }
    if not known:
        return
    named = [
        (_start_of(launch.target, command), launch.target)
        for command in script.commands
        for verb, launch in [launch_of(command)]
        if verb in {"pull", "run", "create"} and launch.target
    ]
    for node in script.nodes:
        value = node.child_by_field_name("value") if node.type == "variable_assignment" else None
        if value and ":" in script.text(value):
            named.append((value.start_byte, script.value(value)))
    for position, name in named:
        parsed = parse_reference(name)
        typed = re.search(rf"{re.escape(name)}(?![\w.:@{{-])", _as_typed(step, script, position))
        if parsed and typed and (image := known.get(parsed.repository)):
            place = f"{display_path(image.source)}:{image.line}"
            message = f"`{name}` is typed by hand and will go stale; fill it in from {place}"
            yield script.fault(position, "typed-tag", message)


def _as_typed(step: Step, script: Script, position: int) -> str:
    """The line before values were filled in, or the whole block if a value moved its lines."""
    typed = step.template or step.code
    if typed.count("\n") != step.code.count("\n"):
        return typed
    return typed.split("\n")[script.offset + script.row(position)]


def _start_of(word: str | None, command: Command) -> int:
    return command.starts[command.words.index(word) if word in command.words else 0]
