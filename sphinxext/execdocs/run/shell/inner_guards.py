"""Guards for code that the page hands to another shell, which may be dash, and anywhere.

The code is unquoted, guarded like any statement, and each guard is quoted to fit its place. The
guards set no option and no ERR trap, so they cannot reach a script or a sourced file: `a; b`
becomes `a || exit; b`. Any helpers from `inner.sh` go in front of the code.
"""

import re
from functools import cached_property

from tree_sitter import Node

from ...syntax.bash import ShellCode, parse_leniently, statements_in
from ...syntax.commands import Command
from ...syntax.docker import ENGINES
from ...syntax.entry import RELAYS
from ...syntax.lists import Pipeline, PipelinePart, read_list
from ...syntax.quoting import STAND_IN, Unquoted, UnreadableError
from . import idioms
from .frames import KEY_TO_COME
from .guards import SUBSTITUTIONS, Context, Guards
from .handed_code import handed_code, program_in, refuse_if_several
from .helpers import inner_helpers

_UNREADABLE = "cannot guard the code that this hands to another shell"
_LOOSE_JOB = "another shell starts a job and does not wait for it, so a failure could go unseen"
# A subshell whose status is dropped posts it to a mailbox, which is read right after.
_OPEN, _READ = "{ doc_in_open; ", "; doc_in_read; } 7</dev/null"
_HANDLES_STATUS = re.compile(r"(if|case|test|\[|\(\(|\w+=|local |exit ).*(\$\?|PIPESTATUS)")


def guard_handed_code(
    outer: Guards, part: PipelinePart, feeder: PipelinePart | None, context: Context
) -> None:
    """Add guards for the code that a command hands to a shell, if it does."""
    if context.handled:
        return
    try:
        for nodes in handed_code(outer.code, part, feeder, context.definitions):
            _guard(outer, part.command, Unquoted(outer.code, nodes), context)
    except UnreadableError:
        outer.unchecked.append(_UNREADABLE)


def _guard(outer: Guards, command: Command, source: Unquoted, context: Context) -> None:
    code = parse_leniently(source.text)
    if not code.is_understood:
        return refuse_if_several(source.text)
    if command.name in {"eval", "trap"}:
        shell, is_trap = "same", command.name == "trap"
        context = context._replace(serves=False, in_trap=is_trap, in_function=False, loop=None)
        inner = type(outer)(code, context)
        if is_trap and isinstance(inner, InnerGuards) and source.text:
            inner.put_before(0, "doc_in_tidying=1; ")
    else:
        inner = _for_a_new_shell(code, command, context)
        is_one_command = not inner.edits() and len(code.commands) == 1
        shell = "bash" if is_one_command and "bash" in map(program_in, command.words) else "other"
    outer.unchecked += inner.unchecked
    # A variable outside the code's own quotes may hold more code, which only the run can see.
    variables = {n: name for n, name in source.variables.items() if not code.is_quoted(n)}
    if isinstance(outer, InnerGuards):  # it has no `doc_expanded`
        if any(each.starts[0] in variables and not each.arguments for each in code.commands):
            raise UnreadableError
    elif variables:
        outer.insert(*source.prefixed(f'$(doc_expanded {shell} "{" ".join(variables.values())}")'))
    for edit in inner.edits():
        for requoted in source.requoted(*edit):
            outer.replace(*requoted)
    return None


def _for_a_new_shell(code: ShellCode, command: Command, context: Context) -> Guards:
    """The code's guards, with the helpers that they call."""
    # Over `ssh`, a daemon that inherited our copy of the output would hold the connection open.
    is_remote = command.name in RELAYS and command.name not in ENGINES
    captured = context.captured or is_remote or idioms.starts_detached_container(command)
    inner = InnerGuards(code, context.of_the_statement(captured=captured))
    if helpers := inner_helpers(inner.text()):
        if "doc_in_channel" in helpers:
            helpers += f"doc_in_channel {KEY_TO_COME} {'captured' if captured else 'free'}; "
        inner.put_before(code.start_of(statements_in(code.root)[0]), helpers)
    return inner


class InnerGuards(Guards):
    prefix = "doc_in_"
    _needs_mailbox = False  # for the pipeline or statement that is being guarded
    _is_last = False  # whether that statement's status is that of its shell or subshell

    @cached_property
    def _has_trap(self) -> bool:
        return any(command.name == "trap" for command in self.code.commands)

    @cached_property
    def _has_function(self) -> bool:
        return any(node.type == "function_definition" for node in self.code.nodes)

    def _stop(self, context: Context, is_last: bool = False) -> str:
        """What follows a command, so that its failure ends the code."""
        ending = " || return" if context.in_function else " || exit"
        # A trap may fail as it tidies up, and a function may end with a false condition.
        if self._has_function or self._has_trap or context.in_trap:
            return f" || doc_in_excused{ending}"
        # Left as it is, the last command replaces the shell, and so gets the signals meant for it.
        return "" if is_last else ending

    def _statement(self, node: Node, context: Context) -> None:
        pipelines, following = read_list(self.code, node)[0], node.next_named_sibling
        looks = following and _HANDLES_STATUS.match(self.code.text(following))
        if looks and (looks[2] == "PIPESTATUS" or all(len(each.parts) == 1 for each in pipelines)):
            context = context._replace(handled=True)
        if context.handled:
            return super()._statement(node, context)
        outer, holder = (self._needs_mailbox, self._is_last), getattr(node.parent, "type", "")
        self._needs_mailbox = False
        self._is_last = not following and holder in {"program", "subshell", *SUBSTITUTIONS}
        super()._statement(node, context)
        if self._needs_mailbox:
            start, end = pipelines[0].span[0], pipelines[-1].span[1]
            self.wrap(start, end, _OPEN, _READ + self._stop(context))
        self._needs_mailbox, self._is_last = outer
        return None

    def _guard_pipeline(self, pipeline: Pipeline, context: Context, is_first: bool = False) -> None:
        outer, self._needs_mailbox = self._needs_mailbox, False
        if pipeline.negation:
            self._answering(pipeline, context, idioms.highest_answers(pipeline))
        else:
            self._piped(pipeline, context)
        if self._needs_mailbox:
            self.wrap(*pipeline.span, _OPEN, _READ)
        self._needs_mailbox, stop = outer, self._stop(context, self._is_last)
        if len(pipeline.parts) == 1 and not pipeline.negation:
            if stop and pipeline.parts[0].command.name in {"source", "."}:
                stop = f"; (exit $?){stop}"  # `||` would switch off the page's `set -e` in the file
            stop = idioms.excuse(self.code, pipeline.parts[0]) + stop
        if stop and not context.handled:
            self.wrap(*pipeline.span, *(("", stop) if is_first else ("{ ", f"{stop}; }}")))

    def _piped(self, pipeline: Pipeline, context: Context) -> None:
        readers, around = idioms.early_readers(pipeline), {}
        for index, part in enumerate(pipeline.parts):
            before, after = ("( ", "; doc_in_drain )") if index in readers else ("", "")
            if part is not pipeline.parts[-1]:
                if not before and part.body.type != "command":
                    before, after = "( ", " )"
                before, after = "{ " + before, after + " || doc_in_cut; }"
                self._needs_mailbox = True
            around[index] = before, after
        self._parts(pipeline, context, around)

    def _answering(self, pipeline: Pipeline, context: Context, highest: list[int]) -> None:
        """Each part may exit with up to its number in `highest`."""
        around = {n: ("{ ( ", f" ) || doc_in_post {each}; }}") for n, each in enumerate(highest)}
        self._needs_mailbox = True
        self._parts(pipeline, context._replace(handled=True), around)

    def _guard_condition(self, pipeline: Pipeline, context: Context) -> list[str]:
        if len(pipeline.parts) == 1:
            self._parts(pipeline, context)
        else:
            self._answering(pipeline, context, [idioms.ANY_ANSWER] * len(pipeline.parts))
        return ["(exit 141)"] if context.in_function else []  # false, and yet excused

    def _guard_job(self, node: Node, pipelines: list[Pipeline], context: Context) -> str:
        context = context._replace(in_subshell=True, in_job=True, loop=None)
        first = pipelines[0]
        if len(pipelines) == len(first.parts) == 1:  # left as it is, so that `$!` is its own
            self._parts(first, context._replace(ignored=first.parts[0].body.type == "command"))
        else:
            self._list(node, pipelines, context)
            self.wrap(first.span[0], pipelines[-1].span[1], "{ ", "; }")
        if not context.serves and not self._has_trap:
            self.unchecked.append(_LOOSE_JOB)
        return "doc_in_started"

    def _guard_substitution(self, start: int, end: int, highest_answer: int) -> None:
        self._needs_mailbox = True
        self.wrap(start, end, " ( ", f" ) || doc_in_post {highest_answer}")

    def _command(self, part: PipelinePart, feeder: PipelinePart | None, context: Context) -> None:
        guard_handed_code(self, part, feeder, context)
        super()._command(part, feeder, context)
        command = part.command
        if command.name == "wait" or idioms.stops_something(command):
            self.unchecked = [reason for reason in self.unchecked if reason != _LOOSE_JOB]
        elif idioms.starts_detached_container(command) and not context.serves:
            self.unchecked.append(_LOOSE_JOB)

    def _part(self, part: PipelinePart, feeder: PipelinePart | None, context: Context) -> None:
        super()._part(part, feeder, context)
        if part.text == STAND_IN and len(self.code.commands) > 1 and not context.in_job:
            self.wrap(*part.span, "{ :; ", "\n}")  # a variable may be empty, and a guard follows
