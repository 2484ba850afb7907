"""An option has no value, or takes the next option as its value. For a program with no grammar,
`--strict` knows `--model`, `--port` and `--dtype`.
"""

from itertools import pairwise

from ..findings import Findings
from ..scenario.invocation import Invocation
from ..scenario.operands import is_python

EXAMPLE = "docker run --name --rm acme/app:1"
ORDER = 14


def check_command(call: Invocation) -> Findings:
    for index, (option, value) in enumerate(pairwise(call.command.words)):
        is_module = (index, option) == (1, "-m") and is_python(call.command.name)
        is_valued = is_module or (
            option in {"--model", "--port", "--dtype"} and not call.own_reading
        )
        if is_valued and value[:1] == "-" and value.lstrip("-")[:1].isalpha() and value != "--help":
            message = f"`{option}` takes `{value}` as its value; give it one"
            yield call.finding(index, message, sure=is_module, garbles=True)
            return
    yield from call.grammar_findings("missing-value")
