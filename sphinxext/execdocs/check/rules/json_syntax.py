"""An option's value is meant as a JSON object, but does not parse, loses its quotes to the shell,
or has a variable that single quotes keep from being filled in. Python's notation is accepted,
except for `curl`.
"""

import json
import re

from ..block import PythonCode
from ..findings import Findings, shorten
from ..scenario.invocation import Invocation

EXAMPLE = """curl localhost -d '{"a": 1 "b": 2}'"""

# Their arguments in braces are a language of their own, or YAML, or just text.
_NOT_JSON = frozenset("awk echo printf grep sed jq yq kubectl oc helm ros2 rostopic".split())
_OBJECT = re.compile(r"""(?:--[\w.-]+=)?(?P<quote>['"]?)\{\s*\\?"\w""")
_VARIABLE = re.compile(r"""(?:(?<=: )|(?<=: ")|(?<=:"))\$(\{[A-Za-z]\w*\}|[A-Z][A-Z\d_]+\b)""")
_LEFT_TO_THE_READER = re.compile(r".?(<\w|\.\.\.|…|\$\{_\}|\{\w+\}|#|//)|\{\{", re.DOTALL)


def check_command(call: Invocation) -> Findings:
    command = call.command
    if command.name in _NOT_JSON or not any("{" in word for word in command.words):
        return
    for index, typed in enumerate(call.script.as_typed(command)):
        start = _OBJECT.match(typed)
        if not start or not (typed.startswith("--") or command.words[index - 1].startswith("-")):
            continue
        text = typed[start.end("quote") : -1]
        if start["quote"] != "'":
            if "\\" not in start[0] and re.match(r'[\w.-]*" *:', typed[start.end() :]):
                message = "the shell removes the quotes in this JSON; put it in single quotes"
                yield call.finding(index, message)
        elif not typed.endswith("'") or "'" in text or "“" in text:
            continue  # It is pieced together, or another rule reports it.
        elif command.name == "curl" and (variable := _VARIABLE.search(text)):
            message = f"single quotes keep `{variable[0]}` from being filled in"
            yield call.finding(index, f"{message}; close them around it")
        elif (error := _error_in(text)) and (command.name == "curl" or PythonCode(text).error):
            near = " ".join(shorten(text[max(error.pos - 25, 0) : error.pos + 15]).split())
            reason = error.msg.removesuffix(" at").removesuffix(" starting").lower()
            yield call.finding(index, f"this is not JSON: {reason}, near `{near}`")


def _error_in(text: str) -> json.JSONDecodeError | None:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        more_objects = error.msg == "Extra data" and text[error.pos] == "{"
        if not (more_objects or _LEFT_TO_THE_READER.match(text, error.pos - 1)):
            return error
    except (ValueError, RecursionError):
        pass  # too long a number, or too deep, for Python alone
    return None
