"""Guards for the scenario's own shell, in which an ERR trap sees most failures.

Each calls a helper from `shared.sh`, on the same line: `a | b` becomes `a | b; doc_piped`. The
runner and the downloaded script both run the result.
"""

import re

from tree_sitter import Node

from ...syntax.bash import ShellCode, parse_leniently, walk
from ...syntax.commands import Command
from ...syntax.lists import Pipeline, PipelinePart, read_list
from . import conditions
from .guards import LOOPS, CommandUse, Context, Guards, Span, statements_in

# In a subshell that is only one of these, bash runs no EXIT trap, so its jobs would go unseen.
_HAVE_NO_EXIT_TRAP = {*LOOPS, "if_statement", "case_statement"}
_COMPOUND = {*_HAVE_NO_EXIT_TRAP, "compound_statement"}
_RUN_STATEMENTS = set(
    "program compound_statement do_group if_statement elif_clause else_clause case_item".split()
)
_START_UP_FILE = re.compile(r"(bashrc|/\.?(bash_)?profile)$")
_UNWATCHES = re.compile(r"(?s)trap .* (?i:ERR|EXIT|0)\b|set .*(\+\w*E|\+o errtrace)")
_HIDDEN_CHAIN = (
    "an `&&` chain in this alias or sourced file could fail unseen: use separate commands"
)
_PIPED, _PARSED = "; doc_piped", "; doc_parsed; doc_rewatch"


class ScenarioGuards(Guards):
    prefix = "doc_"

    def _guard_pipeline(self, pipeline: Pipeline, context: Context, is_first: bool) -> None:
        check = self._check_after(pipeline)
        if context.handled and check != _PIPED:
            check = ""
        is_grouped = check and not is_first
        if is_grouped:
            self.insert(pipeline.start, "{ ")
        if check == _PARSED:
            self.insert(pipeline.start, "doc_unparsed; ")
        readers = conditions.early_readers(self.code, pipeline) if check == _PIPED else ()
        inside = context._replace(handled=True) if pipeline.negation else context
        around = {
            index: ("{ ", "; }")
            for index, part in enumerate(pipeline.parts)
            if len(pipeline.parts) > 1 and part.body.type in _HAVE_NO_EXIT_TRAP
        }
        self._parts(pipeline, inside, around | dict.fromkeys(readers, ("(doc_reader; ", ")")))
        self.insert(pipeline.end, f"{check}; }}" if is_grouped else check)
        if pipeline.operator and not context.handled:
            self._replace_operator(pipeline, f"; {self._ok} {pipeline.operator.type}")

    def _guard_condition(self, pipeline: Pipeline, context: Context) -> list[str]:
        self._parts(pipeline, context)
        otherwise = []
        if len(pipeline.parts) > 1 or not conditions.is_test(self.code, pipeline):
            otherwise.append("doc_all_found")
        if context.in_function:
            otherwise.append("doc_declined")
        return otherwise

    def _guard_job(self, pipelines: list[Pipeline], mark: Node, context: Context) -> None:
        first = pipelines[0]
        span = Span(len(self.edits), first.start, pipelines[-1].end)
        inside = context._replace(in_subshell=True, in_job=True, loop="")
        body = first.parts[0].body
        if len(pipelines) == len(first.parts) == 1 and body.type in _COMPOUND:
            self._parts(first, inside)  # its redirections stay outermost, to apply to all of it
            if body.type in _HAVE_NO_EXIT_TRAP:
                self._enclose(span._replace(end=body.end_byte), "{ ", "; }")
        else:
            self._list(pipelines, inside)
            if len(pipelines) > 1 or self._check_after(first):
                self._enclose(span, "{ ", "; }")
        if context.in_subshell or context.in_function:  # the job may outlive its parent
            self._enclose(span, "{ ", " & doc_shadow; }")
            started = " doc_started_shadow"
        elif self.page.serves and mark.parent == self.code.root:
            started = " doc_started server"
        else:
            started = " doc_started"
        ends_line = self.code.code[mark.end_byte : mark.end_byte + 1] in {"", "\n"}
        self.insert(mark.end_byte, started if ends_line else f"{started}; ")

    def _guard_substitution(self, node: Node, inside: Span, highest_answer: int) -> None:
        check = f"doc_checked {highest_answer}; " if highest_answer else "doc_checked; "
        self._enclose(inside, check, "")

    @property
    def _ok(self) -> str:
        """The call of `doc_ok`. It passes `$_` on if the page uses that, as in `cd $_`."""
        return 'doc_ok "$_"' if self.code.uses_last_word else "doc_ok"

    def _check_after(self, pipeline: Pipeline) -> str:
        """The code that follows the pipeline and judges it, if the ERR trap alone cannot."""
        part = pipeline.parts[0]
        command = conditions.command_of(self.code, part)
        if pipeline.negation:
            answers = conditions.highest_answers(self.code, pipeline)
            return f"; doc_negated {' '.join(map(str, answers))}"
        if len(pipeline.parts) > 1:
            return _PIPED
        if command.name == "coproc":
            return "; doc_started"
        if excuse := conditions.excuse(self.code, part):
            return excuse
        if self._runs_unguarded_code(command):
            return _PARSED
        if self.code.text(part.body).startswith("export -f"):
            return "; doc_export"
        if command.name == "trap" and {"EXIT", "0"} & {word.upper() for word in command.words[2:]}:
            return "; doc_rewatch own"
        if command.name in {"source", "."} or _UNWATCHES.match(" ".join(command.words)):
            return "; doc_rewatch"
        if part.body.type in _COMPOUND and len(part.nodes) > 1:  # no trap sees a bad redirection
            return f"; {self._ok}"
        return ""

    def _runs_unguarded_code(self, command: Command) -> bool:
        """Whether it runs code of the page's that is not in this statement's tree."""
        if command.name == "eval":
            return not any("$(" in word or "`" in word for word in command.arguments)
        text = self._unguarded_text(command)
        return bool(text) if command.name in {"source", "."} else "|" in text

    def _unguarded_text(self, command: Command) -> str:
        """The page's own file that the command sources, or else what its name is an alias for."""
        if command.name in {"source", "."} and command.arguments:
            return self.page.own_files.get(command.arguments[0].rpartition("/")[2], "")
        return "" if "$" in command.name else " ".join(self.page.meaning(command.name))

    def _part(self, part: PipelinePart, feeder: PipelinePart | None, context: Context) -> None:
        """Bash does not wait for `>(...)` or `<(...)`, so the guard does, for a while."""
        first_edit = len(self.edits)
        super()._part(part, feeder, context)
        if context.in_job or context.ignored or not self.code.has_process_substitution:
            return
        kinds = {each.type for node in part.nodes for each in walk(node)} & {">(", "<("}
        if kinds:
            # After `exec > >(tee log)`, that process runs for as long as the shell does.
            is_exec = self.code.text(part.body).split()[0] == "exec"
            seconds = 1 if is_exec else 10 if ">(" in kinds else 2
            fed = f"; doc_fed {seconds}; }}"
            self._enclose(Span(first_edit, part.start, part.end), "{ doc_feeds; ", fed)

    def _command(self, call: CommandUse) -> None:
        super()._command(call)
        command, part, _, context = call
        if not context.handled and _has_hidden_chain(self._unguarded_text(command)):
            self.unchecked.append(_HIDDEN_CHAIN)
        if conditions.starts_detached_container(command) and not context.ignored:
            is_server = self.page.serves and not context.in_subshell
            self.insert(part.name_start, "doc_detached " if is_server else "doc_detached_job ")
        elif command.name in {"source", "."} and command.arguments:
            file = command.arguments[0]
            if _START_UP_FILE.search(file):
                word = part.word_at(command.starts[1])
                self.insert(word.start_byte, "<(doc_as_interactive ")
                self.insert(word.end_byte, ")")
            elif (name := file.rpartition("/")[2]) in self.page.own_files:
                self.insert(command.starts[0], f"doc_own=' {name} ' ")


def _has_hidden_chain(text: str) -> bool:
    """Whether the code has an action before `&&`, and then goes on. No ERR trap sees that fail."""
    if "&&" not in text or not (code := parse_leniently(text)).is_understood:
        return False
    for body in code.nodes:
        if body.type in _RUN_STATEMENTS:
            statements = statements_in(body)
            if body.type in {"if_statement", "elif_clause"}:  # less the condition
                statements = statements[1:]
            elif not body.parent or body.parent.type == "function_definition":
                statements = statements[:-1]  # the caller gets the status of the last
            if any(_has_action_before_and(code, read_list(each)[0]) for each in statements):
                return True
    return False


def _has_action_before_and(code: ShellCode, pipelines: list[Pipeline]) -> bool:
    has_fallback = any(each.operator and each.operator.type == "||" for each in pipelines)
    return not has_fallback and conditions.Role.ACTION in conditions.roles(code, pipelines)[:-1]
