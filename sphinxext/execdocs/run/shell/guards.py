"""Find the places in a statement where bash would let a failure pass, and guard each.

Those are a pipeline, a command before `&&` or after `!`, a background job, a substitution whose
status is dropped, and a loop in which no try succeeds. This module decides which of them count.
Its two subclasses write the guards: for the scenario's own shell, and for any other.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tree_sitter import Node

from ...syntax.bash import ShellCode, job_mark, statements_in
from ...syntax.lists import Pipeline, PipelinePart, read_list
from ...syntax.quoting import Edit
from . import idioms, spotting
from .definitions import Definitions

LOOPS = {"for_statement", "c_style_for_statement", "while_statement"}
SUBSTITUTIONS = {"command_substitution", "process_substitution"}
_HOLD_STATEMENTS = SUBSTITUTIONS.union(
    "program compound_statement subshell do_group if_statement elif_clause else_clause "
    "while_statement case_item".split()
)
_GIVES_UP = re.compile(r"exit( +([1-9]\d*|\$\?))?")
_SILENCED = re.compile(r"[2&]> ?/dev/null|> ?/dev/null 2>&1")
_CANNOT_FAIL = re.compile(r"[$`]\(?(pwd|nproc|(uname|id|jobs) -\w+|whoami|hostname)[)`]")


class Context(NamedTuple):
    """What the page says of a command, and where that stands in its statement."""

    definitions: Definitions
    for_script: bool = False
    serves: bool = False  # the statement is the server of a `:background:` step
    shows_output: bool = False  # the page shows what the statement prints
    handled: bool = False  # the page looks at its status
    ignored: bool = False  # the page says that any failure will do, as with `|| true`
    captured: bool = False  # its output may go to a pipe, a file or a variable
    in_trap: bool = False
    in_function: bool = False
    in_subshell: bool = False
    in_job: bool = False
    loop: int | None = None  # where the loop around it starts
    is_try: bool = False  # it has to succeed in some round of that loop

    def of_the_statement(self, captured: bool, in_function: bool = False) -> "Context":
        """The context of code that starts afresh: a function's, or another shell's."""
        facts = self.definitions, self.for_script, self.serves, self.shows_output
        return Context(*facts, captured=captured, in_function=in_function)


class Guards(ABC):
    """The `edits` that guard a piece of code, and why any of it stays `unchecked`.

    The tree is guarded from its leaves up, so each guard goes around those made before it.
    """

    prefix: str  # of the names of the shell functions that the guards call

    def __init__(self, code: ShellCode, context: Context, edits: Iterable[Edit] = ()) -> None:
        self.code = code
        self.unchecked: list[str] = []
        self.chains: list[Node] = []  # the statements with an action before `&&`
        self._edits, self._openings = list(edits), list[Edit]()
        self._loops_with_tries: set[int | None] = set()
        self._spots_secrets = not context.for_script and spotting.may_set_a_secret(code.code)
        self._descend(code.root, context)

    def insert(self, position: int, text: str) -> None:
        self.replace(position, position, text)

    def replace(self, start: int, end: int, text: str) -> None:
        if text or start < end:
            self._edits.append((start, end, text))

    def put_before(self, position: int, text: str) -> None:
        """Put text before what starts there, and before the guards that this has so far."""
        if text:
            self._openings.append((position, position, text))

    def wrap(self, start: int, end: int, before: str, after: str) -> None:
        self.put_before(start, before)
        self.insert(end, after)

    def edits(self) -> list[Edit]:
        return sorted([*self._edits, *reversed(self._openings)], key=lambda edit: edit[:2])

    def text(self) -> str:
        """The code with its guards."""
        code, pieces, done = self.code.code, [], 0
        for start, end, text in self.edits():
            pieces += [code[done:start], text]
            done = max(done, end)
        return "".join([*pieces, code[done:]])

    @abstractmethod
    def _guard_pipeline(self, pipeline: Pipeline, context: Context, is_first: bool = False) -> None:
        """Make a failure of any part stop the code. If it is handled, only make it the status."""

    @abstractmethod
    def _guard_condition(self, pipeline: Pipeline, context: Context) -> list[str]:
        """Guard one that may be false. Returns the commands to run if it is."""

    @abstractmethod
    def _guard_job(self, node: Node, pipelines: list[Pipeline], context: Context) -> str:
        """Guard a statement that ends in `&`. Returns the command to run once it has started."""

    @abstractmethod
    def _guard_substitution(self, start: int, end: int, highest_answer: int) -> None:
        """Make any status above `highest_answer` a failure."""

    def _descend(self, node: Node, outside: Context) -> None:
        """Guard every statement and substitution inside the node."""
        context = outside
        if node.type == "function_definition":
            context = context.of_the_statement(captured=True, in_function=True)
        elif node.type in SUBSTITUTIONS:
            context = context._replace(in_subshell=True, captured=True, loop=None)
        elif node.type == "subshell":
            context = context._replace(in_subshell=True, loop=None)
        holds = node.type in _HOLD_STATEMENTS and node.child_count and node.children[0].type != "(("
        statements = {*statements_in(node)} if holds else set()
        in_condition = node.type in {"if_statement", "elif_clause", "while_statement"}
        in_pattern = node.type == "case_item"
        for child in node.children:
            in_condition &= child.type not in {"then", "do_group"}
            in_pattern &= child.type != ")"
            if child in statements and not in_pattern:
                self._statement(child, context._replace(handled=context.handled or in_condition))
            elif child.child_count:
                self._descend(child, context)
        if self._spots_secrets and (report := spotting.reporting(self.code, node, self.prefix)):
            self.wrap(*report)
        if node.type in SUBSTITUTIONS and (answer := self._highest_answer(node, outside)) >= 0:
            opening, *_, closing = node.children
            self._guard_substitution(opening.end_byte, closing.start_byte, answer)

    def _statement(self, node: Node, context: Context) -> None:
        pipelines, here_documents = read_list(self.code, node)
        if (mark := job_mark(node)) and not context.handled:
            started = self._guard_job(node, pipelines, context)
            ends_line = self.code.code[mark.end_byte : mark.end_byte + 1] in {"", "\n"}
            self.insert(mark.end_byte, f" {started}" if ends_line else f" {started}; ")
        else:
            self._list(node, pipelines, context._replace(in_job=False))
        for body in here_documents:
            self._descend(body, context)

    def _list(self, node: Node, pipelines: list[Pipeline], context: Context) -> None:
        """`condition && action` becomes an `if`, which succeeds when the condition is false."""
        first, last, endings = pipelines[0], pipelines[-1], []
        # What stands before a `||` is handled, unless that `||` only gives up.
        gives_up = not context.in_subshell and _GIVES_UP.fullmatch(last.text)
        members = pipelines[:-2] if gives_up else pipelines
        handled = max((n for n, each in enumerate(members, 1) if each.has_fallback), default=0)
        forgives = len(pipelines) > 1 and last.text in {"true", ":"}
        handling = context._replace(handled=True, ignored=context.ignored or forgives)
        conditions = set() if context.handled else idioms.conditions(pipelines)
        tries = set() if context.loop is None else idioms.tries(self.code, node, pipelines)
        for index, pipeline in enumerate(pipelines):
            otherwise = []
            if index in tries and (context.handled or index < handled or index in conditions):
                self._loops_with_tries.add(context.loop)
                self._guard_pipeline(pipeline, handling._replace(is_try=True))
                self.wrap(*pipeline.span, "{ ", f"; {self.prefix}try {context.loop}; }}")
            elif context.handled:
                self._parts(pipeline, handling)
            elif index < handled:
                self._guard_pipeline(pipeline, handling)
            elif index in conditions:
                otherwise = self._guard_condition(pipeline, context._replace(handled=True))
            else:
                self._guard_pipeline(pipeline, context, is_first=index == 0)
                if pipeline is not last:
                    self.chains.append(node)
            if index in conditions:  # in `a || test && b`, the condition is `a || test`
                self.put_before((first if index == handled else pipeline).span[0], "if ")
                self._replace_operator(pipeline, "; then ")
                endings.append(f"; else {'; '.join(otherwise)}; fi" if otherwise else "; fi")
        self.insert(last.span[1], "".join(reversed(endings)))

    def _replace_operator(self, pipeline: Pipeline, text: str) -> None:
        """Put the text in place of the `&&` or `||` that follows the pipeline, if one does."""
        if operator := pipeline.operator:
            code, end = self.code.code, pipeline.span[1]
            start = operator.start_byte if "\n" in code[end : operator.start_byte] else end
            is_spaced = code[operator.end_byte].isspace()
            self.replace(start, operator.end_byte, text.rstrip() if is_spaced else text)

    def _parts(
        self, pipeline: Pipeline, context: Context, around: Mapping[int, tuple[str, str]] = {}
    ) -> None:
        """Look inside each part. `around` has, by a part's index, what to put before and after."""
        parts = pipeline.parts
        if len(parts) > 1:
            context = context._replace(in_subshell=True, loop=None)
        for index, part in enumerate(parts):
            captured = context.captured or part is not parts[-1] or part.redirects(b">", b"12&")
            feeder = parts[index - 1] if index else None
            self._part(part, feeder, context._replace(captured=captured))
            self.wrap(*part.span, *around.get(index, ("", "")))

    def _part(self, part: PipelinePart, feeder: PipelinePart | None, context: Context) -> None:
        body, start = part.body, part.span[0]
        if part.command.words:
            self._command(part, feeder, context)
            if self._spots_secrets and spotting.may_report_before(part):
                self.put_before(part.name_start, f"_=$({self.prefix}secrets) ")
        if body.type in LOOPS:
            context = context._replace(loop=None if context.handled else start)
        documents = (self.code.documents_apart.get(node.start_byte) for node in part.redirections)
        for node in [*part.nodes, *filter(None, documents)]:
            self._descend(node, context)
        if body.type in LOOPS and start in self._loops_with_tries:
            self.wrap(start, body.end_byte, "{ ", f"; {self.prefix}tried {start}; }}")

    def _command(self, part: PipelinePart, feeder: PipelinePart | None, context: Context) -> None:
        """Guard a simple command. `feeder` is what is piped into it."""
        command = part.command
        if command.name == "wait":
            self.put_before(command.starts[0], self.prefix)
        elif idioms.stops_something(command):
            self.put_before(part.name_start, f"{self.prefix}stopping ")
        if context.is_try or not context.handled:
            for edit in (
                *idioms.curl_options(part, context.shows_output),
                *idioms.find_actions(part),
            ):
                self.insert(*edit)

    def _highest_answer(self, node: Node, context: Context) -> int:
        """The highest status of a substitution that is no failure, or -1 if it needs no guard."""
        text, statements = self.code.text(node), statements_in(node)
        is_silenced = _SILENCED.search(text)
        if not statements or _CANNOT_FAIL.fullmatch(text) or _keeps_its_status(node):
            return -1
        if context.ignored or (context.handled and is_silenced):
            return -1
        if context.handled or is_silenced:
            return idioms.ANY_ANSWER
        pipelines, _ = read_list(self.code, statements[-1])
        return int(len(statements) == 1 and idioms.is_search(pipelines[-1]))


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
