"""A `python` block, or an example in a `pycon` block, does not parse with the Python that runs the
check. An outline, an excerpt, a signature or a printed object needs `--strict`.
"""

import re

from ..block import PythonCode
from ..findings import BlockFinding, Findings, printable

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
_ALWAYS_WRONG = ("forgot a comma", "does not match", "unterminated", "Missing paren", "repeated")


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
    reason = re.sub(r" (\(detected at|on) line \d+\)?", "", error.msg)
    message = f"Python cannot parse this: {printable(reason)}; mend it, or use a `text` block"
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
    if "U+" in reason:  # A word processor's characters are mistakes, and mathematics is not.
        return "U+00A0" in reason or "U+201" in reason or "U+200" in reason
    if "indented block" in reason:  # A comment may stand for the body.
        above = "\n".join(code.split("\n")[:row]).rstrip().rpartition("\n")[2]
        is_body = bool(line) and not line.endswith(":") and not line.startswith(("def ", "@"))
        return is_body and not above.startswith("  ")
    if "expected ':'" in reason:  # A signature has no body.
        return bool(below) and below[0][0].isspace() and not below[0].lstrip().startswith("def")
    is_signature = "->" in line or re.search(r"\(\*|, \*,|\w: [A-Za-z]", line.partition("{")[0])
    is_excerpt = line.startswith(("except", "finally", "else", "elif")) or "assign to" in reason
    return any(each in reason for each in _ALWAYS_WRONG) or not (is_signature or is_excerpt)
