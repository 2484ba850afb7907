"""A quote, bracket, `if` or here-document is not closed, or a token is out of place. `bash -n`,
which runs nothing, confirms each finding. On a host with no bash, tree-sitter alone decides.
"""

import re
import shutil
import subprocess

from ...plain import UNKNOWN
from ..findings import BlockFinding, Findings, shorten
from ..script import Script

EXAMPLE = "echo 'done"
ORDER = 90

# Where they are out of place, tree-sitter takes these for the names of programs.
_RESERVED = frozenset("then else elif fi do done esac in } ]]".split())
_BASH_SECONDS = 10


def check_text(script: Script) -> Findings:
    suspects = [
        node.start_byte
        for node in script.nodes
        if node.is_error
        or node.is_missing
        or node.type in {"heredoc_start", "subshell", ";;"}
        or (node.type == "command_name" and script.text(node) in _RESERVED)
    ]
    bash = shutil.which("bash") if suspects else None
    if bash and (error := _ask(bash, script)):
        row, reason = error
        if row >= len(script.lines):
            row = script.row(script.root.children[-1].start_byte)
        # The rest of a command may pass for its output, and brackets may hold a remark.
        line = script.lines[row]
        is_notation = "token `(`" in reason or "..." in line or UNKNOWN in line
        sure = not (is_notation or (script.output and "token" not in reason))
        message = f"bash cannot parse this: {reason}"
        yield BlockFinding(script.offset + row, message, sure, garbles=True)
    elif not bash and script.root.has_error:
        message = "this does not parse as bash; look for an unclosed quote, bracket or block"
        yield script.finding([*suspects, 0][0], message)._replace(garbles=True)


def _ask(bash: str, script: Script) -> tuple[int, str] | None:
    """The row and the reason of bash's first error. With `-n` it runs nothing."""
    try:
        said = subprocess.run(
            [bash, "--norc", "-n", "-O", "extglob"],
            input=script.code.encode(errors="replace").replace(b"\0", b"") + b"\n",
            env={"LC_ALL": "C"},
            capture_output=True,
            timeout=_BASH_SECONDS,
        ).stderr.decode(errors="replace")
    except subprocess.TimeoutExpired:
        return 0, "it is nested too deeply"
    if match := re.search(r"here-document at line (\d+) .*wanted `(.*)'", said):
        return max(int(match[1]) - 1, 0), f"no line holds just `{shorten(match[2])}`; add one"
    if not (match := re.search(r"line (\d+): (?!warning)(?:syntax error:? )?(.*)", said)):
        return None
    reason = re.sub(r"`(.*)'$", r"`\1`", match[2])
    if "end of file" in reason:
        reason = "the block ends inside a command; add its `fi`, `done`, bracket or last part"
    elif "matching" in reason:
        reason = f"the closing {reason.rpartition(' ')[2]} is missing; add it"
    else:
        reason = f"{shorten(reason.removeprefix('near '))}; quote it or delete it"
    return max(int(match[1]) - 1, 0), reason
