"""Guards for the scenario's own shell, in which an ERR trap sees most failures.

Each calls a helper from `shared.sh`, on the same line: `a | b` becomes `a | b; doc_piped`. The
runner and the downloaded script both run the result.
"""

import re
from functools import cached_property

from tree_sitter import Node

from ...syntax.bash import parse_leniently, statements_in, walk
from ...syntax.commands import LAST_WORD
from ...syntax.lists import Pipeline, PipelinePart
from . import idioms
from .definitions import Definitions
from .guards import LOOPS, Context, Guards
from .inner_guards import guard_handed_code

# In a subshell that is only one of these, bash runs no EXIT trap, so its jobs would go unseen.
_HAVE_NO_EXIT_TRAP = {*LOOPS, "if_statement", "case_statement"}
_COMPOUND = {*_HAVE_NO_EXIT_TRAP, "compound_statement"}
_START_UP_FILES = ("bashrc", "/profile", "/.profile", "bash_profile")
_UNWATCHES = re.compile(r"(?s)trap .* (?i:ERR|EXIT|0)\b|set .*(\+\w*E|\+o errtrace)")
_HIDDEN_CHAIN = (
    "an `&&` chain in this alias or sourced file could fail unseen: use separate commands"
)
_PIPED, _PARSED = "; doc_piped", "; doc_parsed; doc_rewatch"
_ALL = "all"


class ScenarioGuards(Guards):
    prefix = "doc_"

    @cached_property
    def _ok(self) -> str:
        """The call of `doc_ok`. It passes `$_` on if the page uses that, as in `cd $_`."""
        return '; doc_ok "$_"' if LAST_WORD.search(self.code.code) else "; doc_ok"

    def _guard_pipeline(self, pipeline: Pipeline, context: Context, is_first: bool = False) -> None:
        check = self._check_after(pipeline, context)
        if context.handled and check != _PIPED:
            check = ""
        readers = idioms.early_readers(pipeline) if check == _PIPED else ()
        around = {
            index: ("{ ", "; }")
            for index, part in enumerate(pipeline.parts)
            if len(pipeline.parts) > 1 and part.body.type in _HAVE_NO_EXIT_TRAP
        }
        inside = context._replace(handled=True) if pipeline.negation else context
        self._parts(pipeline, inside, around | dict.fromkeys(readers, ("(doc_reader; ", ")")))
        self.wrap(*pipeline.span, "doc_unparsed; " if check == _PARSED else "", check)
        if check and not is_first:
            self.wrap(*pipeline.span, "{ ", "; }")
        if pipeline.operator and not context.handled:
            self._replace_operator(pipeline, f"{self._ok} {pipeline.operator.type}")

    def _guard_condition(self, pipeline: Pipeline, context: Context) -> list[str]:
        self._parts(pipeline, context)
        otherwise = []
        if len(pipeline.parts) > 1 or not idioms.is_test(pipeline):
            otherwise.append("doc_all_found")
        if context.in_function:
            otherwise.append("doc_declined")
        return otherwise

    def _guard_job(self, node: Node, pipelines: list[Pipeline], context: Context) -> str:
        first, body = pipelines[0], pipelines[0].parts[0].body
        span = first.span[0], pipelines[-1].span[1]
        inside = context._replace(in_subshell=True, in_job=True, loop=None)
        if len(pipelines) == len(first.parts) == 1 and body.type in _COMPOUND:
            self._parts(first, inside)  # its redirections stay outermost, to apply to all of it
            if body.type in _HAVE_NO_EXIT_TRAP:
                self.wrap(span[0], body.end_byte, "{ ", "; }")
        else:
            self._list(node, pipelines, inside)
            if len(pipelines) > 1 or self._check_after(first, context):
                self.wrap(*span, "{ ", "; }")
        if context.in_subshell or context.in_function:  # the job may outlive its parent
            self.wrap(*span, "{ ", " & doc_shadow; }")
            return "doc_started_shadow"
        is_server = context.serves and node.parent == self.code.root
        return "doc_started server" if is_server else "doc_started"

    def _guard_substitution(self, start: int, end: int, highest_answer: int) -> None:
        argument = f" {highest_answer}" if highest_answer else ""
        self.put_before(start, f"doc_checked{argument}; ")

    def _check_after(self, pipeline: Pipeline, context: Context) -> str:
        """The code that follows the pipeline and judges it, if the ERR trap alone cannot."""
        part = pipeline.parts[0]
        name, words = part.command.name, part.command.words
        if pipeline.negation:
            return f"; doc_negated {' '.join(map(str, idioms.highest_answers(pipeline)))}"
        if len(pipeline.parts) > 1:
            return _PIPED
        if name == "coproc":
            return "; doc_started"
        if excuse := idioms.excuse(self.code, part):
            return excuse
        is_own_eval = name == "eval" and not any("$(" in word or "`" in word for word in words)
        is_own_file = _own_lines(part, context) == _ALL
        if is_own_eval or is_own_file or "|" in context.definitions.aliases.get(name, ""):
            return _PARSED  # it runs code that is not in this tree
        if part.text.startswith("export -f"):
            return "; doc_export"
        if name == "trap" and {"EXIT", "0"} & {word.upper() for word in words[2:]}:
            return "; doc_rewatch own"
        if _sourced(part) or _UNWATCHES.match(" ".join(words)):
            return "; doc_rewatch"
        if part.body.type in _COMPOUND and len(part.nodes) > 1:  # no trap sees a bad redirection
            return self._ok
        return ""

    def _part(self, part: PipelinePart, feeder: PipelinePart | None, context: Context) -> None:
        """Bash does not wait for `>(...)` or `<(...)`, so the guard does, for a while."""
        super()._part(part, feeder, context)
        if context.in_job or context.ignored or "(" not in part.text:
            return
        if kinds := {each.type for node in part.nodes for each in walk(node)} & {">(", "<("}:
            # After `exec > >(tee log)`, that process runs for as long as the shell does.
            seconds = 1 if part.text.startswith("exec ") else 10 if ">(" in kinds else 2
            self.wrap(*part.span, "{ doc_feeds; ", f"; doc_fed {seconds}; }}")

    def _command(self, part: PipelinePart, feeder: PipelinePart | None, context: Context) -> None:
        guard_handed_code(self, part, feeder, context)
        super()._command(part, feeder, context)
        command, start, file = part.command, part.name_start, _sourced(part)
        text = context.definitions.aliases.get(command.name, "")
        if file.startswith("<("):
            text = file[2:-1]  # less its quotes, so it shows the code that an `echo` prints
        elif written := context.definitions.file(file):
            text = written.text
        if idioms.starts_detached_container(command) and not context.ignored:
            is_server = context.serves and not context.in_subshell
            self.put_before(start, "doc_detached " if is_server else "doc_detached_job ")
        elif file.endswith(_START_UP_FILES):
            self.wrap(*part.word_at(command.starts[1]).byte_range, "<(doc_as_interactive ", ")")
            text += "\n:"  # as that helper ends it
        elif lines := _own_lines(part, context):
            name = "[0-9]*" if file.startswith("<(") else file.rpartition("/")[2]  # as /dev/fd/63
            self.put_before(start, f"doc_own='{name}:{lines}' ")
        if not context.handled and _has_hidden_chain(text):
            self.unchecked.append(_HIDDEN_CHAIN)


def _sourced(part: PipelinePart) -> str:
    """The file that the command sources, if it does."""
    return "".join(part.command.words[1:2]) if part.command.name in {"source", "."} else ""


def _own_lines(part: PipelinePart, context: Context) -> int | str:
    """How many lines at the end of the file that the command sources are the page's, or _ALL."""
    if _sourced(part).startswith("<("):
        return _ALL
    if written := context.definitions.file(_sourced(part)):
        return _ALL if written.is_whole else written.text.count("\n")
    return 0


def _has_hidden_chain(text: str) -> bool:
    """Whether the code has an action before `&&`, and then goes on. No ERR trap sees that fail."""
    if "&&" not in text or not (code := parse_leniently(text)).is_understood:
        return False
    # The caller gets the status of the last statement of a file, a function or a subshell.
    bodies = [code.root]
    for node in code.nodes:
        if node.type in {"function_definition", "subshell", "command_substitution"}:
            bodies.append(node.child_by_field_name("body") or node)
    last = {statement for body in bodies for statement in statements_in(body)[-1:]}
    return not last.issuperset(ScenarioGuards(code, Context(Definitions())).chains)
