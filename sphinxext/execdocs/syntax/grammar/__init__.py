"""What command lines a tool accepts. The static check and the rehearsal both read them here.

A rehearsal loads this package for every call of a stand-in, so it imports little: neither
`typing`, `dataclasses` nor `pathlib`.
"""

from .findings import WordFinding
from .model import Grammar, Parameter
from .reading import Given, Reading
from .shelf import grammar_of, launchers, programs, read_command_line

__all__ = [
    "Given",
    "Grammar",
    "Parameter",
    "Reading",
    "WordFinding",
    "grammar_of",
    "launchers",
    "programs",
    "read_command_line",
]
