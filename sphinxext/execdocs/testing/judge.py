"""Record the figures in a live step's report, and fail the step if they have got worse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..plan import InputError, Scenario, Step
from ..results.record import HostRecord, Record
from ..run.failure import StepFailed


@dataclass
class Judge:
    scenario: Scenario
    host: HostRecord
    history: Callable[[], Sequence[Record]]
    figures: dict[str, float] = field(default_factory=dict)

    def __call__(self, step: Step, name: str, content: bytes) -> None:
        from ..results import verdicts
        from ..results.figures import read_figures

        assert step.metrics
        try:
            figures = read_figures(content, name, verdicts.judged_names(step.metrics))
        except InputError as error:
            details = {"cause": str(error).splitlines()}
            raise StepFailed(
                step.line, "cannot read the report", step.code, details=details
            ) from None
        self.figures |= verdicts.keyed(step.metrics, figures)
        previous = verdicts.last_figures(self.history(), self.scenario, self.host)
        if complaints := verdicts.regressions(figures, step.metrics, previous):
            raise StepFailed(step.line, complaints[0], step.code, details={"also": complaints[1:]})
