"""A Python block calls a function or class of the project's package with a keyword that it does
not take, or without an argument that it requires.
"""

import ast

from ...plan.findings import did_you_mean
from ..findings import Findings, shorten
from ..scenario.journey import Journey
from ..scenario.snippets import calls_into_checkout


def check_scenario(journey: Journey) -> Findings:
    for snippet, call, callee in calls_into_checkout(journey):
        if not (signature := snippet.api.signature(callee)):
            continue
        name, given = shorten(ast.unparse(call.func)), [each.arg for each in call.keywords]
        takes = signature.keywords
        unknown = [e for e in call.keywords if e.arg and takes is not None and e.arg not in takes]
        for keyword in unknown:
            hint = did_you_mean(keyword.arg or "", takes or ())
            yield snippet.finding(keyword, f"`{keyword.arg}` is not a keyword of `{name}`{hint}")
        passed = {*signature.positional[: len(call.args)], *given}
        missing = [each for each in signature.required if each not in passed]
        is_starred = None in given or any(isinstance(each, ast.Starred) for each in call.args)
        if missing and not unknown and not is_starred:
            # `...` or a comment may stand for the arguments that a page leaves out.
            lines = snippet.step.code.split("\n")[snippet.offset :][
                call.lineno - 1 : call.end_lineno
            ]
            is_outline = any("..." in line or line.lstrip().startswith("#") for line in lines)
            message = f"`{name}` requires `{'`, `'.join(missing)}`"
            yield snippet.finding(call, message, sure=not is_outline)
