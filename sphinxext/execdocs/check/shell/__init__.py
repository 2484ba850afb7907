"""The rules that need only one block of shell to judge."""

from .block import Block, read_block
from .script import Command, Script

__all__ = ["Block", "Command", "Script", "read_block"]
