"""An exception in Sphinx, in an extension or in conf.py, as a finding."""

import traceback
from pathlib import Path

from ..plan import Finding


def finding_for(error: BaseException, root: Path, reading: Path) -> Finding:
    """A finding at the project's own line that raised, or else at the file being read."""
    from sphinx.errors import ConfigError

    cause = error
    while cause.__cause__:
        cause = cause.__cause__
    frames = traceback.extract_tb(cause.__traceback__)
    places = [(frame.filename, frame.lineno or 0) for frame in frames]
    text = f"{type(cause).__name__}: {cause}"
    if isinstance(cause, SyntaxError) and cause.filename:
        places.append((cause.filename, cause.lineno or 0))
        text = f"SyntaxError: {cause.msg}"
    own = [(f, n) for f, n in places if Path(f).is_relative_to(root) and "site-packages" not in f]
    source, line = own[-1] if own else (str(reading), 0)
    in_conf = bool(own) or isinstance(error, ConfigError)
    return Finding(source, line, "conf" if in_conf else "sphinx", " ".join(text.split()))
