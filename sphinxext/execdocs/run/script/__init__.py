"""The download: what a scenario needs, beyond the runner's guards, to be one bash file."""

from .layout import script_for

__all__ = ["script_for"]
