"""The record of one run of one scenario. Its JSON form is a published format."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from functools import cached_property
from typing import Literal

from ..hosts.gpus import Gpu, processor_name, simulated

FORMAT = 1
Mode = Literal["rehearsal", "live"]
Outcome = Literal["passed", "failed", "skipped"]
StepOutcome = Literal["passed", "failed", "timed-out", "interrupted", "skipped", "not-reached"]
UNCHECKED = "unchecked: "  # starts the reason of a run that could not vouch for a step
REHEARSED_IN_PART = "rehearsed up to there"  # ends the reason of one that met a live-only step
_UNFINISHED = "did not finish: the run was killed, or is still going"


@dataclass(frozen=True, slots=True)
class StepRecord:
    """How one step ended."""

    source: str = ""  # relative to the folder of conf.py
    line: int = 0
    outcome: StepOutcome = "not-reached"
    seconds: float = 0.0
    attempts: int = 0
    reason: str | None = None  # why it was skipped, or how it failed
    command: str | None = None  # the one that failed
    message: str | None = None  # the last lines of its output


@dataclass(frozen=True)
class HostRecord:
    """Where a scenario ran."""

    name: str = ""
    gpus: int = 0  # leased to this run
    product: str | None = None  # such as MI300X
    arch: str | None = None
    partition: str | None = None
    simulated: bool = False  # the GPUs came from EXECDOCS_SYSFS
    sandboxed: bool = False
    cpu: str | None = None
    image: str | None = None  # as given to `--image`: the steps ran in a new container of it
    image_id: str | None = None  # what that name stood for then
    image_options: bool = False  # EXECDOCS_IMAGE_OPTIONS was set; its value may hold a secret
    start_in: bool = False  # the steps started in a copy of the folder given to `--start-in`

    @classmethod
    def of(cls, gpus: Sequence[Gpu]) -> "HostRecord":
        """This host, for a live run that has leased these GPUs."""
        host = cls(os.uname().nodename, len(gpus), simulated=simulated(), cpu=processor_name())
        if not gpus:
            return host
        return replace(
            host, product=gpus[0].product, arch=gpus[0].arch, partition=gpus[0].partition
        )

    @property
    def setting(self) -> str:
        """What the run was given besides the host, such as `in debian:12`. Usually empty."""
        words = [f"in {self.image}"] if self.image else []
        if self.image_options:
            words.append("with extra options")
        if self.start_in:
            words.append("from a prepared folder")
        return " ".join(words)

    @property
    def hardware(self) -> str:
        """The GPUs in words, such as `8 x MI300X`; empty if the run had none."""
        part = f" ({self.partition})" if self.partition not in (None, "SPX") else ""
        return f"{self.gpus} x {self.product or self.arch or 'GPU'}{part}" if self.gpus else ""


@dataclass(frozen=True)
class Record:
    """One run of one scenario."""

    scenario: str
    fingerprint: str
    mode: Mode
    outcome: Outcome
    started: str  # ISO 8601, UTC
    seconds: float
    host: HostRecord
    steps: tuple[StepRecord, ...] = ()
    metrics: dict[str, float] = field(default_factory=dict)
    images: dict[str, str | None] = field(default_factory=dict)  # tag to the data file's digest
    reason: str | None = None  # why it failed or was skipped
    attempt: int = 1  # above 1, the same run had already failed it
    accepted: str | None = None  # not a run: why a maintainer made `metrics` the new baseline
    reports: dict[str, str] = field(default_factory=dict)  # name to hashes of the step's words
    standins: dict[str, str] = field(default_factory=dict)  # a hash of each that was rehearsed
    contributed: bool = False  # a reader's run, written by `execdocs share`
    format: int = FORMAT

    @cached_property
    def moment(self) -> datetime:
        """When it started. Raises ValueError unless `started` is a time."""
        # Python 3.10 reads neither `Z` nor a fraction of any length.
        text = re.sub(r"[.,](\d+)", lambda digits: f".{digits[1]:0<6.6}", self.started)
        started = datetime.fromisoformat(re.sub("[Zz]$", "+00:00", text))
        return started.replace(tzinfo=started.tzinfo or timezone.utc).astimezone(timezone.utc)

    @property
    def on_hardware(self) -> bool:
        """Whether a pass would count as verified."""
        return self.mode == "live" and not self.host.simulated

    @property
    def kind(self) -> str:
        """The mode and setting in words, such as `live in debian:12 (simulated)`."""
        kind = f"{self.mode} {self.host.setting}".strip()
        if self.contributed:
            return f"{kind} (contributed)"
        return f"{kind} (simulated)" if self.mode == "live" and self.host.simulated else kind

    @property
    def conclusive(self) -> bool:
        """Whether it says something of the commands: it was neither skipped nor interrupted."""
        return self.outcome != "skipped" and not self.interrupted

    @cached_property
    def interrupted(self) -> bool:
        """Whether it was stopped from outside before any step had failed."""
        outcomes = {step.outcome for step in self.steps}
        return "interrupted" in outcomes and not outcomes & {"failed", "timed-out"}

    def unfinished(self) -> "Record":
        """The record to write when the run starts. If the run is killed, this one remains."""
        steps = (StepRecord("", 0, "interrupted"),)
        return replace(self, outcome="failed", steps=steps, reason=_UNFINISHED)
