"""Whether a Python block parses."""

import ast
import doctest
import re
import warnings
from collections.abc import Iterator

from .rules import Fault


def python_faults(code: str, *, session: bool) -> Iterator[Fault]:
    if not session:
        yield from _parse(code, 0)
        return
    try:
        examples = doctest.DocTestParser().get_examples(code)
    except ValueError as error:
        line = re.match(r"line (\d+)", str(error))
        message = "doctest cannot read this; put a space after each prompt, and align the lines"
        yield Fault(int(line[1]) - 1 if line else 0, "python-syntax", message)
        return
    for example in examples:
        if "Error" not in (example.exc_msg or ""):
            yield from _parse(example.source, example.lineno)


def _parse(code: str, offset: int) -> Iterator[Fault]:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError as error:
        row = min(max((error.lineno or 1) - 1, 0), code.count("\n"))
        if code.split("\n")[row].startswith(">>>"):
            message = "the prompt `>>>` would be pasted with the code; use a `pycon` block"
            yield Fault(offset + row, "prompt", message)
        else:
            reason = re.sub(r" (\(detected at|on) line \d+\)?", "", error.msg)
            message = f"Python cannot parse this: {reason}; mend it, or use a `text` block"
            yield Fault(offset + row, "python-syntax", message)
    except (ValueError, RecursionError, MemoryError) as error:
        reason = str(error) or "it is nested too deeply"
        yield Fault(offset, "python-syntax", f"Python cannot parse this: {reason}")
