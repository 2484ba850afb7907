"""A program that is misspelt, or started in a way that cannot work."""

import re
from collections.abc import Sequence

from ...syntax.commands import SHELLS, Command
from ...syntax.grammar import grammar_of, programs
from ...syntax.programs import PROGRAMS, is_program
from ...typos import typo_of
from .script import Complaints, is_literal, node_of, shorten

_OF_THE_SHELL = frozenset("cd source . export ulimit alias unset".split())
_NOUNS = {"version", "image", "images", "container", "config", "branch", "commit", "tag", "status"}
_NEED_ROOT = {"apt", "apt-get", "dnf", "yum", "zypper"}
# Real programs that are one keystroke from a well-known one.
_LOOKALIKES = {"kubectx"}


def is_interpreter(name: str) -> bool:
    """Whether a program's name is that of the Python interpreter."""
    return bool(re.fullmatch(r"python[\d.]*", name))


def misspelt_program(command: Command) -> Complaints:
    """A slip for a well-known program, or one that is glued to its first argument."""
    word = command.words[0]
    is_known = is_program(word) or word in programs() or word in _LOOKALIKES
    if glued := re.fullmatch(
        r"cd(?=[.~/])[\w.~/-]+|(?:ls|cat|source|bash)(?=\.\w*/|\.\./|~/)\S+", word
    ):
        meant: str | None = re.sub(r"^[a-z]+", r"\g<0> ", glued[0])
    elif is_capitalised(command.words):
        meant = word.lower()
    elif command.arguments and not is_known and re.fullmatch(r"[a-z][a-z-]*\d?", word):
        meant = _slip_for(word, command.arguments[0]) or _two_words(word)
    else:
        return
    if meant:
        yield 0, f"no program is called `{shorten(word)}`; did you mean `{shorten(meant)}`?"


def is_capitalised(words: Sequence[str]) -> bool:
    """Whether this is a well-known command but for a capital, as an editor starts a sentence."""
    name, following = words[0].lower(), "".join(words[1:2])
    if not words[0].istitle() or not is_program(name):
        return False
    grammar = grammar_of(name) if name in programs() else None
    is_verb = grammar is not None and following in grammar.commands and following not in _NOUNS
    return (
        is_verb or following.endswith((".py", ".sh")) or (name == "sudo" and is_program(following))
    )


def _slip_for(word: str, following: str) -> str | None:
    """Programs are often named by adding a letter to another's name, as `gmake` and `dockerd` are.

    So only a slip inside a long name counts, or two letters in the wrong order.
    """
    name = word.rstrip("0123456789")
    for short in (each for each in sorted(programs()) if sorted(each) == sorted(name)):
        if (grammar := grammar_of(short)) and following in grammar.commands:
            return short + word[len(name) :]
    if not (meant := typo_of(name, sorted(PROGRAMS | programs()))):
        return None
    swapped = sorted(name) == sorted(meant)
    inside = len(meant) > 5 and name[0] == meant[0] and not name.startswith(meant)
    return meant + word[len(name) :] if swapped or inside else None


def _two_words(word: str) -> str | None:
    for cut in range(3, len(word) - 1):
        first, second = word[:cut], word[cut:]
        grammar = grammar_of(first) if first in programs() else None
        if (grammar and second in grammar.commands) or (first == "sudo" and is_program(second)):
            return f"{first} {second}"
    return None


def wrong_invocation(command: Command) -> Complaints:
    """A shell's own command under `sudo`, or a script given to what cannot run it."""
    name, first = command.name, "".join(command.arguments[:1])
    if command.words[0] in _OF_THE_SHELL and command.wrappers[-1:] == ["sudo"]:
        if not {"-i", "-s"} & {*command.prefix}:
            yield 0, f"`{name}` is part of the shell, and `sudo` cannot run it; drop `sudo`"
    elif name == "cd" and len(command.arguments) > 1 and not first.startswith("-"):
        if all(map(is_literal, command.arguments)):
            yield 2, "`cd` takes one folder; quote the name, or start a new line"
    elif name in _NEED_ROOT and not command.wrappers and _follows_sudo(command):
        yield 0, f"`sudo` does not reach past `&&`; write `sudo {name}` here too"
    elif is_interpreter(name):
        yield from _of_python(command)
    elif name in {*SHELLS, "source"} and first.endswith(".py"):
        yield 1, f"`{name}` cannot run Python; write `python3 {shorten(first)}`"
    elif name in SHELLS and _reads_a_pipe(command):
        options = r"-[abefhilmnpuvxE]*[cs]\w*|-[Eeilnuvx]*o?|--(login|norc|noprofile|posix)|/dev/.*"
        if first and is_literal(first) and not re.fullmatch(options, first):
            rest = shorten(" ".join(command.arguments).removeprefix("-- "))
            yield 1, f"`{name}` takes `{shorten(first)}` for itself; write `{name} -s -- {rest}`"


def _follows_sudo(command: Command) -> bool:
    """Whether the command installs, and `sudo` starts the same program just before it."""
    joint = node_of(command).prev_sibling
    before = joint.prev_sibling if joint and joint.type == "&&" else None
    is_same = before and re.match(rb"sudo (apt|dnf|yum|zypper)", before.text or b"")
    return bool(is_same) and bool({"install", "upgrade"} & {*command.arguments[:2]})


def _reads_a_pipe(command: Command) -> bool:
    """Whether the shell follows a command that prints a script, and is given no other."""
    pipe = node_of(command).prev_sibling
    source = pipe.prev_sibling if pipe and pipe.type == "|" else None
    if not source or not re.search(rb"^(curl|wget)\b|^cat .*\.sh\b", source.text or b""):
        return False
    return command.arguments != ["--"] and not any(w.endswith(".sh") for w in command.arguments)


def _of_python(command: Command) -> Complaints:
    python, shown = command.name, [shorten(word) for word in command.arguments]
    match shown:
        case ["-m", module, *_] if re.fullmatch(r"[\w./-]+\.py|[\w.]+/[\w./]+", module):
            yield 2, f"`-m` takes a module's name, and `{module}` is a path; drop `-m`"
        case [script, *_] if script.endswith(".sh"):
            yield 1, f"Python cannot run a shell script; write `bash {script}`"
        case [module, *_] if re.fullmatch(r"pip|venv|\w+(\.[a-z_]\w+){2,}", module):
            if not re.search(r"\.(py\w?|zip|pex|whl|egg)$", module):
                yield 1, f"Python takes `{module}` for a file; write `{python} -m {module}`"
