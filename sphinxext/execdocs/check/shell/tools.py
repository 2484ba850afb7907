"""Faults in the commands of tools that have a grammar."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...syntax.commands import Command
from ...syntax.docker import ENGINES
from ...syntax.grammar import Given, Reading
from ...syntax.images import parse_image
from ...syntax.programs import is_program
from ...typos import typo_of
from .script import Complaints, ancestors, is_literal, node_of, printable, reading_of, shorten

_RULE_FOR = {"missing-value": "missing-option-value"}
_IMAGE_VERBS = {("run",), ("create",), ("pull",), ("push",)}


def grammar_mistakes(command: Command) -> Iterator[tuple[str, int, str]]:
    """The rule, word and message of what no release of the tool would take."""
    reading = reading_of(command)
    for problem in reading.sure_findings if reading else ():
        if (
            problem.kind.startswith("missing-")
            and problem.index == len(command.words) - 1
            and not _is_whole(command)
        ):
            continue
        rule = _RULE_FOR.get(problem.kind, problem.kind)
        yield rule, problem.index, printable(f"{command.name}: {problem.message}"[:240])
    # These take plugins, so the grammar cannot be sure. But no plugin is named like a package.
    for problem in (
        reading.findings[:1] if reading and command.name in {"dnf", "yum", "zypper"} else ()
    ):
        word = command.words[problem.index]
        is_package = is_program(word) or re.search(r"-devel$|^(lib|python3|rocm|kernel-)", word)
        if problem.kind == "unknown-subcommand" and is_package:
            yield (
                "missing-subcommand",
                problem.index,
                f"write `{command.name} install {shorten(word)}`",
            )


def images_named(command: Command) -> list[Given]:
    """The image that an engine is told to run, pull or push."""
    reading = reading_of(command) if command.name in ENGINES else None
    return reading.find("image")[:1] if reading and reading.verbs[-1:] in _IMAGE_VERBS else []


def _is_whole(command: Command) -> bool:
    """Whether these are all of its words. More may follow a redirection, or come from `xargs`."""
    node = node_of(command)
    ends = (outer.end_byte for outer in ancestors(node) if outer.type == "redirected_statement")
    return "xargs" not in command.wrappers and all(end == node.end_byte for end in ends)


def builds_an_image(command: Command) -> bool:
    """Whether the command is an engine's `build`."""
    reading = reading_of(command) if command.name in ENGINES else None
    return bool(reading and reading.verbs[-1:] == ("build",) and "compose" not in reading.verbs)


def images_made(command: Command) -> list[Given]:
    """The names that an engine is told to give to an image that it builds."""
    reading = reading_of(command)
    return reading.find("--tag") if reading and builds_an_image(command) else []


def bad_images(command: Command) -> Complaints:
    """Names that no engine accepts, and slips for `latest`."""
    reading = reading_of(command)
    if not reading or not reading.understood or reading.sure_findings:
        return
    for given in images_named(command) + images_made(command):
        name, image = given.value, parse_image(given.value)
        if image and (meant := typo_of(image.tag, ["latest"])) and image.tag.isalpha():
            yield given.index, f"`{shorten(name)}` looks like a slip for the tag `{meant}`"
        # A part in capitals is one for the reader to fill in.
        elif not image and re.fullmatch(r"(?!.*[A-Z]{3})[\w.-]+/[\w./:-]+", name):
            reason = "it must be in lower case" if parse_image(name.lower()) else "check its form"
            yield given.index, f"`{shorten(name)}` is not an image's name; {reason}"


def package_commas(command: Command) -> Complaints:
    """Commas between the packages of an installer."""
    reading = reading_of(command)
    packages = [(each.index, each.value) for each in reading.find("package")] if reading else []
    if not reading and is_program(command.name) and {"install", "add"} & {*command.words[1:3]}:
        pairs = enumerate(pairwise(command.words), 1)
        packages = [(n, word) for n, (before, word) in pairs if "--" not in before[:2] + word[:2]]
    for index, word in packages:
        # Commas belong in extras, brace lists, version ranges and addresses.
        if "," in re.sub(r"\[[^\[\]]*\]|\{[^{}]*\}|, *[<>=!~]|://.*[^,]", "", word):
            yield index, f"the comma in `{shorten(word)}` becomes part of a name; use only spaces"


def wrong_arguments(command: Command) -> Complaints:
    """Arguments that the grammar takes, and that cannot be what was meant."""
    reading = reading_of(command)
    if not reading or not reading.understood or reading.sure_findings or reading.has("--help"):
        return
    if command.name in ENGINES:
        yield from _of_an_engine(command, reading)
    elif command.name == "git" and reading.verbs == ("clone",):
        for given in reading.find("--branch"):
            if re.fullmatch(r"[\da-f]{40}", given.value):
                yield given.index, "`--branch` takes no commit; clone, then `git checkout` it"
        yield from _surplus(command, reading)
    elif reading.verbs[-1:] == ("install",) and any(map(_is_pip, command.words[:3])):
        for given in reading.find("package"):
            yield from _of_pip(given, shorten(command.words[given.index - 1]))


def _is_pip(word: str) -> bool:
    return bool(re.fullmatch(r"pip[\d.]*", word))


def _of_an_engine(command: Command, reading: Reading) -> Complaints:
    if builds_an_image(command):
        yield from _surplus(command, reading)
        has_context = any(not each.parameter.name.startswith("-") for each in reading.given)
        if command.name == "docker" and reading.given and _is_whole(command) and not has_context:
            yield len(command.words) - 1, "`docker build` needs a folder to build; add `.`"
    for given in images_named(command) if reading.verbs in {("run",), ("create",)} else ():
        stray, following = given.value, "".join(command.words[given.index + 1 : given.index + 2])
        is_tagged = ":" in following.rpartition("/")[2]
        is_version = re.fullmatch(r"v?\d[\w.-]*|latest", stray)
        is_image = "/" in following and parse_image(following) and (is_tagged or is_version)
        if is_image and (not re.search("[/:]", stray) or not parse_image(stray)):
            stray, real = shorten(stray), shorten(following)
            yield given.index, f"`{stray}` is taken for the image, and `{real}` for its command"


def _surplus(command: Command, reading: Reading) -> Complaints:
    for problem in reading.findings:
        if problem.kind == "extra-argument" and all(map(is_literal, command.words)):
            word, verb = shorten(command.words[problem.index]), " ".join(reading.verbs)
            yield problem.index, f"`{word}` is one argument more than `{command.name} {verb}` takes"


def _of_pip(given: Given, before: str) -> Complaints:
    word, shown = given.value, shorten(given.value)
    if re.fullmatch(r"[\w./-]*requirements[\w./-]*\.txt", word):
        yield given.index, f"pip takes `{shown}` for a package; write `-r {shown}`"
    elif re.match(r"[\w.\[\],-]+(=|=>|=<)\d", word):
        yield given.index, f"`{shown}` is no requirement; the operators are `==`, `>=` and `<=`"
    elif re.fullmatch(r"https://(github|gitlab)\.com/[\w.-]+/[\w.-]+(@[\w.-]+)?/?", word):
        yield given.index, f"pip would download a web page; write `git+{shown}`"
    elif re.fullmatch(r"\[[a-z][\w,-]*\]", word) and before.startswith("."):
        yield given.index, f"extras follow their project with no space; write `{before}{shown}`"
    elif word in {"install", "pip3"}:
        yield given.index, f"pip takes `{word}` for a package; delete it"
