"""Sandboxed Jinja expressions, with errors that name the slip."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, Undefined, nodes
from jinja2.parser import Parser
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import missing

from ..plan.findings import did_you_mean
from .filters import FILTERS
from .values import DataError, Names

_MAX_PRODUCT = 10_000  # items or bits that `*` and `**` may make


class _UnknownError(Exception):
    def __init__(self, owner: Any, name: Any) -> None:
        self.owner, self.name = owner, str(name)


class _Unknown(StrictUndefined):
    """An unknown name or key. Any use but `default` and `is defined` raises _UnknownError."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if not self._undefined_hint:
            self._undefined_exception = self._error  # type: ignore[assignment]

    def _error(self, _message: str) -> _UnknownError:
        return _UnknownError(self._undefined_obj, self._undefined_name)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def getattr(self, obj: Any, attribute: str) -> Any:
        # A key wins over a method of the same name, such as `items`.
        if isinstance(obj, Mapping) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        # Every key of a data file is text, also one typed as a number.
        if isinstance(obj, Mapping) and str(argument) in obj:
            return obj[str(argument)]
        return super().getitem(obj, argument)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # Jinja before 3.1.5 forgets that these two change a list, which other pages share.
        return attr not in {"clear", "pop"} and super().is_safe_attribute(obj, attr, value)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        # A slip such as `"192G" * 1024 ** 3` would fill the memory.
        for base, times in ((left, right), (right, left)):
            size = len(base) if isinstance(base, str | list | tuple) else 0
            if operator == "**" and base is left and isinstance(base, int):
                size = base.bit_length()
            if isinstance(times, int) and size * times > _MAX_PRODUCT:
                raise OverflowError("the result is too large")
        return super().call_binop(context, operator, left, right)


_SANDBOX = _Sandbox(undefined=_Unknown)
_SANDBOX.filters.update(FILTERS)
# A page must read the same on every build.
del _SANDBOX.filters["random"], _SANDBOX.globals["lipsum"]


def evaluate(expression: str, names: Names) -> Any:
    """The expression's value. Raises DataError."""
    try:
        used = {name: names[name] for name in names_in(expression) if name in names}
        return _settled(_compiled(expression)(used))
    except DataError:
        raise
    except _UnknownError as error:
        raise _explain(error, expression, names) from None
    except Exception as error:  # A filter or an operator may raise anything.
        message = str(error)
        if unknown := re.match(r"No filter named '(\w+)'", message):
            message = message.rstrip(".") + did_you_mean(unknown[1], _SANDBOX.filters)
        elif "Numeral" in message:
            message = "a number in quotes is text; remove the quotes, or add `| int` or `| float`"
        raise DataError("bad-expression", f"cannot evaluate `{expression}`: {message}") from None


def field_of(record: Any, expression: str, names: Names) -> Any:
    """A key of the record, or an expression in which its keys are names."""
    keys = record if isinstance(record, Mapping) else {}
    if expression in keys:
        return keys[expression]
    try:
        return evaluate(expression, ChainMap(keys, names))  # type: ignore[arg-type]
    except DataError as error:
        if error.rule != "unknown-name":
            raise
        raise DataError("unknown-key", str(error), record) from None


@lru_cache(maxsize=4096)
def names_in(expression: str) -> frozenset[str]:
    """The names that an expression reads, or none if it does not parse."""
    try:
        tree = nodes.Output([Parser(_SANDBOX, expression, state="variable").parse_expression()])
    except (TemplateSyntaxError, RecursionError):
        return frozenset()  # `evaluate` reports it
    return frozenset(name.name for name in tree.find_all(nodes.Name))


@lru_cache(maxsize=4096)
def _compiled(expression: str) -> Callable[[Names], Any]:
    return _SANDBOX.compile_expression(expression, undefined_to_none=False)


def _settled(value: Any) -> Any:
    """Run lazy filters, and bring out an unknown key that a list or record has swallowed."""
    if isinstance(value, Undefined):
        return str(value)  # Raises, but for an `if` with no `else`, which gives no text.
    if isinstance(value, Iterator | range) or type(value) is list:
        return [_settled(item) for item in value]
    if type(value) is dict:
        return {key: _settled(item) for key, item in value.items()}
    return value


def _explain(error: _UnknownError, expression: str, names: Names) -> DataError:
    """The error for an unknown name or key, with a hint at what was meant."""
    owner, name = error.owner, error.name
    if owner is missing:
        known = f"; the names are {', '.join(names)}" if names else "; no catalog stands above"
        hint = did_you_mean(name, names) or known
        return DataError("unknown-name", f"`{name}` is not known here{hint}")
    path = re.search(rf"([\w.\[\]]+)(\.|\[['\"]?){re.escape(name)}\b", expression)
    message = f"`{path[1]}` has" if path else f"in `{expression}`, an item has"
    message += f" no key `{name}`"
    if isinstance(owner, Mapping):
        hint = did_you_mean(name, map(str, owner))
        message += hint or "; if it is optional, use `| default(...)`"
    return DataError("unknown-key", message, owner)
