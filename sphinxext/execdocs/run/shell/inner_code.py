"""Code that a page hands to a shell, as in `bash -c '...'`, is the page's too, and gets guards.

Its quoting is removed, as the shell that receives it will see it. It is parsed and guarded like
any statement, and each guard is quoted to fit the place where it goes.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...syntax.bash import ShellCode, job_mark, parse_leniently, walk
from ...syntax.commands import SHELLS, Command, code_operand, read_command
from ...syntax.docker import ENGINES
from ...syntax.entry import opens_shell, ssh_command_start
from ...syntax.lists import PipelinePart, read_list
from ...syntax.quoting import STAND_IN, Edit, Unquoted, UnreadableError
from . import conditions
from .guards import CommandUse, Context, Guards, statements_in
from .helpers import inner_helpers
from .inner_guards import InnerGuards

_UNREADABLE = "cannot guard the code that this hands to another shell"
_OPERATOR = re.compile(r"[;&|`\n]|\$\(|\\n")
_PRINTED_BY_THE_PAGE = re.compile(r"\$\((printf|cat +<<|echo .*[;&|])")
_CODE_OPTION = re.compile(r"-[a-z]*c|--command")
_SAME_SHELL = {"eval", "trap"}
_SOURCING = {"source", "."}
_RUN_A_SHELL = {"su", "runuser", "sg"}  # each takes its code after `-c`


def guard_inner_code(guards: Guards) -> None:
    """Add guards for the code that each command hands on, and that this code hands on in turn."""
    edits: list[Edit] = []
    for call in guards.calls:
        try:
            for nodes in _handed_code(guards, call):
                edits += _edits(guards, call.command, call.context, Unquoted(guards.code, nodes))
        except UnreadableError:
            guards.unchecked.append(_UNREADABLE)
    guards.edits[:0] = edits  # at the end of a word, they go before what follows the word


def _edits(outer: Guards, command: Command, context: Context, source: Unquoted) -> Iterator[Edit]:
    code, is_new_shell = parse_leniently(source.text), command.name not in _SAME_SHELL
    if not code.is_understood:
        _refuse_if_several(source.text)
        return
    page = outer.page._replace(in_trap=command.name == "trap")
    if is_new_shell:
        inner: Guards = InnerGuards(code, page, Context())
    else:
        context = context._replace(loop="", in_function=False)
        inner = type(outer)(code, page._replace(serves=False), context)
    guard_inner_code(inner)
    outer.unchecked += inner.unchecked
    yield from _guard_variables(outer, inner, command, source)
    if is_new_shell and (helpers := inner_helpers(inner.text())):
        first = code.start_of(statements_in(code.root)[0])
        inner.edits.insert(0, (first, first, helpers))
    elif page.in_trap and isinstance(inner, InnerGuards) and source.text:
        inner.edits.insert(0, (0, 0, "doc_in_tidying=1; "))
    for edit in inner.edits:
        yield from source.requoted(*edit)


def _guard_variables(
    outer: Guards, inner: Guards, command: Command, source: Unquoted
) -> Iterator[Edit]:
    """A variable outside the code's own quotes may hold more code, which only the run can see."""
    code, is_new_shell = inner.code, command.name not in _SAME_SHELL
    variables = {n: name for n, name in source.variables.items() if not code.is_quoted(n)}
    alone = [c for c in code.commands if c.starts[0] in variables and c.words == [STAND_IN]]
    if isinstance(outer, InnerGuards):  # it has no `doc_expanded`
        if alone:
            raise UnreadableError
    elif variables:
        shell = "other" if is_new_shell else "same"
        is_one_command = not inner.edits and len(code.commands) == 1
        if is_new_shell and is_one_command and "bash" in map(_program, command.words):
            shell = "bash"
        yield source.prefixed(f'$(doc_expanded {shell} "{" ".join(variables.values())}")')
    for each in alone if is_new_shell and inner.edits else ():
        if each.node and not job_mark(each.node):  # it may be empty, and a guard follows it
            inner.insert(each.starts[0], "{ :; ")
            inner.edits.insert(0, (each.node.end_byte, each.node.end_byte, "\n}"))


def _handed_code(guards: Guards, call: CommandUse) -> Iterator[list[Node]]:
    """The words, or the here-document, of each piece of code that the command gives to a shell."""
    code, (written, part, feeder, _) = guards.code, call
    first = guards.page.meaning(written.words[0])
    command = read_command([*first, *written.arguments])
    shift = len(written.words) - len(command.words)
    indexes = range(len(command.words))[_code_words(command)]
    text = " ".join(command.words[index] for index in indexes)
    # The code may be part of an alias or a variable. In `ssh $options host ...`, so may the host.
    is_hidden = indexes and indexes[0] + shift < 1
    is_unsure = command.name == "ssh" and len(indexes) > 1 and "$" in command.words[indexes[0] - 1]
    if is_hidden or is_unsure or _PRINTED_BY_THE_PAGE.match(text):
        _refuse_if_several(text)
    elif indexes:
        yield [part.word_at(written.starts[index + shift]) for index in indexes]
    if _reads_commands(command):
        if own_input := _input_of(code, part):
            yield [own_input]
        elif feeder and (printed := _printed_by(code, feeder)):
            yield printed
    if (script := _script_printer(code, command, part)) and (printed := _printed_by(code, script)):
        yield printed


def _script_printer(code: ShellCode, command: Command, part: PipelinePart) -> PipelinePart | None:
    """The `printer` of `bash <(printer)`, `bash < <(printer)` or `source <(printer)`."""
    if command.name not in {*SHELLS, *_SOURCING} or code_operand(command.arguments) is not None:
        return None
    operand = next((word for word in command.arguments if not word.startswith("-")), "<(")
    nodes = (each for node in part.nodes for each in walk(node))
    script = next((node for node in nodes if node.type == "process_substitution"), None)
    if script and operand.startswith("<(") and (statements := statements_in(script)):
        if len(statements) > 1:  # as for `{ echo a; echo b; } | bash`
            raise UnreadableError
        return read_list(statements[-1])[0][-1].parts[-1]
    return None


def _printed_by(code: ShellCode, feeder: PipelinePart) -> list[Node]:
    """What holds the text that is printed for a shell, if that is the page's own."""
    printer = conditions.command_of(code, feeder)
    if printer.words == ["cat"] and (text := _input_of(code, feeder)):
        return [text]
    if printer.name == "echo" and not "".join(printer.arguments).startswith("-"):
        return [feeder.word_at(start) for start in printer.starts[1:]]
    if printer.name in {"echo", "printf", ""}:  # the last is a compound command
        _refuse_if_several(code.text(feeder.body))
    return []


def _refuse_if_several(text: str) -> None:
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
        if _program(word) in _RUN_A_SHELL or (_program(word) in SHELLS and is_entrypoint):
            operand = next((n for n, w in enumerate(rest, 1) if _CODE_OPTION.fullmatch(w)), None)
        elif _program(word) in SHELLS:
            operand = code_operand(rest)
        if operand is not None:
            return slice(index + operand, index + operand + 1)
    return slice(0)


def _program(word: str) -> str:
    if word in {"$SHELL", "${SHELL}"}:  # as in `sudo $SHELL -c ...`
        return "sh"
    return word.removeprefix("--entrypoint=").rpartition("/")[2]


def _reads_commands(command: Command) -> bool:
    """Whether its input goes to a shell. An image's own command may be any program."""
    if command.name in {*SHELLS, *_SOURCING} and command.arguments[:1] == ["/dev/stdin"]:
        return True
    if command.name == "ssh":
        remote = " ".join(command.arguments[ssh_command_start(command.arguments) :]).split()
        return not remote or opens_shell(read_command(remote))
    if command.name in ENGINES and not any(_program(word) in SHELLS for word in command.words):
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
