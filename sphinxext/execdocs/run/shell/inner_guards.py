"""Guards for code that the page hands to another shell, which may be dash, and anywhere.

They set no option and no ERR trap, so they cannot reach a script or a sourced file. `a; b` becomes
`a || exit; b`. What needs more calls a helper from `inner.sh`, which goes in front of the code.
"""

import re
from functools import cached_property

from tree_sitter import Node

from ...syntax.lists import Pipeline, read_list
from . import conditions
from .conditions import CANNOT_BE_RUN
from .guards import CommandUse, Context, Guards, Span

_LOOSE_JOB = "another shell starts a job and does not wait for it, so a failure could go unseen"
_SHELLS = {"program", "subshell", "command_substitution", "process_substitution"}
# A subshell whose status is dropped posts it to a mailbox, which is read right after.
_OPEN, _READ = "{ doc_in_open; ", "; doc_in_read; } 7</dev/null"
_HANDLES_STATUS = re.compile(r"(if|case|test|\[|\(\(|\w+=|local |exit ).*(\$\?|PIPESTATUS)")


class InnerGuards(Guards):
    prefix = "doc_in_"
    _needs_mailbox = False  # for the pipeline or statement that is being guarded
    _is_last = False  # whether that statement's status is that of its shell or subshell

    @cached_property
    def _has_trap(self) -> bool:
        return any(command.name == "trap" for command in self.code.commands)

    @cached_property
    def _has_excuses(self) -> bool:
        """A trap may fail as it tidies up, and a function may end with a false condition."""
        has_function = any(node.type == "function_definition" for node in self.code.nodes)
        return has_function or self._has_trap or self.page.in_trap

    def _stop(self, context: Context) -> str:
        ending = " || return" if context.in_function else " || exit"
        return f" || doc_in_excused{ending}" if self._has_excuses else ending

    def _statement(self, node: Node, context: Context) -> None:
        pipelines, first_edit = read_list(node)[0], len(self.edits)
        following = node.next_named_sibling
        if following and (looks := _HANDLES_STATUS.match(self.code.text(following))):
            has_pipe = any(len(pipeline.parts) > 1 for pipeline in pipelines)
            if looks[2] == "PIPESTATUS" or not has_pipe:
                context = context._replace(handled=True)
        if context.handled:
            return super()._statement(node, context)
        outer = self._needs_mailbox, self._is_last
        self._needs_mailbox = False
        # Left as it is, the last command replaces the shell, and so gets the signals meant for it.
        self._is_last = not following and getattr(node.parent, "type", "") in _SHELLS
        super()._statement(node, context)
        if self._needs_mailbox:
            span = Span(first_edit, pipelines[0].start, pipelines[-1].end)
            self._enclose(span, _OPEN, _READ + self._stop(context))
        self._needs_mailbox, self._is_last = outer
        return None

    def _guard_pipeline(self, pipeline: Pipeline, context: Context, is_first: bool) -> None:
        span = Span(len(self.edits), pipeline.start, pipeline.end)
        outer, self._needs_mailbox = self._needs_mailbox, False
        if pipeline.negation:
            self._answering(pipeline, context, conditions.highest_answers(self.code, pipeline))
        else:
            self._piped(pipeline, context)
        if self._needs_mailbox:
            self._enclose(span, _OPEN, _READ)
        self._needs_mailbox = outer
        stop = self._stop(context) if self._has_excuses or not self._is_last else ""
        if len(pipeline.parts) == 1 and not pipeline.negation:
            part = pipeline.parts[0]
            if stop and conditions.command_of(self.code, part).name in {"source", "."}:
                stop = f"; (exit $?){stop}"  # `||` would switch off the page's `set -e` in the file
            stop = conditions.excuse(self.code, part) + stop
        if stop and not context.handled:
            self._enclose(span, *(("", stop) if is_first else ("{ ", f"{stop}; }}")))

    def _piped(self, pipeline: Pipeline, context: Context) -> None:
        *writers, _ = pipeline.parts
        readers, around = conditions.early_readers(self.code, pipeline), {}
        for index, part in enumerate(pipeline.parts):
            before, after = ("( ", "; doc_in_drain )") if index in readers else ("", "")
            if index < len(writers):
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
            self._answering(pipeline, context, [CANNOT_BE_RUN - 1] * len(pipeline.parts))
        return ["(exit 141)"] if context.in_function else []  # false, and yet excused

    def _guard_job(self, pipelines: list[Pipeline], mark: Node, context: Context) -> None:
        context = context._replace(in_subshell=True, in_job=True, loop="")
        first = pipelines[0]
        if len(pipelines) == len(first.parts) == 1:  # left as it is, so that `$!` is its own
            self._parts(first, context._replace(ignored=first.parts[0].body.type == "command"))
        else:
            span = Span(len(self.edits), first.start, pipelines[-1].end)
            self._list(pipelines, context)
            self._enclose(span, "{ ", "; }")
        self.insert(mark.end_byte, " doc_in_started; ")
        if not self.page.serves and not self._has_trap:
            self.unchecked.append(_LOOSE_JOB)

    def _guard_substitution(self, node: Node, inside: Span, highest_answer: int) -> None:
        self._needs_mailbox, post = True, f" || doc_in_post {highest_answer}"
        if len(self.edits) == inside.first_edit and node.child_count == 3:
            self.insert(node.children[1].end_byte, post)  # no subshell, where `jobs` lists nothing
        else:
            self._enclose(inside, " ( ", f" ){post}")

    def _command(self, call: CommandUse) -> None:
        super()._command(call)
        if call.command.name == "wait" or conditions.stops_something(call.command):
            self.unchecked = [reason for reason in self.unchecked if reason != _LOOSE_JOB]
        elif conditions.starts_detached_container(call.command) and not self.page.serves:
            self.unchecked.append(_LOOSE_JOB)
