"""The pytest plugin's flags. Every pytest run loads this module; the rest waits for --execdocs."""

import argparse
import json
import re

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("execdocs", "running the commands in Sphinx pages").addoption
    add(
        "--execdocs",
        action="store_true",
        help="run the scenarios of the pages at the given paths; a rehearsal by default",
    )
    add("--execdocs-live", action="store_true", help="use the real tools, on this host")
    add(
        "--execdocs-allow",
        action="append",
        choices=["root"],
        help="let live steps that need root change this host",
    )
    add(
        "--execdocs-strict",
        action="store_true",
        help="fail for an unmet need, or for a rehearsal with no sandbox",
    )
    add("--execdocs-results", metavar="DIR", help="write a JSON record and a log for each run")
    add(
        "--execdocs-changed",
        action="store_true",
        help="leave out what has passed in DIR, in this mode, with the same fingerprint",
    )
    add("--execdocs-shard", metavar="K/N", type=_shard, help="run the Kth of N shards, from 1")
    add(
        "--execdocs-scenarios", metavar="JSON", type=_ids, help="run only the ids in this JSON list"
    )
    add(
        "--execdocs-reruns",
        metavar="N",
        type=_count,
        help="try a failed scenario up to N more times; one that then passes is flaky",
    )
    add(
        "--execdocs-grace",
        metavar="SECONDS",
        type=_count,
        help="how long a process or container gets to stop before it is killed (default: 10)",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.option.execdocs and not config.option.help:
        from .session import Execdocs

        config.pluginmanager.register(Execdocs(config), "execdocs-session")


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"`{text}` is not K/N with K from 1 to N, such as 2/4")
    return int(match[1]), int(match[2])


def _ids(text: str) -> list[str]:
    try:
        ids = json.loads(text)
    except ValueError:
        ids = None
    if not isinstance(ids, list) or not all(isinstance(id, str) for id in ids):
        raise argparse.ArgumentTypeError("expected a JSON list of ids, such as '[\"guide[a]\"]'")
    return ids


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number")
    return int(text)
