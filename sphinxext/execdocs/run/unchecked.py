"""The steps of a scenario that were not understood, not guarded or not run.

A scenario with any such step is not a pass, and a strict run fails it.
"""


class Unchecked:
    """Collects a reason for each line of a page that the run cannot vouch for."""

    def __init__(self) -> None:
        self.source, self.line = "", 0  # of the running statement; the engine keeps them current
        self.entries: list[tuple[str, int, str]] = []  # source, line, reason

    def add(self, reason: str, line: int | None = None) -> None:
        """Name the running statement, or another line of its page. The step carries on."""
        self.entries.append((self.source, line or self.line, reason))
