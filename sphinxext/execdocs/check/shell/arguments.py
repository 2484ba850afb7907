"""Faults in the arguments of well-known programs."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...syntax.docker import ENGINES, Launch, parse_launch, split_verb
from ..rules import Fault
from .programs import is_program
from .script import Command, Script, shorten

_INSTALLERS = re.compile(
    r"(?:pip[\d.x]*|uv|python[\d.]*|apt|apt-get|t?dnf|yum|zypper|apk|conda|(?:micro)?mamba|npm|brew)"
)
_LIST_OPTIONS = re.compile(r"--(?:only-binary|no-binary|\w*repo|exclude|extra|config-settings)|-C")
_TAKE_A_VALUE = {
    "": "--model --port --dtype",
    "cmake": "-B -S -G",
    "conda": "-n --name -c --channel -p --prefix",
    "curl": "-o --output -H --header -X --request -d --data -u --user",
    "docker build": "-t --tag -f --file --build-arg --target",
    "git clone": "-b --branch --depth",
    "kubectl": "-n --namespace -o --output",
    "pip install": "-r --requirement -c -e -f --find-links -i --index-url --extra-index-url",
    "python": "-m",
    "wget": "-O -P",
}
_NEVER_ITS_OWN_ARGUMENT = re.compile(r"cd|git|make|docker|podman|apt.*|pip.?|python[\d.]*")
_OPTION = re.compile(r"--?[A-Za-z][\w-]*(=.*)?")
_GPU_DEVICE = re.compile(
    r"(?:/?dev/(?:dri?|dir|drm|kfd|kdf|render_?d?\d*|card\d+)|/kfd|/dri)(?:[/,].*)?", re.IGNORECASE
)
_REAL_DEVICE = re.compile(
    r"/dev/(?:kfd|dri(?:/(?:card\d+|renderD(?:12[89]|1[3-9]\d|[2-9]\d\d|\d{4,})|by-path.*)?)?)"
)


def launch_of(command: Command) -> tuple[str, Launch]:
    """The verb of a Docker or podman command and what follows it. No verb for other commands."""
    _, verb, rest = split_verb(command.words[1:] if command.name in ENGINES else [])
    if verb == "image" and rest:
        verb, *rest = rest
    if verb in {"pull", "build", "buildx", "tag", "commit"}:
        return verb, Launch([], rest[-1] if rest else None, rest)
    return verb, parse_launch(rest)


def argument_faults(script: Script) -> Iterator[Fault]:
    for command in script.commands:
        for rule, find in _RULES.items():
            for index, message in find(command):
                yield script.fault(command.starts[index], rule, message)


def _joined(command: Command) -> Iterator[tuple[int, str]]:
    """`export NAME=...` among the arguments was meant to be the next command."""
    for index, (word, following) in enumerate(pairwise(command.words[1:]), 1):
        if word == "export" and re.match(r"[A-Z_]+=", following) and command.name != "echo":
            yield index - 1, "the `export` after this is part of the same command; drop the `\\`"


def _repeated(command: Command) -> Iterator[tuple[int, str]]:
    name, *rest = command.words
    if not rest or name in {"echo", "printf"} or "--" in rest:
        return
    if rest[0] == name and (_NEVER_ITS_OWN_ARGUMENT.fullmatch(name) or _has_own_option(command)):
        yield 1, f"`{name}` stands twice; delete one"
        return
    for index, (first, second) in enumerate(pairwise(command.words[2:]), 2):
        # The second copy may be glued to the end of the first.
        again = first == name or (is_program(name) and len(name) > 2 and first.endswith(name))
        if again and second == rest[0] and (index == 2 or first == name or second.isalpha()):
            shown = shorten(f"{name} {second}")
            yield index, f"`{shown}` stands twice in one command; delete one, or start a new line"
            return


def _has_own_option(command: Command) -> bool:
    """`tool tool --fast`, but not `ls ls -l` or `cmake cmake -G Ninja`, which name a folder."""
    return not is_program(command.name) and "".join(command.words[2:3]).startswith("-")


def _missing_values(command: Command) -> Iterator[tuple[int, str]]:
    verb, launch = launch_of(command)
    if verb in {"run", "create", "exec"}:
        taking = {name for name, value in launch.options if value and _OPTION.fullmatch(value)}
    else:
        head = " ".join(command.words[:4]).replace("podman", "docker")
        head = re.sub(
            r"^(python[\d.]* -m |uv )(?=pip)|(?<=^pip)3|(?<=^python)[\d.]+ (?=-m)", " ", head
        )
        head = " ".join(head.split()) + " "
        taking = {
            option
            for start, options in _TAKE_A_VALUE.items()
            if head.startswith(f"{start} ".lstrip())
            for option in options.split()
        }
    for index, (option, value) in enumerate(pairwise(command.words)):
        if option in taking and _OPTION.fullmatch(value) and value != "--help":
            taking.remove(option)
            yield index, f"`{option}` takes `{shorten(value)}` as its value; give it one"


def _devices(command: Command) -> Iterator[tuple[int, str]]:
    for index, word in enumerate(command.words):
        if "/" not in word:
            continue
        path = word.removeprefix("--device=").partition(":")[0]
        passed = "--device" in {word.partition("=")[0], command.words[index - 1]}
        if not (passed or path.startswith("/dev/")) or not _GPU_DEVICE.fullmatch(path):
            continue
        if not _REAL_DEVICE.fullmatch(path) and not re.search(r"[$*?\[{]|[#NX]$", path):
            devices = "/dev/kfd, /dev/dri and /dev/dri/renderD128 upward"
            yield index, f"no host has `{shorten(path)}`; the GPU devices are {devices}"


def _commas(command: Command) -> Iterator[tuple[int, str]]:
    verbs = {"install", "add", "in", "remove", "uninstall", "purge"} & {*command.words[1:5]}
    if not verbs or not _INSTALLERS.fullmatch(command.name):
        return
    if command.name.startswith("python") and command.words[1:3] != ["-m", "pip"]:
        return
    for index, (before, word) in enumerate(pairwise(command.words), 1):
        # Commas belong in extras, brace lists, version ranges and addresses.
        bare = re.sub(r"\[[^\[\]]*\]|\{[^{}]*\}|, *[<>=!~]|://.*[^,]", "", word)
        if "," in bare and not word.startswith("-") and not _LIST_OPTIONS.fullmatch(before):
            yield index, f"the comma in `{shorten(word)}` becomes part of a name; use only spaces"
            return


_RULES = {
    "dangling-continuation": _joined,
    "repeated-command": _repeated,
    "missing-option-value": _missing_values,
    "device-path": _devices,
    "package-commas": _commas,
}
