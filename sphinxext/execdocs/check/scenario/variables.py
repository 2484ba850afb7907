"""Follow variables through a scenario's steps, into containers and out again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from ...syntax.commands import Command
from ...syntax.docker import Launch, launch_of
from ..script import Script, ancestors, node_of

# Set by the shell, by a login, or by a scheduler or CI service around the reader.
_AMBIENT = re.compile(
    r"_|\d+|HOME|PATH|PWD|OLDPWD|USER|LOGNAME|SHELL|TERM|LANG|LC_\w+|E?UID|GROUPS|PPID|HOSTNAME"
    r"|(HOST|OS|MACH)TYPE|RANDOM|SECONDS|EPOCH\w+|LINENO|IFS|PS\d|REPLY|OPT(ARG|IND)|PIPESTATUS"
    r"|FUNCNAME|SHLVL|COLUMNS|LINES|BASH\w*|DISPLAY|EDITOR|TMPDIR|XDG_\w+|SSH_\w+|SUDO_\w+"
    r"|(LD_LIBRARY_|PYTHON)PATH|(?i:(https?|no|all)_proxy)|(SLURM|GITHUB|RUNNER|PBS|OMPI|PMIX?)_\w+"
    r"|(LOCAL_)?RANK|WORLD_SIZE|MASTER_(ADDR|PORT)"
)
# Files that are often sourced, and what they set. Any other may set anything.
_SOURCED = {
    "activate": "VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV",
    "os-release": "ID ID_LIKE NAME PRETTY_NAME VERSION VERSION_ID VERSION_CODENAME UBUNTU_CODENAME",
}
_ASSIGNING = frozenset("read readarray mapfile getopts let".split())
_READ = re.compile(r"\s*\$\{?[#!]?(\w+)(?:\[.*?\])?(:?[-=?+]|[*@])?")
_SETS_VARIABLES = re.compile(
    r"(?!.*(setup|install|create|build|prep|check|init|make|clean|collect|print|config))"
    r"(.*[_.-])?(set_?)?(env|envs|vars|environment)\.sh|setup-env\.sh|activate|\.bashrc"
)


class UnsetRead(NamedTuple):
    """The first read of a variable that nothing has set."""

    name: str
    position: int
    known: list[str]  # the variables that are set
    is_outside: bool  # whether it is set, but outside the container that the reader is in


def is_named_for_sourcing(path: str) -> bool:
    """Whether a script's name says that it only sets variables. `setup_env.sh` may well install."""
    return bool(_SETS_VARIABLES.fullmatch(path.rpartition("/")[2]))


@dataclass
class ShellVariables:
    """The variables of one shell, each with its value where the page spells that out."""

    values: dict[str, str | None] = field(default_factory=dict)
    opaque: bool = False  # whether it has read variables from a file that we cannot see
    number: int = 0


class Variables:
    """The variables of the host's shell, and of each container that the reader is in."""

    def __init__(self, given: Iterable[str]) -> None:
        self._shells = [ShellVariables(dict.fromkeys(given))]
        self._containers: dict[str, ShellVariables] = {}
        self._reported: set[str] = set()
        self._entered = 0

    @property
    def shell(self) -> int:
        """A number for the shell that the reader is in. The host's is 0."""
        return self._shells[-1].number

    def is_set(self, name: str) -> bool:
        """Whether the shell has the variable."""
        return name in self._shells[-1].values

    def expand(self, word: str) -> str:
        """The word with the values that are known filled in."""
        if "$" not in word:
            return word
        values = self._shells[-1].values
        return re.sub(r"\$(\w+)|\$\{(\w+)\}", lambda m: values.get(m[1] or m[2]) or m[0], word)

    def follow(self, script: Script, *, enters: bool) -> Iterator[UnsetRead | Command]:
        """Yield each read of an unset variable, and each command at the time that it runs."""
        if script.root.has_error:
            self._set(re.findall(r"\b(\w+)=", script.code))
            yield from script.commands
            return
        commands = {node_of(command): command for command in script.commands}
        # An assignment or a command takes effect at its end, after the reads inside it.
        for node in sorted(script.nodes, key=_moment):
            if node.type in {"simple_expansion", "expansion"}:
                yield from self._read(script, node)
            elif node in commands:
                yield commands[node]
                self._run(commands[node], enters=enters)
            else:
                self._assign(script, node)

    def _set(self, names: Iterable[str]) -> None:
        self._shells[-1].values.update(dict.fromkeys(names))

    def _assign(self, script: Script, node: Node) -> None:
        values = self._shells[-1].values
        match node.type:
            case "variable_assignment" if not _is_prefix(node) or node.children[-1].type == "=":
                name, value = script.text(node.children[0]), node.child_by_field_name("value")
                literal = self.expand(script.value(value)) if value else ""
                values[name.partition("[")[0]] = literal if len(literal) < 500 else None
            case "for_statement":
                self._set(map(script.text, node.children_by_field_name("variable")))
            case "declaration_command":
                for name_ in re.findall(r"""[ "'](\w+)(?=[=\s]|$)""", script.text(node)):
                    values.setdefault(name_)
                self._shells[-1].opaque |= bool(re.match(r"""\w+ +"?[$`]""", script.text(node)))
            case "unset_command":
                for part in node.named_children:
                    values.pop(script.text(part), None)
            case "variable_name" if node.parent and node.parent.type.endswith("_expression"):
                self._set([script.text(node)])  # arithmetic, as in `((i++))`

    def _read(self, script: Script, node: Node) -> Iterator[UnsetRead]:
        match = _READ.match(script.text(node))
        shell = self._shells[-1]
        if not match or match[1] in shell.values or shell.opaque or _AMBIENT.fullmatch(match[1]):
            return
        name, fallback = match[1], match[2] or ""
        if fallback.endswith(("=", "?")) or _is_tested(script, node):
            self._set([name])
        elif not (fallback or name in self._reported or _is_excused(script, node, name)):
            self._reported.add(name)
            is_outside = any(name in outer.values for outer in self._shells)
            yield UnsetRead(name, node.start_byte + match.start(1), [*shell.values], is_outside)

    def _run(self, command: Command, *, enters: bool) -> None:
        name, *arguments = command.words
        verb, launch = launch_of(command)
        if name in _ASSIGNING or command.words[:2] == ["printf", "-v"]:
            self._set(re.findall(r"\w+", " ".join(arguments)))
        elif name in {"source", ".", "eval", "module"} or command.words[1:2] == ["activate"]:
            known = [names for file, names in _SOURCED.items() if file in " ".join(arguments)]
            self._set(" ".join(known).split())
            self._shells[-1].opaque |= not known
        elif len(arguments) < 2 and is_named_for_sourcing(command.words[-1]):
            self._shells[-1].opaque = True  # `not-sourced` reports this.
        elif name == "exit" and len(self._shells) > 1 and not _is_conditional(node_of(command)):
            self._shells.pop()
        elif verb in {"run", "create", "exec"}:
            inside = self._container(verb, launch)
            if (
                enters
                and verb != "create"
                and launch.opens_shell()
                and _has_terminal(node_of(command))
            ):
                self._entered += 1
                inside.number = self._entered
                self._shells.append(inside)

    def leave_containers(self) -> None:
        """Go back to the host's shell."""
        del self._shells[1:]

    def _container(self, verb: str, launch: Launch) -> ShellVariables:
        inside = ShellVariables(opaque=launch.has("--env-file", "--env-host"))
        if verb == "exec" and (started := self._containers.get(launch.target or "")):
            inside = ShellVariables(dict(started.values), inside.opaque or started.opaque)
        outside = self._shells[-1]
        for setting in launch.values("-e", "--env"):
            name, equals, _ = setting.partition("=")
            if equals or name in outside.values or outside.opaque:
                inside.values[name] = None
        for name in launch.values("--name"):
            self._containers[name] = ShellVariables(dict(inside.values), inside.opaque)
        return inside


def _moment(node: Node) -> tuple[int, int]:
    """Sorts nodes by when they take effect."""
    late = node.type in {"variable_assignment", "command", "declaration_command", "unset_command"}
    return (node.end_byte, -node.start_byte) if late else (node.start_byte, 1)


def _is_prefix(assignment: Node) -> bool:
    """`A=1 tool` sets A for that command alone."""
    return bool(assignment.parent and assignment.parent.type == "command")


def _is_conditional(node: Node) -> bool:
    return not node.parent or node.parent.type != "program"


def _has_terminal(node: Node) -> bool:
    return not node.parent or node.parent.type in {"program", "list"}


def _is_tested(script: Script, node: Node) -> bool:
    """`[ -z "$A" ]` shows that the page knows that A may be unset."""
    before = script.code[max(node.start_byte - 8, 0) : node.start_byte]
    return before.rstrip('" ').endswith(("-n", "-z"))


def _is_excused(script: Script, node: Node, name: str) -> bool:
    """Whether the variable extends itself, or may be set by the time that this code runs."""
    for outer in ancestors(node):
        text = script.text(outer)
        if outer.type == "variable_assignment" and re.match(rf"{name}\+?=", text):
            return not re.fullmatch(rf'{name}="?\$\{{?{name}\}}?"?', text)  # it extends itself
        if outer.type == "function_definition":
            return True  # It runs later, if at all.
        if outer.type == "do_group" and re.search(rf"\b{name}=", text):
            return True
        if outer.type == "variable_assignment" and outer.parent and _is_prefix(outer):
            earlier = script.code[outer.parent.start_byte : outer.start_byte]
            if re.search(rf"\b{name}=", earlier):
                return True
    return False
