"""The bash parse tree."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from .commands import HERE_DOCUMENT, Command, read_command

_PARSER = Parser(Language(tree_sitter_bash.language()))
_TIMED = re.compile(r"(?<![^\s;&])time +(?:-p +)?(?=\{\s|(?:for|while|until|if|case) )")
_LINE_END = re.compile(r"(?<!\\)\n")
_AT_LINE_END = re.compile(r"[ \t]*\n|[ \t]+#")
_NOT_STATEMENTS = {"comment", "elif_clause", "else_clause", "do_group", "file_redirect"}
_QUOTES = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)\"""", re.DOTALL)


class ShellCode:
    """Code and its parse tree. Positions count characters, in `code` and in the tree alike."""

    def __init__(self, code: str, parsed_as: str | None = None) -> None:
        self.code = code
        self.root = _parse_lines_apart(_for_the_grammar(parsed_as or code))
        # The bodies of here-documents that `parse_leniently` took out, by where their `<<` is.
        self.documents_apart: dict[int, Node] = {}

    @cached_property
    def is_understood(self) -> bool:
        """Whether the tree can be trusted. The grammar may pair backticks wrongly."""
        quoted = (n for n in self.nodes if n.type == "`") if "`" in self.code else ()
        pairs = [node.parent for node in quoted]
        return not self.root.has_error and pairs[::2] == pairs[1::2]

    @cached_property
    def nodes(self) -> list[Node]:
        return list(walk(self.root))

    @cached_property
    def commands(self) -> list[Command]:
        """Every simple command that parses, at any depth, in source order."""
        nodes = (node for node in self.nodes if node.type == "command" and not node.has_error)
        return [command for command in map(self.command, nodes) if command.words]

    def command(self, node: Node) -> Command:
        parts = node.children_by_field_name("name") + node.children_by_field_name("argument")
        return read_command([*map(self.value, parts)], [part.start_byte for part in parts], node)

    def start_of(self, statement: Node) -> int:
        """Where a statement begins, with any `time` that the grammar was not shown."""
        start = statement.start_byte
        timed = re.search(r"\btime +(-p +)?\Z", self.code[max(start - 40, 0) : start])
        return start - len(timed[0]) if timed else start

    def is_quoted(self, position: int) -> bool:
        """Whether the character is in quotes, a comment or a here-document."""
        node = self.root.descendant_for_byte_range(position, position + 1)
        return node is not None and any(w in node.type for w in ("string", "comment", "heredoc"))

    def text(self, node: Node) -> str:
        return self.code[node.start_byte : node.end_byte]

    def value(self, node: Node) -> str:
        """A word less its quotes. Variables stay as written."""
        return _QUOTES.sub(lambda match: match[1] or match[2] or "", self.text(node))


@lru_cache(maxsize=16)  # a block is often one statement, which is then parsed only once
def parse_leniently(code: str) -> ShellCode:
    """The grammar refuses a here-document whose line goes on with `;`, `&` or a second one.

    Each then gets a tree of its own, and stands in the main tree as a file that is read.
    """
    parsed = ShellCode(code)
    if not parsed.root.has_error:
        return parsed
    bodies: dict[int, Node] = {}
    shown, line_end, body_start = code, 0, 0
    for opening in HERE_DOCUMENT.finditer(code):
        if line_end <= opening.start() < body_start:
            continue  # it is text in another's body
        if opening.start() >= body_start and (newline := _LINE_END.search(code, opening.end())):
            line_end = body_start = newline.end()
        closing = re.compile(rf"(?m)^\t*{re.escape(opening[2])}$").search(code, body_start)
        if not closing or body_start <= opening.start():
            continue
        start, end = opening.span()
        alone = ShellCode(f":{opening[0]}\n".rjust(body_start) + code[body_start : closing.end()])
        bodies.update((start, node) for node in alone.nodes if node.type == "heredoc_body")
        rest = shown[end:body_start].ljust(closing.end() - end) + shown[closing.end() :]
        shown, body_start = shown[:start] + "<".ljust(end - start, "%") + rest, closing.end() + 1
    parsed = ShellCode(code, parsed_as=shown)
    parsed.documents_apart = bodies
    return parsed


def parse(code: str) -> Node:
    return _PARSER.parse(code.encode(errors="replace")).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def job_mark(statement: Node) -> Node | None:
    """The `&` that sends the statement to the background."""
    after = statement.next_sibling
    return after if after is not None and after.type == "&" else None


def statements_in(node: Node) -> list[Node]:
    """Those that the node holds directly. An `if` holds its condition and its first branch."""
    return [child for child in node.named_children if child.type not in _NOT_STATEMENTS]


def walk(root: Node) -> Iterator[Node]:
    """Every node in source order, without recursion: a block may nest without limit."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))


def _parse_lines_apart(code: str) -> Node:
    """After a pipeline of three, the grammar may take the next lines for more of its arguments.

    A `;` where each such command should have ended sets it right.
    """
    root = parse(code)
    while code.count("|") > 1 and (ends := sorted(_missed_line_ends(code, root))):
        pieces = zip([-1, *ends], [*ends, len(code)], strict=True)
        code = ";".join(code[start + 1 : end] for start, end in pieces)
        root = parse(code)
    return root


def _missed_line_ends(code: str, root: Node) -> Iterator[int]:
    for pipeline in (node for node in walk(root) if node.type == "pipeline"):
        last = pipeline.children[-1]
        words = last.children if last.type in {"command", "declaration_command"} else []
        ends = (word.end_byte for word in words[:-1] if _AT_LINE_END.match(code, word.end_byte))
        yield from islice(ends, 1)


def _for_the_grammar(code: str) -> str:
    """ASCII of the same length and structure. `%` stands for any plain part of a word."""
    code = re.sub(r"[^\t\n -~]", "%", code)
    # It knows neither a number's base, as in `10#$n`, nor `time` before a compound command.
    code = re.sub(r"(?<=\d)#(?=\$[\w{(][^\n]{0,200}\)\))", "+", code)
    code = _TIMED.sub(lambda match: " " * len(match[0]), code)
    code = re.sub(r"(?<= )-(?= +<<)", "%", code)  # it drops a lone dash there
    code = re.sub(r"(?<=\S`) +(?=`\S)", lambda gap: "%" * len(gap[0]), code)  # it sees "` `" there
    if "<<" in code:  # in a here-document, it misses a substitution that follows only blanks
        code = re.sub(r"(?m)(?<!\\\n)^ +(?=\$\()", lambda blanks: "%" * len(blanks[0]), code)
    # The grammar wrongly cuts a word in two at these, as in `$a/$b/c`, and at a backslash.
    code = re.sub(r"(\$\w+)[/.,+*~-]", r"\1%", code)
    return re.sub(r"(?<=[^\s\\])\\[ \n](?=[^\s#])(?!--)", "%%", code) + "\n"
