"""A block, as the rules see it."""

import ast
import warnings
from dataclasses import dataclass, field
from functools import cached_property

from ..plan import Language
from .findings import BlockFinding
from .script import Script


class PythonCode:
    """Python that starts `offset` lines below the top of its block."""

    def __init__(self, text: str, offset: int = 0) -> None:
        self.text, self.offset = text, offset
        self.tree = ast.Module([], [])
        self.error: SyntaxError | None = None
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # They would be about someone else's code.
                self.tree = ast.parse(text)
        except SyntaxError as error:
            self.error = error
        except (ValueError, RecursionError, MemoryError) as error:
            self.error = SyntaxError(str(error) or "it is nested too deeply")

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Every node, or none but the root if the code has an error."""
        return [*ast.walk(self.tree)]


@dataclass
class Block:
    """A block's code, in one piece or one for each prompt, and the findings in its text."""

    code: str
    language: Language
    scripts: list[Script] = field(default_factory=list)  # as the writer meant them
    python: list[PythonCode] = field(default_factory=list)
    findings: list[BlockFinding] = field(default_factory=list)

    @cached_property
    def whole(self) -> Script:
        """A shell block as it was typed, in one piece."""
        return Script(self.code)
