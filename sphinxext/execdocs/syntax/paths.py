"""A path from a step's option, as a shell word."""

import re
import shlex

_LIVE_PARTS = re.compile(r"(\$\w+|\$\{\w+\}|[*?]|\[[!\w-]+\])")


def glob_word(path: str) -> str:
    """Quote a path for bash, but let its wildcards, `~` and variables keep their meaning."""
    if path.startswith("~/"):
        path = "$HOME" + path[1:]
    word = ""
    for index, part in enumerate(_LIVE_PARTS.split(path)):
        if index % 2:
            word += f'"{part}"' if part.startswith("$") else part
        elif part:
            word += shlex.quote(part)
    return word
