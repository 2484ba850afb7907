"""The flags that `execdocs run` and pytest share. Every pytest run loads this, so it is light."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .options import DEFAULT_GRACE, Options


def _shard(text: str) -> tuple[int, int]:
    share, _, count = text.partition("/")
    if not (share.isdecimal() and count.isdecimal() and 1 <= int(share) <= int(count)):
        raise argparse.ArgumentTypeError(f"`{text}` is not K/N with K from 1 to N, such as 2/4")
    return int(share), int(count)


def _ids(text: str) -> list[str]:
    import json

    try:
        ids = json.loads(text)
    except ValueError:
        ids = None
    if not isinstance(ids, list) or not all(isinstance(id, str) for id in ids):
        raise argparse.ArgumentTypeError("expected a JSON list of ids, such as '[\"guide[a]\"]'")
    return ids


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number")
    return int(text)


_FLAGS: dict[str, dict[str, Any]] = {
    "live": {"action": "store_true", "help": "use the real tools, on this host"},
    "image": {
        "metavar": "IMAGE",
        "help": "use the real tools, with each scenario in a new container of IMAGE",
    },
    "start-in": {"metavar": "DIR", "help": "start each scenario in its own copy of DIR"},
    "no-sandbox": {
        "action": "store_true",
        "help": "rehearse with no sandbox; only for a machine that is itself disposable",
    },
    "allow": {
        "action": "append",
        "choices": ["root"],
        "help": "let live steps that need root change this host",
    },
    "strict": {
        "action": "store_true",
        "help": "fail if a need is unmet, or if a step is left unchecked",
    },
    "results": {"metavar": "DIR", "help": "write a JSON record and a log of each run here"},
    "changed": {
        "action": "store_true",
        "help": "leave out what --results shows as passed in this mode, and has not changed since",
    },
    "shard": {"metavar": "K/N", "type": _shard, "help": "run share K of N, counted from 1"},
    "scenarios": {"metavar": "JSON", "type": _ids, "help": "run only the ids in this JSON list"},
    "reruns": {
        "metavar": "N",
        "type": whole_number,
        "default": 0,
        "help": "try a failed scenario up to N more times; a late pass is marked as flaky",
    },
    "grace": {
        "metavar": "SECONDS",
        "type": whole_number,
        "default": DEFAULT_GRACE,
        "help": "how long a process or container gets to stop before it is killed (default: 10)",
    },
}


def add_flags(add: Callable[..., object], prefix: str = "") -> None:
    """Add the flags through a parser's `add_argument`. pytest's have the prefix `execdocs-`."""
    for name, settings in _FLAGS.items():
        add(f"--{prefix}{name}", **settings)


def read_flags(arguments: argparse.Namespace, folder: Path, prefix: str = "") -> Options:
    """The options that the flags give, with paths from `folder`. Raises ValueError."""
    given = {
        name.replace("-", "_"): getattr(arguments, (prefix + name).replace("-", "_"))
        for name in _FLAGS
    }
    for name in ("results", "start_in"):
        given[name] = folder / given[name] if given[name] else None
    given["allow_root"] = bool(given.pop("allow"))
    given["live"] = given["live"] or given["image"] is not None
    if given["changed"] and not given["results"]:
        raise ValueError(f"--{prefix}changed needs --{prefix}results=DIR")
    return Options(**given)
