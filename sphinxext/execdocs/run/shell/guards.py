"""Add to a statement the checks without which bash would let a failure pass.

An ERR trap sees most failures. It misses those in a pipeline, before `&&`, after `!`, in a
background job and in a substitution whose status is dropped. Each gets a call of a helper from
`shared.sh`, on the same line. The runner and the downloaded script both run the result.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from tree_sitter import Node

from ...syntax.bash import ShellCode, job_mark, walk
from ...syntax.commands import SHELLS, Command
from ...syntax.entry import RELAYS
from ...syntax.lists import Pipeline, PipelinePart, read_list
from . import conditions
from .inner_code import Edit, can_use_pipefail, stricter_shell

_HOLD_STATEMENTS = frozenset(
    "program compound_statement subshell do_group if_statement elif_clause else_clause "
    "while_statement case_item command_substitution process_substitution".split()
)
_COMPOUND = frozenset(
    "compound_statement for_statement c_style_for_statement while_statement if_statement "
    "case_statement".split()
)
_NOT_STATEMENTS = {"comment", "elif_clause", "else_clause", "do_group", "file_redirect"}
_START_UP_FILE = re.compile(r"(bashrc|/\.?(bash_)?profile)$")
_UNWATCHES = re.compile(r"(?s)trap .* (?i:ERR|EXIT|0)\b|set .*(\+\w*E|\+o errtrace)")
_GIVES_UP = re.compile(r"exit( +([1-9]\d*|\$\?))?")
_SILENCED = re.compile(r"[2&]> ?/dev/null|> ?/dev/null 2>&1")
_CANNOT_FAIL = re.compile(r"[$`]\(?(pwd|nproc|uname -\w|id -\w+|whoami|hostname)[)`]")
_CANNOT_BE_RUN = 126  # and 127: all that is below is some answer of a program that did run


class Context(NamedTuple):
    """Where a statement stands."""

    handled: bool = False  # the page looks at its status
    ignored: bool = False  # and says that any failure will do
    in_function: bool = False
    in_subshell: bool = False
    in_job: bool = False


class Guards:
    """One statement's edits. `own_files` are the names of those that the page has written."""

    def __init__(
        self,
        code: ShellCode,
        own_files: Collection[str],
        aliases: Mapping[str, list[str]],
        serves: bool,
    ) -> None:
        self._code, self._own_files, self._aliases, self._serves = code, own_files, aliases, serves
        self._edits: list[Edit] = []
        # A helper's last argument becomes `$_`.
        self._ok = 'doc_ok "$_"' if re.search(r"\$\{?_\b", code.code) else "doc_ok"
        self._descend(code.root, Context())

    def insert(self, position: int, text: str) -> None:
        self.replace(position, position, text)

    def replace(self, start: int, end: int, text: str) -> None:
        self._edits.append((start, end, text))

    def text(self) -> str:
        code, pieces, done = self._code.code, [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[0]):
            pieces += [code[done:start], text]
            done = max(done, end)
        return "".join([*pieces, code[done:]])

    def _descend(self, node: Node, context: Context) -> None:
        if node.type == "function_definition":
            context = Context(in_function=True)
        elif node.type in {"command_substitution", "process_substitution"}:
            self._substitution(node, context)
        if node.type in {"subshell", "command_substitution", "process_substitution"}:
            context = context._replace(in_subshell=True)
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

    def _statement(self, node: Node, context: Context) -> None:
        pipelines, here_documents = read_list(node)
        mark = None if context.handled else job_mark(node)
        first = pipelines[0]
        grouped = mark and (
            len(pipelines) > 1 or self._check_after(first) or _has_no_exit_trap(first.parts[0])
        )
        if grouped:
            self.insert(first.start, "{ ")
        if context.handled:
            for pipeline in pipelines:
                self._parts(
                    pipeline, context._replace(ignored=self._is_ignored(pipelines, context))
                )
        elif mark:
            self._list(pipelines, context._replace(in_subshell=True, in_job=True))
        else:
            self._list(pipelines, context._replace(in_job=False))
        if grouped:
            self.insert(pipelines[-1].end, "; }")
        if mark:
            is_server = self._serves and node.parent == self._code.root
            ends_line = self._code.code[mark.end_byte : mark.end_byte + 1] in {"", "\n"}
            self.insert(
                mark.end_byte, f" doc_started{' server' * is_server}{'; ' * (not ends_line)}"
            )
        for body in here_documents:
            self._descend(body, context)

    def _list(self, pipelines: list[Pipeline], context: Context) -> None:
        handled = self._count_handled(pipelines, context)
        fallback = context._replace(handled=True, ignored=self._is_ignored(pipelines, context))
        endings = []
        for index, pipeline in enumerate(pipelines):
            operator = pipeline.operator
            if index < handled:
                piped = len(pipeline.parts) > 1 and not pipeline.negation
                self._checked(pipeline, fallback, "; doc_piped" * piped, grouped=True)
            elif operator and conditions.is_condition(self._code, pipeline, pipelines[index + 1 :]):
                self.insert(pipelines[0 if 0 < handled == index else index].start, "if ")
                self._parts(pipeline, context._replace(handled=True))
                self._join(pipeline, operator, "; then")
                otherwise = ["doc_all_found"] * (
                    len(pipeline.parts) > 1 or not conditions.is_test(self._code, pipeline)
                )
                otherwise += ["doc_declined"] * context.in_function
                endings.append(f"; else {'; '.join(otherwise)}; fi" if otherwise else "; fi")
            else:
                check = self._check_after(pipeline)
                self._checked(pipeline, context, check, grouped=index > 0)
                if operator:
                    self._join(pipeline, operator, f"; {self._ok} {operator.type}")
        self.insert(pipelines[-1].end, "".join(reversed(endings)))

    def _join(self, pipeline: Pipeline, operator: Node, text: str) -> None:
        on_one_line = "\n" not in self._code.code[pipeline.end : operator.start_byte]
        self.replace(pipeline.end if on_one_line else operator.start_byte, operator.end_byte, text)

    def _count_handled(self, pipelines: list[Pipeline], context: Context) -> int:
        """How many members stand before a `||`. One that only gives up handles nothing."""
        gives_up = not context.in_subshell and _GIVES_UP.fullmatch(self._text(pipelines[-1]))
        members = pipelines[:-2] if gives_up else pipelines
        fallbacks = (n for n, p in enumerate(members, 1) if p.operator and p.operator.type == "||")
        return max(fallbacks, default=0)

    def _is_ignored(self, pipelines: list[Pipeline], context: Context) -> bool:
        return context.ignored or (
            len(pipelines) > 1 and self._text(pipelines[-1]) in {"true", ":"}
        )

    def _check_after(self, pipeline: Pipeline) -> str:
        part = pipeline.parts[0]
        command = conditions.command_of(self._code, part)
        if pipeline.negation:
            commands = [conditions.command_of(self._code, each) for each in pipeline.parts]
            answers = [int(conditions.is_search(each)) for each in commands]
            answers[-1] = answers[-1] or _CANNOT_BE_RUN - 1
            return f"; doc_negated {' '.join(map(str, answers))}"
        if len(pipeline.parts) > 1:
            return "; doc_piped"
        if command.name == "coproc":
            return "; doc_started"
        if conditions.counts(self._code, part):
            return " || :"
        if self._runs_unguarded_code(command):
            return "; doc_parsed; doc_rewatch"
        if self._code.text(part.body).startswith("export -f"):
            return "; doc_export"
        if command.name in {"source", "."} or _UNWATCHES.match(" ".join(command.words)):
            return "; doc_rewatch"
        # No trap sees a loop whose file cannot be opened.
        return f"; {self._ok}" * (part.body.type in _COMPOUND and len(part.nodes) > 1)

    def _runs_unguarded_code(self, command: Command) -> bool:
        """Whether it runs code of the page's that is not in this statement's tree."""
        text = " ".join(command.arguments)
        if alias := self._aliases.get(command.name):
            return can_use_pipefail(" ".join(alias))
        if command.name == "eval":
            return "$(" not in text and "`" not in text
        return (
            command.name in {"source", "."}
            and text.split(" ")[0].rpartition("/")[2] in self._own_files
        )

    def _checked(self, pipeline: Pipeline, context: Context, check: str, grouped: bool) -> None:
        grouped = grouped and bool(check)
        self.insert(pipeline.start, "{ " * grouped + "doc_unparsed; " * ("doc_parsed" in check))
        if pipeline.negation:
            context = context._replace(handled=True)
        readers = [conditions.command_of(self._code, part) for part in pipeline.parts]
        if check == "; doc_piped" and not context.in_subshell:
            for stop in filter(conditions.stops_something, readers):  # as in `... | xargs kill`
                signal = " -9" * bool({"-9", "-KILL", "docker", "podman"} & {*stop.words})
                self.insert(pipeline.start, f"doc_stopping :{signal}; ")
        early = [n for n, reader in enumerate(readers) if conditions.may_stop_reading(reader)]
        self._parts(pipeline, context, watched=max(early, default=0) * (check == "; doc_piped"))
        self.insert(pipeline.end, check + "; }" * grouped)

    def _parts(self, pipeline: Pipeline, context: Context, watched: int = 0) -> None:
        """The parts up to `watched` tell whether they cut off the one before."""
        if len(pipeline.parts) > 1:
            context = context._replace(in_subshell=True)
        for index, part in enumerate(pipeline.parts):
            wrappers = [("(doc_reader; ", ")")] * (0 < index <= watched)
            if len(pipeline.parts) > 1 and _has_no_exit_trap(part):
                wrappers.append(("{ ", "; }"))
            if not context.in_job and not context.ignored and self._feeds_a_process(part):
                # After `exec > >(tee log)`, that runs for as long as the shell does.
                seconds = 1 if re.match(r"exec\b", self._code.text(part.body)) else 10
                wrappers.append(("{ doc_feeds; ", f"; doc_fed {seconds}; }}"))
            self.insert(part.start, "".join(opening for opening, _ in wrappers))
            if part.body.type == "command":
                feeder = pipeline.parts[index - 1] if index else None
                self._command(part, feeder, context)
            for node in part.nodes:
                self._descend(node, context)
            self.insert(part.end, "".join(closing for _, closing in reversed(wrappers)))

    def _feeds_a_process(self, part: PipelinePart) -> bool:
        nodes = part.nodes if ">(" in self._code.code else ()  # hardly any statement has one
        return any(each.type == ">(" for node in nodes for each in walk(node))

    def _command(self, part: PipelinePart, feeder: PipelinePart | None, context: Context) -> None:
        command, name = self._code.command(part.body), part.body.child_by_field_name("name")
        if name is None:
            return
        if command.name == "wait":
            self.insert(command.starts[0], "doc_")
        elif conditions.stops_something(command):
            self.insert(name.start_byte, "doc_stopping ")
        elif (
            self._serves
            and not context.in_subshell
            and conditions.starts_detached_container(command)
        ):
            self.insert(name.start_byte, "doc_detached ")
        elif command.name in {"source", "."} and command.arguments:
            self._sourcing(command, part)
        if not context.handled and command.name in {*SHELLS, *RELAYS}:
            self._edits += stricter_shell(self._code, command, part, feeder)

    def _sourcing(self, command: Command, part: PipelinePart) -> None:
        file = command.arguments[0]
        if _START_UP_FILE.search(file):
            word = next(n for n in part.body.children if n.start_byte == command.starts[1])
            self.insert(word.start_byte, "<(doc_as_interactive ")
            self.insert(word.end_byte, ")")
        elif (name := file.rpartition("/")[2]) in self._own_files:
            self.insert(command.starts[0], f"doc_own=' {name} ' ")

    def _substitution(self, node: Node, context: Context) -> None:
        text = self._code.text(node)
        statements = [child for child in node.named_children if child.type not in _NOT_STATEMENTS]
        is_silenced = _SILENCED.search(text)
        if not statements or _CANNOT_FAIL.fullmatch(text) or _keeps_its_status(node):
            return
        if context.ignored or (context.handled and is_silenced):
            return
        last = conditions.command_of(self._code, read_list(statements[-1])[0][-1].parts[-1])
        answers = int(len(statements) == 1 and conditions.is_search(last))
        if context.handled or is_silenced:
            answers = _CANNOT_BE_RUN - 1
        self.insert(node.children[0].end_byte, f"doc_checked{f' {answers}' * bool(answers)}; ")

    def _text(self, pipeline: Pipeline) -> str:
        return self._code.code[pipeline.start : pipeline.end]


def _has_no_exit_trap(part: PipelinePart) -> bool:
    """Bash runs none in a subshell that is only a loop or a choice, so its jobs go unseen."""
    return part.body.type in _COMPOUND and part.body.type != "compound_statement"


def _keeps_its_status(substitution: Node) -> bool:
    """Only a lone assignment has the status of its substitution, and only of the last."""
    node = substitution
    while (parent := node.parent) is not None and parent.type in {
        "string",
        "concatenation",
        "array",
    }:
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
