"""The name of a well-known program has a typo or a capital, or is glued to its first argument, or
`$(NAME)` stands for `${NAME}`. A typo needs `--strict` unless a subcommand or a script follows it.
"""

import re
from collections.abc import Sequence

from ...syntax.grammar import grammar_of, launchers, programs
from ...syntax.programs import PROGRAMS, is_program
from ...typos import typo_of
from ..findings import Findings
from ..scenario.journey import Journey

EXAMPLE = "sudo atp-get install cmake"

_KNOWN = sorted(PROGRAMS | programs() | launchers() | {"kubectx"})
_NOUNS = {"version", "image", "images", "container", "config", "branch", "commit", "tag", "status"}
_GLUED = re.compile(
    r"(cd(?=[.~/])|(?:ls|cat|source|bash)(?=\.\w*/|\.\./|~/)|sudo(?=apt)|pip3?(?=install$))(\S+)"
)


def check_scenario(journey: Journey) -> Findings:
    variables = {script.text(node.children[0]) for _, script, node in journey.assignments()}
    for call in (call for call in journey.calls if not call.script.is_garbled):
        word, following = [*call.command.words, ""][:2]
        meant, sure = None, True
        is_own = any(word in each.scripts for each in call.installed)
        is_known = is_own or word in _KNOWN or is_program(word)
        if word in variables and word.isupper() and f"$({word})" in call.script.code:
            yield call.finding(0, f"`$({word})` runs a program of that name; write `${{{word}}}`")
        elif glued := _GLUED.fullmatch(word):
            meant = " ".join(glued.groups())
        elif is_capitalised(call.command.words):
            meant = word.lower()
        elif following and not is_known and word.islower() and word.replace("-", "").isalnum():
            meant = _program_meant(word, following)
            is_script = following.endswith((".py", ".sh")) and sorted(word) == sorted(meant or "")
            sure = is_script or _has_subcommand(meant or "", following)
        if meant:
            message = f"no program is called `{word}`; did you mean `{meant}`?"
            yield call.finding(0, message, sure=sure)


def is_capitalised(words: Sequence[str]) -> bool:
    """Whether this is a well-known command but for a capital, as an editor starts a sentence."""
    name, following = words[0].lower(), "".join(words[1:2])
    is_verb = _has_subcommand(name, following) and following not in _NOUNS
    has_operand = following.endswith((".py", ".sh")) or (name == "sudo" and is_program(following))
    return words[0].istitle() and is_program(name) and (is_verb or has_operand)


def _has_subcommand(program: str, word: str) -> bool:
    grammar = grammar_of(program)
    return bool(grammar and word in grammar.commands)


def _program_meant(word: str, following: str) -> str | None:
    """The program with two letters swapped or a typo inside. `gmake` and `dockerd` are no typos."""
    name = word.rstrip("0123456789")
    swapped = [each for each in _KNOWN if sorted(each) == sorted(name)]
    inside = [e for e in _KNOWN if len(e) > 5 and e[0] == name[:1] and not name.startswith(e)]
    with_verb = (each for each in swapped if _has_subcommand(each, following))
    meant = next(with_verb, None) or typo_of(name, swapped + inside)
    return meant and meant + word[len(name) :]
