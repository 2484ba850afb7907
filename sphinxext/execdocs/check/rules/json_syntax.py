"""An option's value is meant as a JSON object, but does not parse, loses its quotes to the shell,
or has a variable in single quotes. Python's notation is accepted, except for `curl`.
"""

import json
import re

from ..block import PythonCode
from ..findings import Findings
from ..scenario.invocation import Invocation
from ..script import TAKE_TEXT, node_of

EXAMPLE = """curl localhost -d '{"a": 1 "b": 2}'"""

_NOT_JSON = TAKE_TEXT | {"awk", "jq", "yq", "kubectl", "oc", "helm", "ros2", "rostopic"}
_OBJECT = re.compile(r"""(?:--[\w.-]+=)?(?:'(?=\{\s*"\w)([^'“]*)'$|"?\{\s*"\w[\w.-]*" *:)""")
_VARIABLE = re.compile(r"""(?:(?<=: )|(?<=: ")|(?<=:"))\$(\{[A-Za-z]\w*\}|[A-Z][A-Z\d_]+\b)""")
_LEFT_TO_THE_READER = re.compile(r"(?s).?(<\w|\.\.\.|…|\$\{_\}|\{\w+\}|#|//|\{)")


def check_command(call: Invocation) -> Findings:
    command, is_curl = call.command, call.command.name == "curl"
    as_typed = {part.start_byte: call.script.text(part) for part in node_of(command).children}
    for index, start in enumerate(() if command.name in _NOT_JSON else command.starts):
        typed = as_typed[start]
        is_value = typed.startswith("--") or command.words[index - 1].startswith("-")
        if not is_value or not (match := _OBJECT.match(typed)):
            continue
        if not (text := match[1]):
            yield call.finding(index, "the shell removes this JSON's quotes; put it in single ones")
        elif is_curl and (variable := _VARIABLE.search(text)):
            yield call.finding(index, f"single quotes keep `{variable[0]}` from being filled in")
        elif (error := _error_in(text)) and (is_curl or PythonCode(text).error):
            near = " ".join(text[max(error.pos - 25, 0) : error.pos + 15].split())
            reason = error.msg.removesuffix(" at").removesuffix(" starting").lower()
            yield call.finding(index, f"this is not JSON: {reason}, near `{near}`")


def _error_in(text: str) -> json.JSONDecodeError | None:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return None if _LEFT_TO_THE_READER.match(text, error.pos - 1) else error
    except (ValueError, RecursionError):
        pass  # too long a number, or too deep, for Python alone
    return None
