"""Run a page's real text against stand-ins, in a sandbox."""

from .gaps import Gap
from .sandbox import require_sandbox, sandbox_problem
from .stage import Rehearsal, Stage

__all__ = ["Gap", "Rehearsal", "Stage", "require_sandbox", "sandbox_problem"]
