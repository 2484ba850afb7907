"""The shell idioms that the guards know. An unknown command always gets the stricter reading."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...syntax.bash import ShellCode, statements_in
from ...syntax.commands import SHELLS, Command, read_command
from ...syntax.docker import launch_of
from ...syntax.lists import Pipeline, PipelinePart

ANY_ANSWER = 125  # the highest status of a program that did run: 126 and 127 say that it could not
_READ_TO_THE_END = frozenset(
    "base64 bash cat column cut gpg gunzip gzip jq md5sum nl paste rev sh sha256sum sort tac tail "
    "tar tee tr uniq wc xargs".split()
)
_STOP_EARLY_WITH = {
    "grep": r"-[a-zA-Z]*[qmlL].*|--(quiet|silent|max-count|files-with).*",
    "sed": r"(?s).*(^|[^a-zA-Z])[qQ]\b.*",
    "awk": r"(?s).*\b(exit|BEGIN)\b.*",
}
_LOOK_UPS = {"command", "hash", "type", "which"}
# For these, status 1 is an answer: nothing matched, or the files differ.
SEARCHES = {*_LOOK_UPS, "cmp", "diff", "egrep", "fgrep", "grep", "pgrep", "pidof"}
_TESTS = {"test", "[", "let"}
_CHANGES_A_NUMBER = re.compile(r"(?s)(\(\(|let ).*(\+\+|--|(?<![=!<>])=(?!=))")
_QUIET = re.compile(r" -[a-zA-Z]*q| -s\b|--quiet|> ?/dev/null")
_JUMP = re.compile(r"(?s)(break|continue|return)\b.*|\{.*[;\s](break)[ \d]*[;\n]\s*\}")
# With these, curl fails on an HTTP error by itself, or shows the status because the page asks.
_MINDS_STATUS = re.compile(
    r"-[sSLkvNgGOJ46#]*[fIiD]|--(fail|fail-with-body|head|include|show-headers|dump-header)$"
    r"|.*%\{(http_code|response_code|json)\}"
)
_SAVES = re.compile(r"-[sSLkvNgGJ46#]*[oO]|--output$|--remote-name")
_STOPS_FIND = '(exec "$@") || { echo "find: ${1} failed" >&2; kill "${PPID}"; }'


def innermost(command: Command) -> Command:
    """The command that `docker run` or `docker exec` is given, or else this one."""
    verb, launch = launch_of(command)
    if verb in {"run", "exec"} and launch.command and not launch.has("--entrypoint"):
        return read_command(launch.command, command.starts[-len(launch.command) :])
    return command


def early_readers(pipeline: Pipeline) -> range:
    """The indexes of the parts that may stop reading, or be stopped, before their input ends."""
    early = (n for n, part in enumerate(pipeline.parts) if _may_stop_reading(part.command))
    return range(1, max(early, default=0) + 1)


def _may_stop_reading(command: Command) -> bool:
    if flag := _STOP_EARLY_WITH.get(command.name):
        return any(re.fullmatch(flag, word) for word in command.arguments)
    return command.name not in _READ_TO_THE_END


def is_test(pipeline: Pipeline) -> bool:
    """Whether it is written to be true or false: `test`, `[`, `[[`, `((` or `!`."""
    last = pipeline.parts[-1]
    is_bracketed = last.body.type == "test_command" or last.text.startswith("((")
    return bool(pipeline.negation) or is_bracketed or last.command.name in _TESTS


def is_search(pipeline: Pipeline) -> bool:
    return pipeline.parts[-1].command.name in SEARCHES


def highest_answers(negated: Pipeline) -> list[int]:
    """For each part of `! a | b`, the highest status that is not an error."""
    *others, last = (int(part.command.name in SEARCHES) for part in negated.parts)
    return [*others, last or ANY_ANSWER]


def conditions(pipelines: list[Pipeline]) -> set[int]:
    """The indexes of those that only choose whether to go on, as in `[ -d old ] && rm -r old`.

    A test with no action after it is no condition: it has to hold.
    """
    found, jumps = set(), _JUMP.fullmatch(pipelines[-1].text)
    acts = does_more_than_print = False
    for index in reversed(range(len(pipelines) - 1)):
        pipeline, following = pipelines[index : index + 2]
        if pipeline.has_fallback:
            break
        if not is_test(following):
            acts = True
            does_more_than_print |= following.parts[0].command.name not in {"echo", "printf"}
        is_quiet = pipeline.parts[-1].command.name in _LOOK_UPS or _QUIET.search(pipeline.text)
        is_question = is_search(pipeline) and is_quiet and does_more_than_print
        if jumps or is_question or (is_test(pipeline) and acts):
            found.add(index)
    return found


def tries(code: ShellCode, statement: Node, pipelines: list[Pipeline]) -> set[int]:
    """The indexes of those that have to succeed in some round of their loop.

    That is `a` in `a && break` and in `if a; then break; fi`, unless it is a test or a search.
    """
    breaks = (n for n, each in enumerate(pipelines) if _is_break(each.text))
    end = next((n for n in breaks if n and not pipelines[n - 1].has_fallback), 0)
    parent = statement.parent or statement
    is_condition = statement in parent.children_by_field_name("condition")
    if is_condition and _is_break(code.text(statements_in(parent)[-1])):
        end = len(pipelines)
    return {n for n, each in enumerate(pipelines[:end]) if not (is_test(each) or is_search(each))}


def _is_break(text: str) -> bool:
    jump = _JUMP.fullmatch(text)
    return jump is not None and "break" in jump.groups()


def excuse(code: ShellCode, part: PipelinePart) -> str:
    """What to put after a command whose status 1 says nothing about its success."""
    if _CHANGES_A_NUMBER.match(part.text):
        return " || :"  # the status says only what the value was
    # `read -d ''` takes all of its input, and then reports that the input has ended.
    words = zip(part.command.words, part.command.arguments, strict=False)
    if part.command.name == "read" and any(a[:1] + a[-1:] == "-d" and not b for a, b in words):
        for source in reversed([code.text(node).lstrip("0") for node in part.redirections]):
            if source.startswith("<"):
                is_file = not {*source[1:]} & {*"<(&"}
                return f" || [ -r {source[1:]} ]" if is_file else " || :"
    return ""


def curl_options(part: PipelinePart, shows_output: bool) -> Iterator[tuple[int, str]]:
    """Where to insert what, so that curl fails after a 404 or a 500."""
    curl = innermost(part.command)
    if curl.name != "curl" or any(map(_MINDS_STATUS.match, curl.arguments)):
        return
    is_saved = part.redirects(b">", b"1&") or any(map(_SAVES.match, curl.arguments))
    if is_saved or not shows_output:
        has_several = sum("://" in word.partition("{")[0] for word in curl.arguments) > 1
        first = 2 if curl.arguments[:1] == ["-q"] else 1  # which has to stay the first
        for start in curl.starts[first : first + 1]:
            yield start, "-fS --fail-early " if has_several else "-fS "


def find_actions(part: PipelinePart) -> Iterator[tuple[int, str]]:
    """Where to insert what, so that `find` fails if the command of an `-exec ... \\;` does.

    A command that chooses files is left alone: a test, a search, or a shell with more after it.
    """
    find, start = innermost(part.command), 0
    words = [word.lstrip("\\") for word in find.words] if find.name == "find" else []
    for index, word in enumerate(words):
        if word in {"-exec", "-execdir"}:
            start = index + 1
        elif word == ";" and start:
            name, after = read_command(words[start:index]).name, words[index + 1 :][:1]
            is_handled = after in (["-o"], ["-or"]) or words[start - 2] in {"!", "-not"}
            chooses = name in {*SEARCHES, *_TESTS} or (name in SHELLS and after not in ([], [")"]))
            if not (is_handled or chooses):
                yield find.starts[start], f"sh -c '{_STOPS_FIND}' find "
            start = 0


def stops_something(command: Command) -> bool:
    verb, command = launch_of(command)[0], innermost(command)
    kills = command.name in {"fuser", "kill", "killall", "pkill"}
    return (
        (kills and not {"-0", "-l"} & {*command.words})
        or verb in {"stop", "kill", "rm", "restart"}
        or (verb == "compose" and "down" in command.words)
    )


def starts_detached_container(command: Command) -> bool:
    verb, launch = launch_of(command)
    return verb == "run" and launch.has("-d", "--detach")
