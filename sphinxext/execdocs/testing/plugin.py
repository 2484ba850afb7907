"""The pytest plugin's flags. Every pytest run loads this module; the rest waits for --execdocs."""

import sys

import pytest

from ..run.flags import add_flags

PREFIX = "execdocs-"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("execdocs", "running the commands in Sphinx pages").addoption
    add(
        "--execdocs",
        action="store_true",
        help="run the scenarios of the pages at the given paths; a rehearsal by default",
    )
    add_flags(add, PREFIX)


def pytest_configure(config: pytest.Config) -> None:
    if config.option.execdocs and not config.option.help:
        # No Python test will run, so spare pytest the rewriting of every module of the engine.
        rewriter: object = config.pluginmanager.rewrite_hook
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not rewriter]
        from .hooks import Hooks

        config.pluginmanager.register(Hooks(config), "execdocs-session")
