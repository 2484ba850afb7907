"""Find the places in a statement where bash would let a failure pass, and guard each.

Those are a pipeline, a command before `&&` or after `!`, a background job, a substitution whose
status is dropped, and a loop in which no try succeeds. This module decides which of them count.
Its two subclasses write the guards: for the scenario's own shell, and for any other.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tree_sitter import Node

from ...syntax.bash import ShellCode, job_mark
from ...syntax.commands import Command
from ...syntax.lists import Pipeline, PipelinePart, read_list
from ...syntax.quoting import Edit
from . import conditions
from .conditions import CANNOT_BE_RUN, Role

_SUBSTITUTIONS = {"command_substitution", "process_substitution"}
_HOLD_STATEMENTS = _SUBSTITUTIONS.union(
    "program compound_statement subshell do_group if_statement elif_clause else_clause "
    "while_statement case_item".split()
)
LOOPS = {"for_statement", "c_style_for_statement", "while_statement"}
_NOT_STATEMENTS = {"comment", "elif_clause", "else_clause", "do_group", "file_redirect"}
_FAILED_TRY = "$?:${LINENO-}"
_GIVES_UP = re.compile(r"exit( +([1-9]\d*|\$\?))?")
_SILENCED = re.compile(r"[2&]> ?/dev/null|> ?/dev/null 2>&1")
_CANNOT_FAIL = re.compile(r"[$`]\(?(pwd|nproc|uname -\w|id -\w+|whoami|hostname)[)`]")


class PageFacts(NamedTuple):
    """What the rest of the page says about a statement."""

    own_files: Mapping[str, str]  # the text of each file that the page has written, by its name
    meaning: Callable[[str], list[str]]  # of a command's first word: an alias, or a variable
    serves: bool  # it is the server of a `:background:` step
    shows_output: bool  # the page shows what it prints
    in_trap: bool = False  # it is the code of a trap


class Context(NamedTuple):
    """Where a command stands in its statement."""

    handled: bool = False  # the page looks at its status
    ignored: bool = False  # the page says that any failure will do, as with `|| true`
    in_function: bool = False
    in_subshell: bool = False
    in_job: bool = False
    loop: str = ""  # the variable in which the loop around it keeps its last failed try
    is_try: bool = False


class CommandUse(NamedTuple):
    """A simple command whose failure counts. It may hand code to a shell."""

    command: Command
    part: PipelinePart
    feeder: PipelinePart | None  # what is piped into it
    context: Context


class Span(NamedTuple):
    """A stretch of the code, and the index of the first edit that is made inside it."""

    first_edit: int
    start: int
    end: int


class Guards(ABC):
    """The `edits` that guard a piece of code, and why any of it stays `unchecked`."""

    prefix: str  # of the names of the shell functions that the guards call

    def __init__(self, code: ShellCode, page: PageFacts, context: Context) -> None:
        self.code, self.page = code, page
        self.edits: list[Edit] = []  # those at one position are applied in this order
        self.unchecked: list[str] = []
        self.calls: list[CommandUse] = []
        self._loops_with_tries: set[str] = set()
        self._descend(code.root, context)

    def insert(self, position: int, text: str) -> None:
        if text:
            self.replace(position, position, text)

    def replace(self, start: int, end: int, text: str) -> None:
        self.edits.append((start, end, text))

    def text(self) -> str:
        """The code with its guards."""
        code, pieces, done = self.code.code, [], 0
        for start, end, text in sorted(self.edits, key=lambda edit: edit[0]):
            pieces += [code[done:start], text]
            done = max(done, end)
        return "".join([*pieces, code[done:]])

    @abstractmethod
    def _guard_pipeline(self, pipeline: Pipeline, context: Context, is_first: bool) -> None:
        """Make a failure of any part stop the code. If it is handled, only make it the status."""

    @abstractmethod
    def _guard_condition(self, pipeline: Pipeline, context: Context) -> list[str]:
        """For one that may be false. Returns the commands to run if it is."""

    @abstractmethod
    def _guard_job(self, pipelines: list[Pipeline], mark: Node, context: Context) -> None:
        """For a list that `mark`, its `&`, sends to the background."""

    @abstractmethod
    def _guard_substitution(self, node: Node, inside: Span, highest_answer: int) -> None:
        """Make any status above `highest_answer` a failure."""

    def _descend(self, node: Node, context: Context) -> None:
        """Guard every statement and substitution inside the node."""
        first_edit, outside = len(self.edits), context
        if node.type == "function_definition":
            context = Context(in_function=True)
        elif node.type == "subshell" or node.type in _SUBSTITUTIONS:
            context = context._replace(in_subshell=True, loop="")
        elif context.loop and not context.handled and conditions.is_try(self.code, node):
            self._if_as_try(node, context)
            return
        holds = node.type in _HOLD_STATEMENTS and node.child_count and node.children[0].type != "(("
        in_condition = node.type in {"if_statement", "elif_clause", "while_statement"}
        in_pattern = node.type == "case_item"
        for child in node.children:
            in_condition &= child.type not in {"then", "do_group"}
            in_pattern &= child.type != ")"
            if holds and child.is_named and child.type not in _NOT_STATEMENTS and not in_pattern:
                self._statement(child, context._replace(handled=context.handled or in_condition))
            elif child.child_count:
                self._descend(child, context)
        if node.type in _SUBSTITUTIONS and (answer := self._highest_answer(node, outside)) >= 0:
            span = Span(first_edit, node.children[0].end_byte, node.children[-1].start_byte)
            self._guard_substitution(node, span, answer)

    def _if_as_try(self, node: Node, context: Context) -> None:
        """`if a; then break; fi` is the same as `a && break`."""
        condition, *actions = statements_in(node)
        self._loops_with_tries.add(context.loop)
        self._statement(condition, context._replace(handled=True, is_try=True))
        then = next(child for child in node.children if child.type == "then")
        self.insert(then.end_byte, f" {context.loop}='';")
        for action in actions:
            self._statement(action, context)
        otherwise, end = node.children[-2:]
        if otherwise.type == "else_clause":
            self.insert(otherwise.children[0].end_byte, f" {context.loop}={_FAILED_TRY};")
            self._descend(otherwise, context)
        else:
            self.insert(end.start_byte, f"else {context.loop}={_FAILED_TRY}; ")

    def _statement(self, node: Node, context: Context) -> None:
        pipelines, here_documents = read_list(node)
        if context.handled:
            for pipeline in pipelines:
                self._parts(pipeline, self._handled(pipelines, context))
        elif mark := job_mark(node):
            self._guard_job(pipelines, mark, context)
        else:
            self._list(pipelines, context._replace(in_job=False))
        for body in here_documents:
            self._descend(body, context)

    def _list(self, pipelines: list[Pipeline], context: Context) -> None:
        """`condition && action` becomes an `if`, which succeeds when the condition is false."""
        handled, endings = self._count_handled(pipelines, context), []
        roles, first_edit = conditions.roles(self.code, pipelines), len(self.edits)
        if context.loop and 0 < handled == len(pipelines) - 1 and self._is_retry(pipelines):
            self._retry(pipelines, context)
            return
        for index, (pipeline, role) in enumerate(zip(pipelines, roles, strict=True)):
            if index < handled:
                self._guard_pipeline(pipeline, self._handled(pipelines, context), is_first=False)
            elif role is Role.ACTION or pipeline.operator is None:
                self._guard_pipeline(pipeline, context, is_first=index == 0)
            else:
                if index == handled:  # in `a || test && b`, the condition is `a || test`
                    self._enclose(Span(first_edit, pipelines[0].start, pipeline.end), "if ", "")
                else:
                    self.insert(pipeline.start, "if ")
                if role is Role.TRY and context.loop:
                    self._loops_with_tries.add(context.loop)
                    trying = context._replace(handled=True, is_try=True)
                    self._guard_pipeline(pipeline, trying, is_first=False)
                    self._replace_operator(pipeline, f"; then {context.loop}=''; ")
                    otherwise = [f"{context.loop}={_FAILED_TRY}"]
                else:
                    otherwise = self._guard_condition(pipeline, context._replace(handled=True))
                    self._replace_operator(pipeline, "; then ")
                endings.append(f"; else {'; '.join(otherwise)}; fi" if otherwise else "; fi")
        self.insert(pipelines[-1].end, "".join(reversed(endings)))

    def _is_retry(self, pipelines: list[Pipeline]) -> bool:
        """Whether it is `a && break || sleep 1`, where the fallback only waits for the next try."""
        waits = "sleep" in self._text(pipelines[-1]).split()
        return waits and Role.TRY in conditions.roles(self.code, pipelines[:-1])

    def _retry(self, pipelines: list[Pipeline], context: Context) -> None:
        """Have the jump clear the loop's record of a failed try, and the fallback set it."""
        *tries, jump, fallback = pipelines
        self._loops_with_tries.add(context.loop)
        trying = context._replace(handled=True, is_try=True)
        for pipeline in tries:
            self._guard_pipeline(pipeline, trying, is_first=False)
        self.insert(jump.start, f"{context.loop}='' && ")
        self._guard_pipeline(jump, context._replace(handled=True), is_first=False)
        self.insert(fallback.start, f"{{ {context.loop}={_FAILED_TRY}; ")
        self._guard_pipeline(fallback, context, is_first=False)
        self.insert(fallback.end, "; }")

    def _replace_operator(self, pipeline: Pipeline, text: str) -> None:
        """Put the text in place of the `&&` or `||` that follows the pipeline, if one does."""
        if operator := pipeline.operator:
            on_one_line = "\n" not in self.code.code[pipeline.end : operator.start_byte]
            start = pipeline.end if on_one_line else operator.start_byte
            is_spaced = self.code.code[operator.end_byte].isspace()
            self.replace(start, operator.end_byte, text.rstrip() if is_spaced else text)

    def _count_handled(self, pipelines: list[Pipeline], context: Context) -> int:
        """How many pipelines stand before a `||`. One that only gives up handles nothing."""
        gives_up = not context.in_subshell and _GIVES_UP.fullmatch(self._text(pipelines[-1]))
        members = pipelines[:-2] if gives_up else pipelines
        fallbacks = (n for n, p in enumerate(members, 1) if p.operator and p.operator.type == "||")
        return max(fallbacks, default=0)

    def _handled(self, pipelines: list[Pipeline], context: Context) -> Context:
        """The context of what stands before `||`. After `|| true`, any failure is ignored."""
        forgives = len(pipelines) > 1 and self._text(pipelines[-1]) in {"true", ":"}
        return context._replace(handled=True, ignored=context.ignored or forgives)

    def _parts(
        self, pipeline: Pipeline, context: Context, around: Mapping[int, tuple[str, str]] = {}
    ) -> None:
        """Look inside each part. `around` has, by a part's index, what to put before and after."""
        if len(pipeline.parts) > 1:
            context = context._replace(in_subshell=True, loop="")
        for index, part in enumerate(pipeline.parts):
            before, after = around.get(index, ("", ""))
            self.insert(part.start, before)
            self._part(part, pipeline.parts[index - 1] if index else None, context)
            self.insert(part.end, after)

    def _part(self, part: PipelinePart, feeder: PipelinePart | None, context: Context) -> None:
        body, first_edit = part.body, len(self.edits)
        loop = f"doc_try{part.start}" if body.type in LOOPS else ""
        if body.type == "command" and (command := self.code.command(body)).words:
            self._command(CommandUse(command, part, feeder, context))
        for node in part.nodes:
            self._descend(node, context._replace(loop=loop) if loop else context)
        for node in part.redirections:
            if document := self.code.documents_apart.get(node.start_byte):
                self._descend(document, context)
        if loop in self._loops_with_tries:
            tried = f'; {self.prefix}tried "${{{loop}}}"; }}'
            self._enclose(Span(first_edit, part.start, body.end_byte), f"{{ {loop}=''; ", tried)

    def _enclose(self, span: Span, before: str, after: str) -> None:
        """Put text around the span, outside the edits that have been made in it."""
        if before:
            self.edits.insert(span.first_edit, (span.start, span.start, before))
        self.insert(span.end, after)

    def _command(self, call: CommandUse) -> None:
        command, part, _, context = call
        if command.name == "wait":
            self.insert(command.starts[0], self.prefix)
        elif conditions.stops_something(command):
            self.insert(part.name_start, f"{self.prefix}stopping ")
        if not context.handled:
            self.calls.append(call)
        if not context.handled or context.is_try:
            self._curl(conditions.innermost(command), call)

    def _curl(self, curl: Command, call: CommandUse) -> None:
        """curl exits with 0 after a 404 or a 500, unless it is told to fail."""
        if curl.name != "curl" or conditions.minds_http_status(curl):
            return
        is_saved = call.part.has_own_output or conditions.saves_the_answer(curl)
        if self.page.shows_output and not is_saved:
            return
        has_several = sum("://" in word.partition("{")[0] for word in curl.arguments) > 1
        first = 2 if curl.arguments[:1] == ["-q"] else 1  # which has to stay the first
        if first < len(curl.words):
            self.insert(curl.starts[first], "-fS --fail-early " if has_several else "-fS ")

    def _highest_answer(self, node: Node, context: Context) -> int:
        """The highest status of a substitution that is no failure, or -1 if it needs no guard."""
        text, statements = self.code.text(node), statements_in(node)
        is_silenced = _SILENCED.search(text)
        if not statements or _CANNOT_FAIL.fullmatch(text) or _keeps_its_status(node):
            return -1
        if context.ignored or (context.handled and is_silenced):
            return -1
        if context.handled or is_silenced:
            return CANNOT_BE_RUN - 1
        last = conditions.command_of(self.code, read_list(statements[-1])[0][-1].parts[-1])
        return int(len(statements) == 1 and conditions.is_search(last))

    def _text(self, pipeline: Pipeline) -> str:
        return self.code.code[pipeline.start : pipeline.end]


def statements_in(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in _NOT_STATEMENTS]


def _keeps_its_status(substitution: Node) -> bool:
    """Only a lone assignment has the status of its substitution, and only of the last."""
    node = substitution
    while (parent := node.parent) and parent.type in {"string", "concatenation", "array"}:
        later = parent.children[parent.children.index(node) + 1 :]
        if any(re.search(rb"\$\(|`", each.text or b"") for each in later):
            return False
        node = parent
    return (
        substitution.type == "command_substitution"
        and parent is not None
        and parent.type == "variable_assignment"
        and parent.parent is not None
        and parent.parent.type not in {"command", "declaration_command", "variable_assignments"}
    )
