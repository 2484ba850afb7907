"""Look at files as the scenario's shell sees them, which may be from inside a container."""

import base64
import os
import re
import shlex
import time

from ..plan.text import MAX_FILE_BYTES
from ..syntax.paths import glob_word
from .session import Session

# The kernel stamps files with a clock that lags by up to one tick.
_CLOCK_TICK = 0.011


class FileWatch:
    """Tells which files a step wrote. One left by an earlier step does not count."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._folder = session.ask("pwd").rstrip("\n")
        self._since = time.time()
        time.sleep(_CLOCK_TICK)

    def written(self, pattern: str) -> list[str]:
        """Matches, oldest first, from the folder that the step ended in or began in."""
        words = glob_word(pattern)
        if not pattern.startswith(("/", "~", "$")):
            words += f" {shlex.quote(self._folder)}/{words}"
        listing = self._session.ask(f"shopt -s globstar; command -p stat -Lc '%Z %z|%n' -- {words}")
        changes = []
        for seconds, fraction, name in re.findall(
            r"^(\d+) [^.|]*\.?(\d*)[^|]*\|(.*)", listing, re.M
        ):
            # Some `stat` programs know only whole seconds.
            changed = float(f"{seconds}.{fraction.rstrip('0') or '999999'}")
            if changed >= self._since:
                changes.append((changed, name))
        return [name for _, name in sorted(changes)]


def read_file(session: Session, name: str) -> bytes:
    limited = f"command -p head -c {MAX_FILE_BYTES + 1} <{shlex.quote(name)}"
    return base64.b64decode(os.fsencode(session.ask(f"{limited} | command -p base64")))
