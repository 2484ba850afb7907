"""The registry of rules. Each module in this folder is one rule, and is named after it.

A module's docstring is the rule's text in the manual. The module may set:

- `EXAMPLE`: a shell block in which this rule alone finds something.
- `STRICT = True`: it infers what the author meant, so only `--strict` reports its findings.
- `ORDER`: rules run from the lowest to the highest. The default is 50.

It defines one or more of these hooks, each of which yields `BlockFinding`s:

- `check_block(block)`: a block as it was typed, before it is split at its prompts.
- `check_text(script)`: shell code, which may not parse.
- `check_python(python)`: Python code, which may not parse.
- `check_command(call)`: one command, with what is known when it runs.
- `check_scenario(journey)`: all the commands of one scenario.
- `check_all(journeys)`: all the scenarios of one checkout.
"""

from functools import cache
from importlib import import_module
from inspect import cleandoc
from pkgutil import iter_modules
from types import ModuleType

from ..findings import Findings


class Rule:
    """One module of this folder."""

    def __init__(self, module: ModuleType) -> None:
        self.module = module
        self.name = module.__name__.rpartition(".")[2].replace("_", "-")
        self.finds = cleandoc(module.__doc__ or "")
        self.example: str = getattr(module, "EXAMPLE", "")
        self.is_strict: bool = getattr(module, "STRICT", False)
        self.order: int = getattr(module, "ORDER", 50)

    def apply(self, hook: str, subject: object) -> Findings:
        """The hook's findings, with the rule's name on each."""
        for finding in getattr(self.module, hook)(subject):
            yield finding._replace(rule=self.name, sure=finding.sure and not self.is_strict)


_FOUND = (Rule(import_module(f"{__name__}.{each.name}")) for each in iter_modules(__path__))
RULES = {rule.name: rule for rule in _FOUND}


@cache
def rules_with(hook: str) -> list[Rule]:
    """The rules that define a hook, in the order in which they run."""
    rules = (rule for rule in RULES.values() if hasattr(rule.module, hook))
    return sorted(rules, key=lambda rule: rule.order)


def apply_hook(hook: str, subject: object) -> Findings:
    """The findings of every rule that defines the hook, up to one that garbles the subject."""
    for rule in rules_with(hook):
        found = list(rule.apply(hook, subject))
        yield from found
        if any(finding.garbles for finding in found):
            return
