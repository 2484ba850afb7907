"""`curl`, OpenAI's Python client or a benchmark asks for a model or a port that none of the
scenario's OpenAI-compatible servers has.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from ...typos import nearest
from ..findings import BlockFinding, Findings, shorten
from ..scenario.invocation import Invocation, stands_for_any
from ..scenario.journey import Journey
from ..script import is_literal

EXAMPLE = (
    """acme serve org/small &\ncurl localhost:8000/v1/completions -d '{"model": "org/large"}'"""
)
STRICT = True

_MODEL = re.compile(r'"model\\?" *: *\\?"([^"\\]+)\\?"')
_PYTHON_MODEL = re.compile(r"""\.create\(\s*model *= *["']([^"'\n]+)""")
# A port of this host, or of one that the reader fills in.
_ENDPOINT = re.compile(r"(?:http://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\$\{?\w+\}?):(\d+)/v1\b")


def check_scenario(journey: Journey) -> Findings:
    calls = list(dropwhile(lambda call: not _is_server(call.filled.words), journey.calls))
    servers = [call for call in calls if _is_server(call.filled.words)]
    others = (call.filled for call in journey.calls if call.command.name != "curl")
    said = " ".join(word for each in others for word in each.prefix + each.words) if calls else ""
    ports = [_values(server.filled.words, "--port")[:1] for server in servers]
    asked = list(_asked_in_python(journey))
    for call in calls:
        words = call.filled.words
        found = [(n, match[1]) for n, word in enumerate(words) if (match := _ENDPOINT.match(word))]
        for index, port in found[:1] if call.command.name == "curl" else ():
            if _are_known(ports) and port not in said:
                message = (
                    f"this asks at port {port}, but the server has `--port {shorten(ports[0][0])}`"
                )
                yield call.finding(index, message)
            else:
                asked += _asked_by_curl(call)
        # Where a server has a name of its own, `--model` may only say which tokenizer to load.
        is_local = not {"--host", "--base-url"} & {*words} and "served-model" not in said.replace(
            "_", "-"
        )
        if words[1:3] == ["bench", "serve"] and is_local and "--model" in words[:-1]:
            index = words.index("--model") + 1
            asked.append((words[index], call.finding(index, "")))
    names = [_served_names(server.filled.words) for server in servers]
    served = [name for each in names for name in each]
    # An adapter is asked for by a name of its own.
    for model, finding in (
        asked if served and _are_known(names) and "lora" not in said.lower() else ()
    ):
        if _are_known([[model]]) and model not in served:
            meant = shorten(nearest(model, served) or served[0])
            message = f"this asks for `{shorten(model)}`, but the server has `{meant}`"
            yield finding._replace(message=message)


def _asked_by_curl(call: Invocation) -> Iterator[tuple[str, BlockFinding]]:
    for index, typed in enumerate(call.script.as_typed(call.command)):
        if model := _MODEL.search(call.filled.words[index]):
            finding, rows = call.finding(index, ""), typed.partition('"model')[0].count("\n")
            yield model[1], finding._replace(offset=finding.offset + rows)


def _asked_in_python(journey: Journey) -> Iterator[tuple[str, BlockFinding]]:
    for step, block in journey.blocks.items():
        if block.python and _ENDPOINT.search(step.code):
            for match in _PYTHON_MODEL.finditer(step.code):
                yield match[1], BlockFinding(step.code.count("\n", 0, match.end()), "", step=step)


def _is_server(words: Sequence[str]) -> bool:
    if {"bench", "benchmark", "--help"} & {*words} or words[0] in {"echo", "cd", "curl", "git"}:
        return False
    in_container = words[1:2] == ["run"] and bool({"--model", "--model-id", "serve"} & {*words})
    names = (word.removesuffix(".py") for word in words[:4] if "/" not in word)
    is_named = any(
        name == "serve" or name.endswith((".serve", "_server", ".server")) for name in names
    )
    return in_container or is_named or "--served-model-name" in words


def _are_known(values: Sequence[Sequence[str]]) -> bool:
    flat = (value for each in values for value in each)
    return all(values) and not any(
        not is_literal(value) or stands_for_any(value) or value.endswith("name") for value in flat
    )


def _served_names(words: Sequence[str]) -> list[str]:
    """The names that an OpenAI-compatible server answers to, or none if they cannot be told."""
    served = [word for word in _values(words, "serve")[:1] if {*word} & {*"/$0123456789"}]
    return _values(words, "--served-model-name") or _values(words, "--model")[:1] or served


def _values(words: Sequence[str], option: str) -> list[str]:
    """The words from an option up to the next one."""
    parts = [part for word in words for part in word.split("=", word.startswith("--"))]
    plain = [part.replace("_", "-") if part.startswith("--") else part for part in parts]
    rest = plain[plain.index(option) + 1 :] if option in plain else []
    return list(takewhile(lambda word: not word.startswith("-"), rest))
