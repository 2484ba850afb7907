"""A console block: commands after a prompt, each followed by its expected output."""

import re
import shlex
from dataclasses import dataclass, field

from ..plan import Step
from .statements import Statement, continues, is_open, possible_ends, split_statements

# `$`, or a user and host before `$` or `#`; either may follow the name of an environment.
# A bare `#` starts a comment.
PROMPT = re.compile(
    r"(?:\([\w.-]+\) ?)?(?:\$|[\w.-]+@[\w.-]+(?::[^\s$#]*)? ?[$#]|\[[\w.-]+@[^\]]+\] ?[$#])(?: |$)"
)
_OPENS_PYTHON = r"(?:[^\n;&|#<>]*[ /])?python[\d.]*(?: +-[BEIOqsiu]+)* *"


@dataclass
class Exchange:
    """Code that the reader enters, and the output that the page shows for it."""

    offset: int  # lines from the top of the block
    code: str
    expected: list[str] = field(default_factory=list)
    is_last: bool = True  # of its block

    @property
    def output_offset(self) -> int:
        """Lines from the top of the block to the first line of output."""
        return self.offset + self.code.count("\n") + 1

    @property
    def readings(self) -> list[str]:
        """What the command may print, longest first.

        Comments at the end may be output, or the writer's words about the next command.
        """
        lines = [*self.expected]
        readings = ["\n".join(lines)]
        while lines and (not lines[-1].strip() or lines[-1].partition(" ")[0] == "#"):
            lines.pop()
            readings.append("\n".join(lines).rstrip())
        return list(dict.fromkeys(readings))

    @property
    def shows_only_comments(self) -> bool:
        """Whether only comments stand between the command and the next prompt.

        They count as its output if that starts with `#` too. Otherwise it may print anything.
        """
        return not self.is_last and not self.readings[-1]

    @property
    def doctest(self) -> str | None:
        """If the command opens Python's prompt: its lines, with the banner blanked."""
        if "python" in self.code and re.fullmatch(_OPENS_PYTHON, self.code):
            for number, line in enumerate(self.expected):
                if line.startswith(">>>"):
                    return "\n" * number + self.readings[-1].split("\n", number)[-1]
        return None


def parse_console(text: str) -> list[Exchange]:
    """Text above the first prompt belongs to no command: see `why_unreadable`."""
    exchanges: list[Exchange] = []
    lines, offset = text.split("\n"), 0
    while offset < len(lines):
        if prompt := PROMPT.match(lines[offset]):
            command = _command(lines[offset][prompt.end() :], lines, offset + 1)
            exchanges.append(Exchange(offset, "\n".join(command)))
            offset += len(command)
        else:
            if exchanges:
                exchanges[-1].expected.append(lines[offset])
            offset += 1
    for exchange in exchanges:
        exchange.is_last = exchange is exchanges[-1]
        if exchange.expected[:1] == [""] and exchange.shows_only_comments:
            exchange.expected.clear()  # below a blank line, they are about the next command
        while exchange.expected and not exchange.expected[-1].strip():
            exchange.expected.pop()
    return exchanges


def why_unreadable(text: str) -> tuple[int, str] | None:
    """Why running a console block would check less than it shows, and the line's offset."""
    has_prompt = False
    for offset, line in enumerate(text.split("\n")):
        if prompt := PROMPT.match(line):
            if line[prompt.end() :].strip()[:1] not in {"", "#"}:
                return None
            has_prompt = True
        elif not has_prompt and line.strip()[:1] not in {"", "#"}:
            return offset, (
                "this line of a `console` block follows no prompt, so it is not run; put `$ ` "
                "before a command, or use `shell` for commands alone and `text` for output alone"
            )
    return 0, "this `console` block has no command; put `$ ` before each one"


def exchanges_of(step: Step) -> list[Exchange]:
    """The shell code of a `shell` or `console` step."""
    return parse_console(step.code) if step.language == "console" else [Exchange(0, step.code)]


def statements_of(step: Step) -> list[tuple[Exchange, list[Statement]]]:
    """In a `:background:` step, the servers are those that end in `&`, or else the last."""
    parts = [
        (exchange, [Statement(0, interpreting(exchange.code, "pycon", doctest))])
        if (doctest := exchange.doctest)
        else (exchange, split_statements(exchange.code))
        for exchange in exchanges_of(step)
    ]
    if step.background:
        places = [(statements, n) for _, statements in parts for n in range(len(statements))]
        marked = [(statements, n) for statements, n in places if statements[n].in_background]
        for statements, n in marked or places[-1:]:
            statements[n] = statements[n]._replace(serves=True, is_awaited=bool(step.ready))
    return parts


def interpreting(python: str, language: str, code: str) -> str:
    """A command for that Python to run one block, through run/shell/interpreter.py."""
    options = '-u -c "$doc_interpreter" "${doc_key-}" "${doc_updating-}"'
    return f"{python} {options} {language} {shlex.quote(code)}"


def _command(first: str, lines: list[str], start: int) -> list[str]:
    """The lines of a command, which goes on from `start` until bash would take it as whole."""
    command, expects_mark = [first], continues(first) or is_open(first)
    if not expects_mark:
        return command
    for line in lines[start:]:
        has_mark = line == ">" or line.startswith("> ")
        if not (has_mark and expects_mark) and not continues(command[-1]):
            break
        command.append(line[2:] if has_mark else line)
        expects_mark = has_mark or continues(line)
    if not is_open("\n".join(command)):
        return command
    unmarked = [first, *lines[start:], ""]  # the page shows no `>` prompts
    for count in possible_ends(unmarked[:-1]):
        if not is_open("\n".join(unmarked[:count])):
            return unmarked[:count]
        if PROMPT.match(unmarked[count]):
            break
    return command  # it never becomes whole, and is left for bash to refuse
