"""Find the code that a command hands to a shell, as in `bash -c '...'` or `ssh HOST <<EOF`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...syntax.bash import ShellCode
from ...syntax.commands import SHELLS, Command, code_operand, read_command
from ...syntax.docker import ENGINES
from ...syntax.entry import opens_shell, ssh_command_start
from ...syntax.lists import PipelinePart
from ...syntax.quoting import UnreadableError
from .definitions import Definitions

_OPERATOR = re.compile(r"[;&|`\n]|\$\(|\\n")
_PRINTED_BY_THE_PAGE = re.compile(r"\$\((printf|cat +<<|echo .*[;&|])")
_CODE_OPTION = re.compile(r"-[a-z]*c|--command")
_RUN_A_SHELL = {"su", "runuser", "sg"}  # each takes its code after `-c`


def handed_code(
    code: ShellCode, part: PipelinePart, feeder: PipelinePart | None, definitions: Definitions
) -> Iterator[list[Node]]:
    """The words, or the here-document, of each piece of code. May raise UnreadableError."""
    written = part.command
    command = read_command([*definitions.meaning(written.words[0]), *written.arguments])
    shift = len(written.words) - len(command.words)
    indexes = range(len(command.words))[_code_words(command)]
    text = " ".join(command.words[index] for index in indexes)
    # The code may be part of an alias or a variable. In `ssh $options host ...`, so may the host.
    is_hidden = indexes and indexes[0] + shift < 1
    is_unsure = command.name == "ssh" and len(indexes) > 1 and "$" in command.words[indexes[0] - 1]
    if is_hidden or is_unsure or _PRINTED_BY_THE_PAGE.match(text):
        refuse_if_several(text)
    elif indexes:
        yield [part.word_at(written.starts[index + shift]) for index in indexes]
    elif command.name in SHELLS and re.search(r"<\((echo|printf|cat +<<)", part.text):
        refuse_if_several(part.text)
    if _reads_commands(command):
        if own_input := _input_of(code, part):
            yield [own_input]
        elif feeder and (printed := _printed_by(code, feeder)):
            yield printed


def _printed_by(code: ShellCode, feeder: PipelinePart) -> list[Node]:
    """What holds the text that is printed for a shell, if that is the page's own."""
    printer = feeder.command
    if printer.words == ["cat"] and (text := _input_of(code, feeder)):
        return [text]
    if printer.name == "echo" and not "".join(printer.arguments).startswith("-"):
        return [feeder.word_at(start) for start in printer.starts[1:]]
    if printer.name in {"echo", "printf", ""}:  # the last is a compound command
        refuse_if_several(code.text(feeder.body))
    return []


def refuse_if_several(text: str) -> None:
    """Raise UnreadableError, unless the text is one simple command, which needs no guard."""
    if _OPERATOR.search(text):
        raise UnreadableError


def _code_words(command: Command) -> slice:
    """Which of the command's words are code."""
    name, words = command.name, command.words
    if name == "eval":
        return slice(1, None)
    if name == "trap":
        return slice(1, 2 if len(words) > 2 and not words[1].startswith("-") else 1)
    if name == "-c":  # `flock FILE -c CODE`, less its wrapper
        return slice(1, 2)
    if name == "ssh":
        return slice(1 + ssh_command_start(command.arguments), None)
    for index, word in enumerate(() if name in {"echo", "printf"} else words, 1):
        rest, operand = words[index:], None
        is_entrypoint = "--entrypoint" in {word.partition("=")[0], words[index - 2]}
        if program_in(word) in _RUN_A_SHELL or (program_in(word) in SHELLS and is_entrypoint):
            operand = next((n for n, w in enumerate(rest, 1) if _CODE_OPTION.fullmatch(w)), None)
        elif program_in(word) in SHELLS:
            operand = code_operand(rest)
        if operand is not None:
            return slice(index + operand, index + operand + 1)
    return slice(0)


def program_in(word: str) -> str:
    """The name of the program that the word would run."""
    if word in {"$SHELL", "${SHELL}"}:  # as in `sudo $SHELL -c ...`
        return "sh"
    return word.removeprefix("--entrypoint=").rpartition("/")[2]


def _reads_commands(command: Command) -> bool:
    """Whether its input goes to a shell. An image's own command may be any program."""
    if command.name in {*SHELLS, "source", "."} and command.arguments[:1] == ["/dev/stdin"]:
        return True
    if command.name == "ssh":
        remote = " ".join(command.arguments[ssh_command_start(command.arguments) :]).split()
        return not remote or opens_shell(read_command(remote))
    if command.name in ENGINES and not any(program_in(word) in SHELLS for word in command.words):
        return False
    return opens_shell(command)


def _input_of(code: ShellCode, part: PipelinePart) -> Node | None:
    """The text of its here-document or here-string."""
    for node in part.redirections:
        if node.type == "herestring_redirect":
            return node.children[-1]
        if node.type in {"<<", "<<-"} and node.parent:
            return next((n for n in node.parent.children if n.type == "heredoc_body"), None)
        if document := code.documents_apart.get(node.start_byte):
            return document
    return None
