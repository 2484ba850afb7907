"""The record of one run of one scenario. Its JSON form is a published format."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

FORMAT = 1
Mode = Literal["rehearsal", "live"]
Outcome = Literal["passed", "failed", "skipped"]
StepOutcome = Literal["passed", "failed", "timed-out", "interrupted", "skipped", "not-reached"]


@dataclass(frozen=True)
class StepRecord:
    source: str  # relative to the folder of conf.py
    line: int
    outcome: StepOutcome
    seconds: float = 0.0
    attempts: int = 0
    reason: str | None = None  # why it was skipped, or how it failed


@dataclass(frozen=True)
class HostRecord:
    name: str
    gpus: int = 0  # leased to this run
    product: str | None = None  # such as MI300X
    arch: str | None = None
    partition: str | None = None
    simulated: bool = False  # the GPUs came from EXECDOCS_SYSFS
    sandboxed: bool = False

    @property
    def hardware(self) -> str:
        """Such as `8 x MI300X`; empty if the run had no GPU."""
        part = f" ({self.partition})" if self.partition not in (None, "SPX") else ""
        return f"{self.gpus} x {self.product or self.arch or 'GPU'}{part}" if self.gpus else ""


@dataclass(frozen=True)
class Record:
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
    format: int = FORMAT

    @property
    def moment(self) -> datetime:
        started = datetime.fromisoformat(self.started)
        return started.astimezone(UTC) if started.tzinfo else started.replace(tzinfo=UTC)

    @property
    def on_hardware(self) -> bool:
        """Whether a pass would count as verified."""
        return self.mode == "live" and not self.host.simulated

    @property
    def conclusive(self) -> bool:
        """A run that was skipped or stopped from outside says nothing about the commands."""
        return self.outcome != "skipped" and all(s.outcome != "interrupted" for s in self.steps)
