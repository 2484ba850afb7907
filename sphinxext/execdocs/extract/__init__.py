"""From doctrees to the plan. Importing this package does not import Sphinx."""

from .loading import findings_under, held_back_under, load_plan, scenarios_under

__all__ = ["findings_under", "held_back_under", "load_plan", "scenarios_under"]
