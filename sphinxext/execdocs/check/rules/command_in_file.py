"""A command stands inside the here-document of a settings file."""

import re

from ..findings import Findings
from ..script import HERE_DOCUMENT, Script

EXAMPLE = "cat > acme.conf <<EOF\nlevel 3\necho 'Pin: 500' | sudo tee /etc/acme.pin\nEOF"
STRICT = True

_COMMAND = re.compile(r"(?m)^[ \t]*(echo .*(\| *(sudo )?tee |> ?/)|sudo [a-z][\w-]* [^=])")
_SETTINGS = (".conf", ".repo", ".list", ".pin", ".pref", ".ini", ".cfg", ".rules", ".json")


def check_text(script: Script) -> Findings:
    for match in _COMMAND.finditer(script.code):
        if script.zones[match.start(1)] == HERE_DOCUMENT:
            opening = script.lines[script.row(script.code.rfind("<<", 0, match.start()))].split()
            if any(word.endswith(_SETTINGS) or word.startswith("/etc/apt") for word in opening):
                message = "this command is written into the file; move it below the file's end"
                yield script.finding(match.start(1), message)
