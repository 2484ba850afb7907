"""What the guards need to know of a command. An unknown one always gets the stricter reading."""

import re
from enum import Enum, auto

from tree_sitter import Node

from ...syntax.bash import ShellCode
from ...syntax.commands import Command, read_command
from ...syntax.docker import launch_of
from ...syntax.lists import Pipeline, PipelinePart, read_list

CANNOT_BE_RUN = 126  # and 127: any lower status is the answer of a program that did run
_READ_TO_THE_END = frozenset(
    "base64 bash cat column cut gpg gunzip gzip jq md5sum nl paste rev sh sha256sum sort tac tail "
    "tar tee tr uniq wc xargs".split()
)
_STOP_EARLY_WITH = {
    "grep": r"-[a-zA-Z]*[qmlL].*|--(quiet|silent|max-count|files-with).*",
    "sed": r"(?s).*(^|[^a-zA-Z])[qQ]\b.*",
    "awk": r"(?s).*\b(exit|BEGIN)\b.*",
}
# For these, status 1 is an answer: nothing matched, or the files differ.
_SEARCHES = frozenset("cmp command diff egrep fgrep grep hash pgrep pidof type which".split())
_STOPS = frozenset("fuser kill killall pkill".split())
_CHANGES_A_NUMBER = re.compile(r"\+\+|--|(?<![=!<>])=(?!=)")
_QUIET = re.compile(r" -[a-zA-Z]*q| -s\b|--quiet|> ?/dev/null")
_JUMP = re.compile(r"(?s)(break|continue|return)\b.*|\{.*[;\s](break)[ \d]*[;\n]\s*\}")
# With these, curl fails on an HTTP error by itself, or shows the status because the page asks.
_MINDS_STATUS = re.compile(
    r"-[sSLkvNgGOJ46#]*[fIiD]|--(fail|fail-with-body|head|include|show-headers|dump-header)$"
    r"|.*%\{(http_code|response_code|json)\}"
)
_SAVES = re.compile(r"-[sSLkvNgGJ46#]*[oO]|--output$|--remote-name")


class Role(Enum):
    """What a pipeline before `&&` is there for."""

    ACTION = auto()  # it has to succeed
    CONDITION = auto()  # it chooses whether to go on, as in `[ -d old ] && rm -r old`
    TRY = auto()  # it has to succeed in some round of its loop, as in `curl ... && break`


def command_of(code: ShellCode, part: PipelinePart) -> Command:
    """Its words are empty if the part is not a simple command."""
    return code.command(part.body) if part.body.type == "command" else Command([], [], [])


def innermost(command: Command) -> Command:
    """The command that `docker run` or `docker exec` is given, or else this one."""
    verb, launch = launch_of(command)
    if verb in {"run", "exec"} and launch.command and not launch.has("--entrypoint"):
        return read_command(launch.command, command.starts[-len(launch.command) :])
    return command


def early_readers(code: ShellCode, pipeline: Pipeline) -> range:
    """The indexes of the parts that may stop reading, or be stopped, before their input ends."""
    commands = (command_of(code, part) for part in pipeline.parts[1:])
    early = (n for n, command in enumerate(commands, 1) if _may_stop_reading(command))
    return range(1, max(early, default=0) + 1)


def _may_stop_reading(command: Command) -> bool:
    if flag := _STOP_EARLY_WITH.get(command.name):
        return any(re.fullmatch(flag, word) for word in command.arguments)
    return command.name not in _READ_TO_THE_END


def is_search(command: Command) -> bool:
    return command.name in _SEARCHES


def is_test(code: ShellCode, pipeline: Pipeline) -> bool:
    """Whether it is written to be true or false: `test`, `[`, `[[`, `((` or `!`."""
    last = pipeline.parts[-1]
    return (
        pipeline.negation is not None
        or last.body.type == "test_command"
        or code.text(last.body).startswith("((")
        or command_of(code, last).name in {"test", "[", "let"}
    )


def highest_answers(code: ShellCode, negated: Pipeline) -> list[int]:
    """For each part of `! a | b`, the highest status that is not an error."""
    *others, last = (int(is_search(command_of(code, part))) for part in negated.parts)
    return [*others, last or CANNOT_BE_RUN - 1]


def roles(code: ShellCode, pipelines: list[Pipeline]) -> list[Role]:
    """The role of each pipeline of a list. A test with no action after it has to hold."""
    last = pipelines[-1]
    found, jump = [Role.ACTION], _JUMP.fullmatch(code.code, last.start, last.end)
    has_fallback = acts = does_more_than_print = False
    for pipeline, following in zip(pipelines[-2::-1], pipelines[::-1], strict=False):
        has_fallback |= pipeline.operator is not None and pipeline.operator.type == "||"
        if not is_test(code, following):
            acts = True
            name = command_of(code, following.parts[0]).name
            does_more_than_print |= name not in {"echo", "printf"}
        tests, command = is_test(code, pipeline), command_of(code, pipeline.parts[-1])
        is_quiet = command.name in {"command", "hash", "type", "which"} or _QUIET.search(
            code.code, pipeline.start, pipeline.end
        )
        if has_fallback:
            found.append(Role.ACTION)
        elif jump and "break" in jump.groups() and not tests and not is_search(command):
            found.append(Role.TRY)
        elif jump or (tests and acts) or (is_search(command) and is_quiet and does_more_than_print):
            found.append(Role.CONDITION)
        else:
            found.append(Role.ACTION)
    return found[::-1]


def is_try(code: ShellCode, node: Node) -> bool:
    """Whether it is `if a; then ...; break; fi`, where `a` is neither a test nor a search."""
    if node.type != "if_statement":
        return False
    condition, *rest = (child for child in node.named_children if child.type != "comment")
    actions = [child for child in rest if child.type != "else_clause"]
    if not actions or code.text(actions[-1]).split()[0] != "break":
        return False
    is_alone = sum(child.is_named for child in node.children_by_field_name("condition")) == 1
    return is_alone and not any(
        is_test(code, each) or is_search(command_of(code, each.parts[-1]))
        for each in read_list(condition)[0]
    )


def excuse(code: ShellCode, part: PipelinePart) -> str:
    """What to put after a command whose status 1 says nothing about its success."""
    text, command = code.text(part.body), command_of(code, part)
    if text.startswith(("((", "let ")) and _CHANGES_A_NUMBER.search(text):
        return " || :"  # the status says only what the value was
    # `read -d ''` takes all of its input, and then reports that the input has ended.
    words = zip(command.words, command.arguments, strict=False)
    if command.name == "read" and any(a[:1] + a[-1:] == "-d" and b == "" for a, b in words):
        inputs = [code.text(n).lstrip("0") for n in part.redirections]
        inputs = [each.split("\n")[0] for each in inputs if each.startswith("<")]
        if inputs and re.fullmatch(r"<[^<(&]+", inputs[-1]):
            return f" || [ -r {inputs[-1][1:]} ]"
        return " || :" if inputs else ""
    return ""


def minds_http_status(curl: Command) -> bool:
    return any(map(_MINDS_STATUS.match, curl.arguments))


def saves_the_answer(curl: Command) -> bool:
    return any(map(_SAVES.match, curl.arguments))


def stops_something(command: Command) -> bool:
    verb, command = launch_of(command)[0], innermost(command)
    return (
        (command.name in _STOPS and not {"-0", "-l"} & {*command.words})
        or verb in {"stop", "kill", "rm", "restart"}
        or (verb == "compose" and "down" in command.words)
    )


def starts_detached_container(command: Command) -> bool:
    verb, launch = launch_of(command)
    return verb == "run" and launch.has("-d", "--detach")
