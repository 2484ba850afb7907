"""The name of a well-known program has a typo or a capital, or is glued to its first argument. The
rule also finds `$(NAME)` for `${NAME}`. Whether a program is installed is not checked, so a
typo needs `--strict` unless a subcommand or a script follows it.
"""

import re
from collections.abc import Sequence

from ...syntax.grammar import grammar_of, launchers, programs
from ...syntax.programs import PROGRAMS, is_program
from ...typos import typo_of
from ..findings import Findings, shorten
from ..scenario.invocation import Invocation
from ..script import node_of

EXAMPLE = "sudo atp-get install cmake"
ORDER = 11

_NOUNS = {"version", "image", "images", "container", "config", "branch", "commit", "tag", "status"}
_LOOKALIKES = {"kubectx"}  # real programs that are one keystroke from a well-known one
_GLUED = re.compile(r"(cd(?=[.~/])|(?:ls|cat|source|bash)(?=\.\w*/|\.\./|~/))(\S+)")


def check_command(call: Invocation) -> Findings:
    word, *arguments = call.command.words
    parent, meant, sure = node_of(call.command).parent, None, True
    is_known = is_program(word) or word in programs() | launchers() | _LOOKALIKES
    is_known |= any(word in each.scripts for each in call.packages)
    if call.names_a_variable and (word.isupper() or "_" in word) and not arguments:
        if parent and parent.type == "command_substitution":
            yield call.finding(0, f"`$({word})` runs a program of that name; write `${{{word}}}`")
    elif glued := _GLUED.fullmatch(word):
        meant = " ".join(glued.groups())
    elif is_capitalised(call.command.words):
        meant = word.lower()
    elif arguments and not is_known and word.islower() and word.replace("-", "").isalnum():
        meant = _program_meant(word, arguments[0]) or _two_words(word)
        is_script = arguments[0].endswith((".py", ".sh")) and sorted(word) == sorted(meant or "")
        sure = bool(meant and (" " in meant or is_script or _has_subcommand(meant, arguments[0])))
    if meant:
        message = f"no program is called `{shorten(word)}`; did you mean `{shorten(meant)}`?"
        yield call.finding(0, message, sure=sure)._replace(garbles=True)


def is_capitalised(words: Sequence[str]) -> bool:
    """Whether this is a well-known command but for a capital, as an editor starts a sentence."""
    name, following = words[0].lower(), "".join(words[1:2])
    if not words[0].istitle() or not is_program(name):
        return False
    is_verb = _has_subcommand(name, following) and following not in _NOUNS
    return (
        is_verb or following.endswith((".py", ".sh")) or (name == "sudo" and is_program(following))
    )


def _has_subcommand(program: str, word: str) -> bool:
    grammar = grammar_of(program)
    return bool(grammar and word in grammar.commands)


def _program_meant(word: str, following: str) -> str | None:
    """Programs are often named by adding a letter to another's name, as `gmake` and `dockerd` are.

    So only a typo inside a long name counts, or two letters in the wrong order.
    """
    name = word.rstrip("0123456789")
    known = sorted(PROGRAMS | programs() | launchers())
    swapped = [each for each in known if sorted(each) == sorted(name)]
    inside = [e for e in known if len(e) > 5 and e[0] == name[:1] and not name.startswith(e)]
    with_verb = (each for each in swapped if _has_subcommand(each, following))
    meant = next(with_verb, None) or typo_of(name, swapped + inside)
    return meant and meant + word[len(name) :]


def _two_words(word: str) -> str | None:
    for cut in range(3, min(len(word) - 1, 12)):
        first, second = word[:cut], word[cut:]
        if _has_subcommand(first, second) or (first == "sudo" and is_program(second)):
            return f"{first} {second}"
    return None
