"""What the guards need to know of a command. An unknown one always gets the stricter reading."""

import re

from ...syntax.bash import ShellCode
from ...syntax.commands import Command
from ...syntax.docker import launch_of
from ...syntax.lists import Pipeline, PipelinePart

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


def command_of(code: ShellCode, part: PipelinePart) -> Command:
    """Its words are empty if the part is not a simple command."""
    return code.command(part.body) if part.body.type == "command" else Command([], [], [])


def may_stop_reading(command: Command) -> bool:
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


def is_condition(code: ShellCode, pipeline: Pipeline, rest: list[Pipeline]) -> bool:
    """A test before `&&` chooses whether to act. With nothing to do, it is a claim."""
    if any(p.operator and p.operator.type == "||" for p in (pipeline, *rest)):
        return False
    if re.match(r"(break|continue|return)\b", code.code[rest[-1].start : rest[-1].end]):
        return True  # `curl ... && break` is how one tries again
    actions = [p for p in rest if not is_test(code, p)]
    if is_test(code, pipeline):
        return bool(actions)
    names = {command_of(code, action.parts[0]).name for action in actions}
    search = command_of(code, pipeline.parts[-1])
    is_quiet = search.name in {"command", "hash", "type", "which"} or re.search(
        r" -[a-zA-Z]*q| -s\b|--quiet|> ?/dev/null", code.code[pipeline.start : pipeline.end]
    )
    return is_search(search) and bool(is_quiet) and bool(names - {"echo", "printf"})


def counts(code: ShellCode, part: PipelinePart) -> bool:
    """Whether it is arithmetic done for its effect, whose status says only what the value was."""
    text = code.text(part.body)
    return text.startswith(("((", "let ")) and _CHANGES_A_NUMBER.search(text) is not None


def stops_something(command: Command) -> bool:
    verb = launch_of(command)[0]
    return (
        (command.name in _STOPS and not {"-0", "-l"} & {*command.words})
        or verb in {"stop", "kill", "rm", "restart"}
        or (verb == "compose" and "down" in command.words)
    )


def starts_detached_container(command: Command) -> bool:
    verb, launch = launch_of(command)
    return verb == "run" and launch.has("-d", "--detach")
