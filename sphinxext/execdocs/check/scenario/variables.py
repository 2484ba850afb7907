"""Follow variables through a scenario's steps, into containers and out again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from ...plan import Step
from ...syntax.commands import Command
from ...syntax.docker import launch_of
from ..script import Script, node_of

# Files that are often sourced, and what they set. Any other may set anything.
_SOURCED = {
    "activate": "VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV",
    "os-release": "ID ID_LIKE NAME PRETTY_NAME VERSION VERSION_ID VERSION_CODENAME UBUNTU_CODENAME",
}
_ASSIGNING = {"read", "readarray", "mapfile", "getopts", "let"}
_READ = re.compile(r"\s*\$\{?[#!]?(\w+)(?:\[.*?\])?(:?[-=?+]|[*@])?")
# A script whose name says that it only sets variables. `setup_env.sh` may well install.
FOR_SOURCING = re.compile(
    r"(.*/)?((set[_-]?|setup-)?(envs?|vars|environment)\.sh|activate|\.bashrc)$"
)


class UnsetRead(NamedTuple):
    """A read of a variable that nothing has set."""

    name: str
    step: Step
    script: Script
    node: Node
    known: list[str]  # the variables that are set
    is_outside: bool  # whether it is set, but outside the container that the reader is in


@dataclass
class _Shell:
    values: dict[str, str | None]  # a variable's value is None unless the page spells it out
    number: int = 0
    is_opaque: bool = False  # whether it has read variables from a file that we cannot see

    def may_have(self, name: str) -> bool:
        return self.is_opaque or name in self.values


class Variables:
    """The variables of the host's shell, and of each container that the reader is in."""

    def __init__(self, given: Iterable[str]) -> None:
        self.unset: list[UnsetRead] = []
        self._shells = [_Shell(dict.fromkeys(given))]
        self._passed = _Shell({})  # to any container, which `docker exec` may then enter

    @property
    def shell(self) -> int:
        """A number for the shell that the reader is in. The host's is 0."""
        return self._shells[-1].number

    def expand(self, word: str) -> str:
        """The word with the values that are known filled in."""
        values = self._shells[-1].values
        return re.sub(r"\$(\w+)|\$\{(\w+)\}", lambda m: values.get(m[1] or m[2]) or m[0], word)

    def follow(self, step: Step, script: Script) -> Iterator[Command]:
        """Yield each command at the time that it runs."""
        # Pages often leave the `exit` out. One who types `docker` is back on the host.
        if step.cleanup or any(launch_of(command)[0] for command in script.commands[:1]):
            del self._shells[1:]
        if script.root.has_error:
            self._set(re.findall(r"\b(\w+)=", script.code))
            yield from script.commands
            return
        commands = {node_of(command): command for command in script.commands}
        for node in sorted(script.nodes, key=_moment):
            if node.type in {"simple_expansion", "expansion"}:
                self._read(step, script, node)
            elif node in commands:
                yield commands[node]
                self._run(commands[node], may_enter=not step.skip and not step.background)
            else:
                self._assign(script, node)

    def _set(self, names: Iterable[str]) -> None:
        self._shells[-1].values.update(dict.fromkeys(names))

    def _assign(self, script: Script, node: Node) -> None:
        shell = self._shells[-1]
        match node.type:
            # `A=1 tool` sets A for that command alone.
            case "variable_assignment" if _inside(node) != "command" or not node.named_children[1:]:
                name, value = script.text(node.children[0]), node.child_by_field_name("value")
                text = self.expand(script.value(value)) if value else ""
                shell.values[name.partition("[")[0]] = text if len(text) < 500 else None
            case "declaration_command":
                words = [script.value(each).partition("=")[0] for each in node.named_children]
                shell.values = dict.fromkeys(words) | shell.values
                shell.is_opaque |= any(word.startswith(("$", "`")) for word in words[:1])
            case "unset_command":
                for part in node.named_children:
                    shell.values.pop(script.text(part), None)
            case "variable_name" if _inside(node).endswith(("_expression", "for_statement")):
                self._set([script.text(node)])  # as in `((i++))` and `for i in`

    def _read(self, step: Step, script: Script, node: Node) -> None:
        match, shell = _READ.match(script.text(node)), self._shells[-1]
        if not match or shell.may_have(match[1]):
            return
        name, fallback = match[1], match[2] or ""
        before = script.code[max(node.start_byte - 8, 0) : node.start_byte].rstrip('" ')
        if fallback.endswith(("=", "?")) or before.endswith(("-n", "-z")):
            self._set([name])  # The page knows that it may be unset.
        elif not fallback:
            is_outside = any(name in outer.values for outer in self._shells)
            self.unset.append(UnsetRead(name, step, script, node, [*shell.values], is_outside))

    def _run(self, command: Command, *, may_enter: bool) -> None:
        (name, *arguments), (verb, launch) = command.words, launch_of(command)
        shell, around = self._shells[-1], _inside(node_of(command))
        if name in _ASSIGNING or command.words[:2] == ["printf", "-v"]:
            self._set(word.partition("=")[0] for word in arguments)
        elif name in {"source", ".", "eval", "module"} or arguments[:1] == ["activate"]:
            known = [names for file, names in _SOURCED.items() if file in " ".join(arguments)]
            self._set(" ".join(known).split())
            shell.is_opaque |= not known
        elif len(arguments) < 2 and FOR_SOURCING.match(command.words[-1]):
            shell.is_opaque = True  # `not-sourced` reports this.
        elif name == "exit" and shell.number and around == "program":
            self._shells.pop()
        elif verb in {"run", "create", "exec"}:
            settings = (each.partition("=") for each in launch.values("-e", "--env"))
            names = [key for key, is_set, _ in settings if is_set or shell.may_have(key)]
            self._passed.values |= dict.fromkeys(names)
            self._passed.is_opaque |= launch.has("--env-file", "--env-host")
            self._passed.number += 1
            if (
                may_enter
                and verb != "create"
                and launch.opens_shell()
                and around in {"program", "list"}
            ):
                values = dict.fromkeys(self._passed.values if verb == "exec" else names)
                self._shells.append(_Shell(values, self._passed.number, self._passed.is_opaque))


def _moment(node: Node) -> tuple[int, int]:
    """Sorts nodes by when they take effect: an assignment or command after the reads in it."""
    late = node.type in {"variable_assignment", "command", "declaration_command", "unset_command"}
    return (node.end_byte, -node.start_byte) if late else (node.start_byte, 1)


def _inside(node: Node) -> str:
    """The type of the node's parent."""
    return node.parent.type if node.parent else ""
