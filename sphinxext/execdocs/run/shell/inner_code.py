"""Code that a page hands to another shell is the page's too, so a failure must stop it.

That shell has none of the helpers, so its own options do the work.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...syntax.bash import ShellCode, job_mark
from ...syntax.commands import SHELLS, Command, ends_at_prompt, read_command
from ...syntax.lists import PipelinePart, read_list
from . import conditions

Edit = tuple[int, int, str]  # the start and end of what is replaced, and the new text

# `-e` would stop these where a reader's shell goes on.
_UNFIT_FOR_ERREXIT = re.compile(r"(^|[\s;&])(source|\.|eval|let)\s|\(\(|\$\?|set \+e")
_PIPE, _MAY_CUT = re.compile(r"(?<!\|)\|(?!\|)"), re.compile(r"\b(head|grep|sed|awk|read)\b")
_CHANGES_QUOTING = re.compile(r"\\[^\n$]")
_QUOTED = {"string", "raw_string"}


def stricter_shell(
    code: ShellCode, command: Command, part: PipelinePart, feeder: PipelinePart | None
) -> Iterator[Edit]:
    """Edits for a command that may run a shell. `feeder` is what is piped into it."""
    shells = [n for n, word in enumerate(command.words) if word.rpartition("/")[2] in SHELLS]
    if not shells:
        return
    shell, *words = command.words[shells[-1] :]
    starts = command.starts[shells[-1] :]
    flags = [n for n, word in enumerate(words[:-1][:3], 1) if re.fullmatch(r"-[a-z]*c", word)]
    if flags and not ends_at_prompt(read_command([shell, *words])):
        holder = next((n for n in part.body.children if n.start_byte == starts[flags[0] + 1]), None)
        position, form = starts[flags[0]], "{} "
    elif {*words} <= {"-s", "-l"}:
        holder = _input_of(part) or (feeder and _printed_by(code, feeder))
        position, form = starts[0] + len(shell), " {}"
    else:
        return
    if not holder:
        return
    script = code.text(holder) if holder.type == "heredoc_body" else code.value(holder)
    if _UNFIT_FOR_ERREXIT.search(script):
        return
    options = []
    if re.search(r"[;\n]", script.strip()):
        options.append("-e")
        yield from _unchained(code, holder)
    if shell.endswith("bash") and can_use_pipefail(script):
        options.append("-o pipefail")
    if options:
        yield position, position, form.format(" ".join(options))


def can_use_pipefail(code: str) -> bool:
    """It has a pipe, and no reader that may rightly stop early."""
    return bool(_PIPE.search(code)) and not _MAY_CUT.search(code)


def _input_of(part: PipelinePart) -> Node | None:
    """The text of its here-document or here-string."""
    for node in part.redirections:
        if node.type == "herestring_redirect":
            return node.children[-1]
        if node.type in {"<<", "<<-"} and node.parent:
            return next((n for n in node.parent.children if n.type == "heredoc_body"), None)
    return None


def _printed_by(code: ShellCode, part: PipelinePart) -> Node | None:
    words = conditions.command_of(code, part).words
    if words[:1] == ["echo"] and len(words) == 2:
        return part.body.child_by_field_name("argument")
    return _input_of(part) if words == ["cat"] else None


def _unchained(code: ShellCode, holder: Node) -> Iterator[Edit]:
    """`-e` overlooks a failure before `&&`, and stops at one before `;`."""
    if holder.type not in {*_QUOTED, "heredoc_body"}:
        return
    quote = int(holder.type in _QUOTED)
    start = holder.start_byte + quote
    inner = ShellCode(code.code[start : holder.end_byte - quote])
    if inner.root.has_error or _CHANGES_QUOTING.search(inner.code):
        return
    statements = list(inner.root.named_children)
    while statements:
        if job_mark(statement := statements.pop()):
            continue
        if statement.type.endswith(("for_statement", "while_statement")):
            body = statement.child_by_field_name("body")
            statements += body.named_children if body else []
        pipelines, documents = read_list(statement) if statement.type != "comment" else ([], [])
        operators = [pipeline.operator for pipeline in pipelines if pipeline.operator]
        if documents or any(operator.type == "||" for operator in operators):
            continue
        for index, operator in enumerate(operators):
            pipeline = pipelines[index]
            if pipeline.negation or conditions.is_condition(
                inner, pipeline, pipelines[index + 1 :]
            ):
                break
            yield start + operator.start_byte, start + operator.end_byte, ";"
