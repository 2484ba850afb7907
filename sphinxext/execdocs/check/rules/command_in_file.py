"""A command stands inside the here-document of a settings file."""

import re

from ..findings import Findings
from ..script import Script, ancestors

EXAMPLE = "cat > acme.conf <<EOF\nlevel 3\necho 'Pin: 500' | sudo tee /etc/acme.pin\nEOF"
STRICT = True

_COMMAND = re.compile(r"(?m)^[ \t]*(echo .*(\| *(sudo )?tee |> ?/)|sudo [a-z][\w-]* [^=])")
_SETTINGS_FILE = re.compile(
    r"(>|\btee( -\S+)*) *(/etc/(apt|yum|zypp|modprobe|sysctl|udev)\S*"
    r"|\S+\.(conf|repo|list|pin|pref|ini|cfg|rules|json))(\s|$)"
)


def check_text(script: Script) -> Findings:
    for body in (node for node in script.nodes if node.type == "heredoc_body"):
        statement = next((n for n in ancestors(body) if n.type == "redirected_statement"), body)
        head, text = script.code[statement.start_byte : body.start_byte], script.text(body)
        line = _COMMAND.search(text)
        if line and _SETTINGS_FILE.search(head):
            message = (
                "this command is written into the file, and does not run; move it below the end"
            )
            yield script.finding(body.start_byte + line.start(1), message)
