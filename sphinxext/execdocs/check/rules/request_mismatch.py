"""`curl`, OpenAI's Python client or a benchmark asks for a model or a port that none of the
scenario's OpenAI-compatible servers has.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from ..findings import BlockFinding, Findings
from ..scenario.journey import Journey
from ..script import is_real

EXAMPLE = """acme serve org/a &\ncurl localhost:8000/v1/completions -d '{"model": "org/b"}'"""
STRICT = True

_MODEL = re.compile(
    r"""(?:"model\\?" *: *\\?"|\.create\(\s*model *= *["']|bench serve(?:.|\\\n)*?--model )"""
    r"([\w./:-]+)(?=[\\\s\"']|$)"
)
_PORT = re.compile(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0):(\d+)/v1\b")


def check_scenario(journey: Journey) -> Findings:
    servers = [call for call in journey.calls if _is_server(call.filled.words)]
    others = (call.filled for call in journey.calls if call.command.name != "curl")
    said = " ".join(word for each in others for word in each.prefix + each.words).replace("_", "-")
    ports = _all_known([_values(each.filled.words, "--port") for each in servers])
    # An adapter is asked for by a name of its own.
    names = [] if "lora" in said.lower() else _all_known([_names(e.filled.words) for e in servers])
    for step in journey.blocks if servers else ():
        port = _PORT.search(step.code)
        if port and ports and port[1] not in said and "curl" in step.code:
            message = f"this asks at port {port[1]}, but the server has `--port {ports[0]}`"
            yield BlockFinding(step.code.count("\n", 0, port.end()), message, step=step)
            continue
        # Where a server has a name of its own, a benchmark's `--model` only names the tokenizer.
        is_local = not any(each in said for each in ("served-model", "--host", "--base-url"))
        for model in _MODEL.finditer(step.code) if names else ():
            is_request = is_local if model[0].startswith("bench") else port
            if is_request and _all_known([[model[1]]]) and model[1] not in names:
                message = f"this asks for `{model[1]}`, but the server has `{names[0]}`"
                yield BlockFinding(step.code.count("\n", 0, model.end()), message, step=step)


def _is_server(words: Sequence[str]) -> bool:
    if {"bench", "benchmark", "--help"} & {*words} or words[0] in {"echo", "cd", "curl", "git"}:
        return False
    in_container = words[1:2] == ["run"] and bool({"--model", "--model-id", "serve"} & {*words})
    is_named = any(word.endswith(("serve", "server")) for word in words[:4] if "/" not in word)
    return in_container or is_named or "--served-model-name" in words


def _all_known(values: Sequence[Sequence[str]]) -> list[str]:
    """The values of all servers, or none if those of one cannot be told."""
    flat = [value for each in values for value in each]
    return flat if all(values) and all(is_real(e) and not e.endswith("name") for e in flat) else []


def _names(words: Sequence[str]) -> list[str]:
    """The names that an OpenAI-compatible server answers to."""
    served = [word for word in _values(words, "serve")[:1] if {*word} & {*"/$0123456789"}]
    return _values(words, "--served-model-name") or _values(words, "--model")[:1] or served


def _values(words: Sequence[str], option: str) -> list[str]:
    """The words from an option up to the next one."""
    parts = [part for word in words for part in word.split("=", 1)]
    plain = [part.replace("_", "-") for part in parts]
    rest = parts[plain.index(option) + 1 :] if option in plain else []
    return list(takewhile(lambda word: not word.startswith("-"), rest))
