"""Run a page's real text against stand-ins, in a sandbox."""

from .sandbox import require_sandbox, sandbox_problem
from .stage import Rehearsal, Stage
from .unchecked import UncheckedItem

__all__ = ["Rehearsal", "Stage", "UncheckedItem", "require_sandbox", "sandbox_problem"]
