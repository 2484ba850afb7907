"""With `--shellcheck`, each finding of [ShellCheck](https://www.shellcheck.net) is reported at the
page's line, with its code. Its rules about unused and unset variables and sourced files are off,
because it sees one block at a time. `# shellcheck disable=SC2086` in the block silences one code.
If ShellCheck is not installed, the status is 2.
"""

import json
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..findings import BlockFinding, Findings
from ..scenario.journey import Journey

_OPTIONS = [
    "--norc",
    "--shell=bash",
    "--format=json1",
    "--exclude=SC1090,SC1091,SC2034,SC2153,SC2154",
]
_BATCH = 500


def check_all(journeys: Sequence[Journey]) -> Findings:
    """Run ShellCheck on every block. Raises OSError if it is missing or fails."""
    if not (program := shutil.which("shellcheck")):
        raise FileNotFoundError("--shellcheck needs `shellcheck` on PATH; install ShellCheck")
    blocks = {step: block for journey in journeys for step, block in journey.blocks.items()}
    scripts = [(step, script) for step, block in blocks.items() for script in block.scripts]
    with TemporaryDirectory() as folder:
        for number, (_, script) in enumerate(scripts):
            Path(folder, str(number)).write_bytes(script.code.encode(errors="replace") + b"\n")
        for first in range(0, len(scripts), _BATCH):
            files = map(str, range(len(scripts))[first : first + _BATCH])
            result = subprocess.run([program, *_OPTIONS, *files], cwd=folder, capture_output=True)
            if result.returncode not in {0, 1}:
                raise OSError(f"ShellCheck failed: {result.stderr.decode(errors='replace')}")
            for comment in json.loads(result.stdout)["comments"]:
                step, script = scripts[int(comment["file"])]
                offset = script.offset + min(comment["line"], len(script.lines)) - 1
                yield BlockFinding(offset, f"SC{comment['code']}: {comment['message']}", step=step)
