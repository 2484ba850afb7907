"""From doctrees to the plan. Importing this package does not import Sphinx."""

from .loading import load_plan, scenarios_under
from .store import scenarios_in

__all__ = ["load_plan", "scenarios_in", "scenarios_under"]
