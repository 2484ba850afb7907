"""Code that a page hands to a shell, as in `bash -c '...'`, is the page's too, and gets guards.

Its quoting is removed, as the shell that receives it will see it. It is parsed and guarded like
any statement, and each guard is quoted to fit the place where it goes.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...syntax.bash import ShellCode, job_mark, parse_leniently
from ...syntax.commands import SHELLS, Command, code_operand, read_command
from ...syntax.docker import ENGINES
from ...syntax.entry import opens_shell, ssh_command_start
from ...syntax.lists import PipelinePart
from ...syntax.quoting import Edit, Unquoted
from . import conditions
from .guards import Call, Context, Guards, statements_in
from .helpers import inner_helpers
from .inner_guards import InnerGuards

_UNREADABLE = "cannot guard the code that this hands to another shell"
_OPERATOR = re.compile(r"[;&|`\n]|\$\(|\\n")
_CODE_OPTION = re.compile(r"-[a-z]*c|--command")
_RUN_A_SHELL = {"su", "runuser", "sg"}  # each takes its code after `-c`


def guard_inner_code(guards: Guards) -> None:
    """Add guards for the code that each command hands on, and that this code hands on in turn."""
    edits: list[Edit] = []
    for call in guards.calls:
        for nodes in _handed_code(guards.code, call):
            try:
                edits += _edits(guards, call, Unquoted(guards.code, nodes))
            except ValueError:
                if _OPERATOR.search(guards.code.code, nodes[0].start_byte, nodes[-1].end_byte):
                    guards.unchecked.append(_UNREADABLE)
    guards.edits[:0] = edits  # at the end of a word, they go before what follows the word


def _edits(outer: Guards, call: Call, source: Unquoted) -> Iterator[Edit]:
    """Raises ValueError if the code cannot be read."""
    name, code = call.command.name, parse_leniently(source.text)
    if not code.is_understood or _may_be_reworded(outer.code, call):
        raise ValueError
    if name in {"eval", "trap"}:
        context = call.context._replace(loop="", in_function=False)
        page = outer.page._replace(serves=False, in_trap=name == "trap")
        inner = type(outer)(code, page, context)
    else:
        inner = InnerGuards(code, outer.page._replace(in_trap=False), Context())
    guard_inner_code(inner)
    outer.unchecked += inner.unchecked
    yield from _expanded_commands(outer, inner, call, source)
    if name == "trap" and isinstance(outer, InnerGuards) and source.text:
        inner.edits.insert(0, (0, 0, "doc_in_tidying=1; "))
    elif name not in {"eval", "trap"} and (helpers := inner_helpers(inner.text())):
        first = code.start_of(statements_in(code.root)[0])
        inner.edits.insert(0, (first, first, helpers))
    for edit in inner.edits:
        yield from source.requoted(*edit)


def _expanded_commands(
    outer: Guards, inner: Guards, call: Call, source: Unquoted
) -> Iterator[Edit]:
    """A variable in a command's place may hold code, which `doc_expanded` looks at as it runs."""
    is_guarded = bool(inner.edits)
    for command in inner.code.commands:
        start = command.starts[0]
        if not (variable := source.variables.get(start)) or len(command.words[0]) > 1:
            continue
        is_whole = not is_guarded and not source.text[:start].strip()
        if call.command.name in {"eval", "trap"}:
            shell = "same"
        else:
            shell = "bash" if is_whole and "bash" in map(_program, call.command.words) else "other"
        if not isinstance(outer, InnerGuards):
            yield source.before_variable(start, f'$(doc_expanded {shell} "{variable}")')
        elif is_whole:
            outer.unchecked.append(_UNREADABLE)
        is_alone = len(command.words) == 1 and not (command.node and job_mark(command.node))
        if is_guarded and is_alone and isinstance(inner, InnerGuards):
            # It may be empty, or end in a comment, and a guard follows it.
            inner.insert(start, "{ :; ")
            inner.edits.insert(0, (start + 1, start + 1, "\n}"))


def _handed_code(code: ShellCode, call: Call) -> Iterator[list[Node]]:
    """The words, or the here-document, of each piece of code that the command gives to a shell."""
    command, part, feeder, _ = call
    if words := [part.word_at(start) for start in command.starts[_code_words(command)]]:
        yield words
    if not _reads_commands(command):
        return
    if text := _input_of(code, part):
        yield [text]
    elif feeder:
        printer = conditions.command_of(code, feeder)
        if printer.words == ["cat"] and (text := _input_of(code, feeder)):
            yield [text]
        elif printer.name in {"echo", "printf"} and printer.arguments:
            yield [feeder.word_at(start) for start in printer.starts[1:]]


def _code_words(command: Command) -> slice:
    """Which of the command's words are code."""
    name, words = command.name, command.words
    if name == "eval":
        return slice(1, None)
    if name == "trap":
        return slice(1, 2 if len(words) > 2 and not words[1].startswith("-") else 1)
    if name == "ssh":
        return slice(1 + ssh_command_start(command.arguments), None)
    for index, word in enumerate(() if name in {"echo", "printf"} else words, 1):
        rest, operand = words[index:], None
        is_entrypoint = "--entrypoint" in {word.partition("=")[0], words[index - 2]}
        if _program(word) in _RUN_A_SHELL or (_program(word) in SHELLS and is_entrypoint):
            operand = next((n for n, w in enumerate(rest, 1) if _CODE_OPTION.fullmatch(w)), None)
        elif _program(word) in SHELLS:
            operand = code_operand(rest)
        if operand is not None:
            return slice(index + operand, index + operand + 1)
    return slice(0)


def _program(word: str) -> str:
    if word in {"$SHELL", "${SHELL}"}:
        return "sh"
    return word.removeprefix("--entrypoint=").rpartition("/")[2]


def _reads_commands(command: Command) -> bool:
    """Whether its input goes to a shell. An image's own command may be any program."""
    if command.name == "ssh":
        remote = " ".join(command.arguments[ssh_command_start(command.arguments) :]).split()
        return not remote or opens_shell(read_command(remote))
    if command.name in ENGINES and not any(_program(word) in SHELLS for word in command.words):
        return False
    return opens_shell(command)


def _may_be_reworded(code: ShellCode, call: Call) -> bool:
    """Whether the shell may get other text than the words that were taken for its code."""
    command = call.command
    if command.name == "ssh":  # in `ssh $options host ...`, the host is taken for code
        start = ssh_command_start(command.arguments)
        if command.words[start].startswith("$") and len(command.arguments) > start + 1:
            return True
    if not call.feeder or not _reads_commands(command):
        return False
    printer = conditions.command_of(code, call.feeder)
    return printer.name == "printf" or "".join(printer.arguments).startswith("-")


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
