"""How a step failed."""

from dataclasses import dataclass, field

from ..results.record import StepOutcome


@dataclass
class StepFailed(Exception):
    line: int
    problem: str
    command: str = ""
    outcome: StepOutcome = "failed"
    details: dict[str, list[str]] = field(default_factory=dict)  # headed groups of lines

    def describe(self, place: str, **facts: str | None) -> str:
        lines = [f"{place}:{self.line}: {self.outcome}: {self.problem}"]
        lines += [f"  {name}: {value}" for name, value in facts.items() if value]
        command = [line[:500] for line in self.command.splitlines()[:30]]
        for heading, group in ({"command": command} | self.details).items():
            if group:
                lines += [f"  {heading}:", *(f"    {line}" for line in group)]
        return "\n".join(lines)
