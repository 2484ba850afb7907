"""Run a page's real text against stand-ins, in a sandbox."""

from .sandbox import require_sandbox, why_no_sandbox
from .stage import Rehearsal, Stage
from .unchecked import UncheckedItem

__all__ = ["Rehearsal", "Stage", "UncheckedItem", "require_sandbox", "why_no_sandbox"]
