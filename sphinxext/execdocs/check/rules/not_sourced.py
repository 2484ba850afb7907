"""A script that only sets variables is run and not sourced, so the variables are lost. The rule
goes by the script's code if it has a checkout. With `--strict`, it also goes by the name.
"""

from ...syntax.commands import SHELLS
from ..findings import Findings
from ..scenario.invocation import Invocation
from ..scenario.variables import FOR_SOURCING

EXAMPLE = ".venv/bin/activate"


def check_command(call: Invocation) -> Findings:
    *runner, path = call.command.words
    if call.started == (len(runner), "file") and {*runner} <= {*SHELLS} and not call.command.prefix:
        lines = call.file.tree.text_of(call.file.path).split("\n") if call.file else []
        code = [line for line in map(str.strip, lines) if line and not line.startswith("#")]
        only_sets = bool(code) and all(line.startswith("export ") for line in code)
        if only_sets or (not code and FOR_SOURCING.match(path)):
            message = f"what `{path}` sets is lost when it ends; write `. {path}`"
            yield call.finding(0, message, sure=only_sets or path.endswith("bin/activate"))
