"""A container engine, as the runner and the wrapper call it for their own ends."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

LABEL = "execdocs.run"
GRACE_LEFT = "grace-left"  # in a run's control folder after a signal: the seconds for a `stop`
_LOG = "labels"  # in a run's control folder: a line of [engine, label] for each use
_TIMEOUT = 120


class IsolationError(Exception):
    """A command would reach what belongs to others, or cannot be followed. It is not run."""


class Engine(NamedTuple):
    """A container engine, and the command that reaches it, such as `sudo docker --context gpu`."""

    command: tuple[str, ...]

    def call(
        self, *arguments: str, timeout: float | None = _TIMEOUT, stdin: str = ""
    ) -> "subprocess.CompletedProcess[str]":
        """Run a subcommand. Never raises, and a second Ctrl-C does not cut it short."""
        command = [*self.command, *arguments]
        try:
            return subprocess.run(
                command,
                input=stdin,
                capture_output=True,
                errors="replace",
                timeout=timeout,
                start_new_session=timeout is not None,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return subprocess.CompletedProcess(command, 125, "", str(error))

    def ask(self, *arguments: str) -> str:
        """What a subcommand prints, which is nothing if it fails."""
        return self.call(*arguments).stdout.strip()

    def containers(self, label: str, *filters: str) -> list[str]:
        """The ids of the containers with the label, running or not."""
        chosen = (f"--filter={each}" for each in (f"label={label}", *filters))
        return self.ask("ps", "--all", "--quiet", "--no-trunc", *chosen).split()


def note_label(control: Path, engine: Engine, label: str) -> None:
    """Record a label before anything gets it, so that even a killed run's things are found."""
    control.mkdir(parents=True, exist_ok=True)
    with (control / _LOG).open("a") as log:
        print(json.dumps([engine.command, label]), file=log)


def noted_labels(control: Path) -> list[tuple[Engine, str]]:
    """Each label that marks what a run has made, with the engine that holds it."""
    try:
        entries = map(json.loads, dict.fromkeys((control / _LOG).read_text().splitlines()))
        return [(Engine(tuple(command)), label) for command, label in entries]
    except (OSError, ValueError):
        return []
