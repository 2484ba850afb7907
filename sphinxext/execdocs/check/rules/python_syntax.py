"""A `python` block, or an example in a `pycon` block, does not parse with the Python that runs the
check. With no `--strict`, it reports only what no excerpt, outline or signature explains, such as
a lost comma, quote or bracket.
"""

import re

from ..block import PythonCode
from ..findings import BlockFinding, Findings

# `...` that stands for arguments or items: a line of its own, or last in its brackets.
_ELISION = re.compile(
    r"(?m)^[ \t]*(\.\.\.|…),?[ \t]*(#.*)?$|(?<=,)[ \t]*(\.\.\.|…)(?=[ \t]*[)}\]])"
)
_TEXT = re.compile(r'''(?s:""".*?""")|(["']).*?\1|#.*''')
_NOT_CODE = re.compile(
    r"""(?mx) \.\.\. | … | \bxxx | <[A-Za-z][^<>\n]*> | \{your | =[ ]*$ | ^\s*[!%$]  # an outline
    | ^\s*\(\w+\):\ [A-Z] | ^\s*=\  | ^\[[\w.-]+\]$  # a printed model, a derivation, TOML
    """
)
_STATEMENT = re.compile(
    r"(import|from|def|class|for|if|with|while|try|async|print|return)\b"
    r"|(?![\w.]+=[\w./-]+( \w|$))[\w.]+(, \w+)* ?= ?\S|[a-z_][\w.]*\("
)
# Mistakes that no way of shortening code explains.
_ALWAYS_WRONG = re.compile(
    r"forgot a comma|does not match|unterminated|Missing paren|repeated|trailing comma"
    r"|after dictionary key|U\+(00A0|20[01])"  # The last are a word processor's characters.
)


def check_python(python: PythonCode) -> Findings:
    if not (error := python.error):
        return
    # An outline may leave things out, but still needs the commas between those that it shows.
    code = _ELISION.sub("", python.text)
    other = PythonCode(code).error
    if other and "forgot a comma" in other.msg:
        error = other
    else:
        code = python.text
    row = min(max((error.lineno or 1) - 1, 0), code.count("\n"))
    reason = error.msg.partition(" (detected at line")[0].partition(" on line ")[0]
    message = f"Python cannot parse this: {reason}; mend it, or use a `text` block"
    yield BlockFinding(python.offset + row, message, _is_sure(code, row, error.msg))


def _is_sure(code: str, row: int, reason: str) -> bool:
    bare = _TEXT.sub(
        lambda text: "" if text[0][0] == "#" else "0" + "\n" * text[0].count("\n"), code
    )
    lines = bare.split("\n")
    shown = [line for line in lines if line.strip()]
    if not shown or shown[0][0].isspace() or _NOT_CODE.search(bare):
        return False
    starts = [line for line in lines[: row + 1] if line[:1] not in " \t)]}"]
    if not all(_STATEMENT.match(line) for line in [shown[0], *starts[-1:]] if line[0] != "@"):
        return False
    line, below = lines[row].strip(), [each for each in lines[row + 1 :] if each.strip()]
    if "indented block" in reason:  # A comment may stand for the body.
        header = max((n for n in range(row) if lines[n].strip()), default=0)
        is_filled = any(each[:1].isspace() for each in code.split("\n")[header:row])
        is_body = bool(line) and not line.endswith(":") and not line.startswith(("def ", "@"))
        return is_body and not is_filled
    if "expected ':'" in reason:  # A signature has no body.
        return bool(below) and below[0][0].isspace() and not below[0].lstrip().startswith("def")
    if "never closed" in reason:  # An excerpt may stop in the middle of a list.
        return not bare.rstrip().endswith((",", "(", "[", "{"))
    # What an f-string may hold depends on the version of Python.
    return "f-string" not in reason and bool(_ALWAYS_WRONG.search(reason))
