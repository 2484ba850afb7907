"""What the readers of argparse, click and typer share: the grammar that they build."""

import ast
from contextlib import suppress
from typing import Any

Data = dict[str, Any]
TYPES: dict[object, str] = {"int": "int", "float": "number"}


class Level:
    """A program or one of its subcommands. It `is_open` if unseen code may add to it."""

    def __init__(self, style: str = "gnu", *, is_open: bool = False) -> None:
        self.style, self.is_open = style, is_open
        self.entries: list[Data] = [{"names": ["-h", "--help"], "type": "switch"}]
        self.commands: dict[str, Level] = {}

    def data(self) -> Data:
        """The grammar, as `syntax.grammar` stores one."""
        options = [each for each in self.entries if each["names"][0].startswith("-")]
        arguments = [each for each in self.entries if each not in options]
        if any(each.get("many") or not each["required"] for each in arguments[:-1]):
            # Which word goes to which argument then depends on how many there are.
            rest = any(each.get("type") == "rest" for each in arguments)
            arguments = [{"names": ["words"], "many": True, "type": "rest" if rest else "text"}]
        commands = {name: level.data() for name, level in self.commands.items()}
        manner = {"style": self.style, "open": self.is_open, "alone": True, "exact": True}
        return {"options": options, "arguments": arguments, "commands": commands, **manner}


def literal(node: ast.AST | None, default: Any = None) -> Any:
    """The value of a literal: the default if there is no node, and `...` for any other node."""
    with suppress(ValueError, TypeError):
        return ast.literal_eval(node) if isinstance(node, ast.expr) else default
    return ...


def keywords(call: ast.Call) -> dict[str, ast.expr]:
    """A call's keyword arguments. `**more` is under the name `**`."""
    return {each.arg or "**": each.value for each in call.keywords}


def strings(nodes: object) -> list[str] | None:
    """The text of each literal in a list of nodes or a list's node. None if any is no literal."""
    parts = getattr(nodes, "elts", nodes)
    values = [*map(literal, parts)] if isinstance(parts, list) else [...]
    return None if ... in values else [*map(str, values)]
