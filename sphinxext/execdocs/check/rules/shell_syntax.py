"""A quote, bracket, `if` or here-document is not closed, or a token is out of place. `bash -n`,
which runs nothing, confirms each finding. On a host with no bash, tree-sitter alone decides.
"""

import re
import shutil
import subprocess

from ...plain import UNKNOWN
from ..findings import BlockFinding, Findings
from ..script import Script

EXAMPLE = "echo 'done"
ORDER = 90

# tree-sitter accepts some of these where bash does not.
_DOUBTFUL = {"heredoc_start", "subshell", ";;"}
_RESERVED = {"then", "else", "elif", "fi", "do", "done", "esac", "in", "}", "]]"}
_ERROR = re.compile(
    r"here-document at line (\d+) .*wanted `(.*)'|line (\d+): (?!warning)(?:syntax error:? )?(.*)"
)


def check_text(script: Script) -> Findings:
    is_doubtful = any(node.type in _DOUBTFUL for node in script.nodes)
    is_doubtful |= any(each.name in _RESERVED for each in script.commands)
    if not (is_doubtful or script.root.has_error):
        return
    if not (bash := shutil.which("bash")):
        for node in [node for node in script.nodes if node.is_error or node.is_missing][:1]:
            message = "this does not parse as bash; look for an unclosed quote, bracket or block"
            yield script.finding(node.start_byte, message)._replace(garbles=True)
        return
    code = script.code.encode(errors="replace").replace(b"\0", b"") + b"\n"
    command = [bash, "--norc", "-n", "-O", "extglob"]
    said = subprocess.run(command, input=code, env={"LC_ALL": "C"}, capture_output=True).stderr
    if error := _ERROR.search(said.decode(errors="replace")):
        row = max(int(error[1] or error[3]) - 1, 0)
        row = row if row < len(script.lines) else script.row(script.root.children[-1].start_byte)
        reason = f"no line holds just `{error[2]}`; add one" if error[1] else _plain(error[4])
        # The rest of a command may pass for its output, and brackets may hold a remark.
        is_notation = "token `(`" in reason or any(map(script.lines[row].count, ("...", UNKNOWN)))
        sure = not (is_notation or (script.output and "token" not in reason))
        message = f"bash cannot parse this: {reason}"
        yield BlockFinding(script.offset + row, message, sure, garbles=True)


def _plain(reason: str) -> str:
    """Bash's message, with a remedy."""
    if "end of file" in reason:
        return "the block ends inside a command; add its `fi`, `done`, bracket or last part"
    reason = f"{reason[:-1]}`" if reason.endswith("'") else reason
    if "matching" in reason:
        return f"the closing {reason.rpartition(' ')[2]} is missing; add it"
    return f"{reason.removeprefix('near ')}; quote it or delete it"
