"""The names of the static rules, and what a rule reports."""

from typing import NamedTuple

RULES = (
    "missing-continuation",
    "broken-continuation",
    "dangling-continuation",
    "unicode-dash",
    "curly-quote",
    "invisible-character",
    "unicode-punctuation",
    "shell-syntax",
    "python-syntax",
    "placeholder",
    "link-markup",
    "output-in-commands",
    "prompt",
    "spaced-assignment",
    "unset-variable",
    "export-swallows-command",
    "repeated-command",
    "missing-option-value",
    "device-path",
    "package-commas",
    "unquoted-version",
    "sudo-redirect",
    "tag-mismatch",
    "typed-tag",
    "shellcheck",
)


class Fault(NamedTuple):
    offset: int  # lines from the top of the block
    rule: str
    message: str
    subject: str = ""  # the placeholder, variable or prompt, which a page may show on purpose
