#!/usr/bin/env python3
"""Check that a model behind an OpenAI-compatible server still reads its prompt when that is long.

Hides three codes in filler text and asks for them, at lengths that double up to the server's
context. Exits with 1 if any is missed. Needs Python 3.8 and nothing else.
"""

from __future__ import annotations

import argparse
import json
import random
import sys
import urllib.error
import urllib.request
from typing import Any

# Each needle's name, and how far into the filler it stands.
NEEDLES = {"amber": 0.05, "cobalt": 0.5, "violet": 0.95}
QUESTION = "What are the amber, cobalt and violet codes? Answer with the three numbers."
WHO = ["The baker", "A sailor", "Our neighbor", "The teacher", "A cyclist", "The gardener"]
DID = ["painted", "carried", "repaired", "borrowed", "measured", "found", "cleaned"]
WHAT = ["a ladder", "the old boat", "a wooden chair", "the lantern", "a basket", "the gate"]
WHEN = ["at dawn", "after lunch", "in the rain", "before winter", "late at night"]
FIRST_SENTENCES = 200
# Left free for the reply. A model that reasons spends most of it before it answers.
REPLY_TOKENS = 4096
TIMEOUT_SECONDS = 1800


def call(url: str, body: dict[str, Any] | None = None) -> Any:
    """The server's JSON reply. Exits with the reason if there is none."""
    data = json.dumps(body).encode() if body else None
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    # The server is the reader's own, so a proxy for the internet must not get the request.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(request, timeout=TIMEOUT_SECONDS) as reply:
            return json.load(reply)
    except urllib.error.HTTPError as error:
        sys.exit(f"{url}: {error}: {error.read(500).decode(errors='replace')}")
    except (OSError, ValueError) as error:
        sys.exit(f"{url}: {error}")


def context_of(url: str, model: str) -> int:
    """The context length that the server gives for the model."""
    served = {each["id"]: each for each in call(f"{url}/models")["data"]}
    if model not in served:
        sys.exit(f"The server has no model {model}. It has: {', '.join(served)}")
    if not served[model].get("max_model_len"):
        sys.exit("The server does not tell its context length. Give --context.")
    return int(served[model]["max_model_len"])


def haystack(sentences: int, codes: dict[str, str]) -> str:
    """A prompt of new filler, so that no prefix cache has seen it, with the codes in it."""
    lines = [
        " ".join(random.choice(words) for words in (WHO, DID, WHAT, WHEN)) + "."
        for _ in range(sentences)
    ]
    for name, depth in NEEDLES.items():
        lines[int(sentences * depth)] = f"The {name} code is {codes[name]}."
    return " ".join(lines) + "\n\n" + QUESTION


def attempt(url: str, model: str, sentences: int) -> tuple[int, bool]:
    """Ask once and print the outcome. Gives the prompt's tokens, and whether all were found."""
    codes = {name: str(random.randrange(100_000, 1_000_000)) for name in NEEDLES}
    messages = [{"role": "user", "content": haystack(sentences, codes)}]
    body = {"model": model, "messages": messages, "temperature": 0, "max_tokens": REPLY_TOKENS}
    reply = call(f"{url}/chat/completions", body)
    tokens, choice = reply["usage"]["prompt_tokens"], reply["choices"][0]
    answer = choice["message"].get("content") or ""
    missed = [name for name, code in codes.items() if code not in answer]
    if choice["finish_reason"] == "length":
        # A model that echoes its prompt or repeats itself may give the codes on the way.
        outcome = f"FAILED, the reply did not end: {answer[-200:]!r}"
    elif missed:
        outcome = f"FAILED, missed {', '.join(missed)}: {answer[:200]!r}"
    else:
        outcome = "passed"
    print(f"{tokens:>9,} tokens: {outcome}", flush=True)
    return tokens, outcome == "passed"


def main() -> None:
    """Try each length, also after a failure, to show where the trouble begins and ends."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True, help="the name under which it is served")
    parser.add_argument("--url", default="http://localhost:8000/v1", help="the API's base URL")
    parser.add_argument("--context", type=int, help="in tokens; the default is the server's")
    arguments = parser.parse_args()
    url, model = arguments.url.rstrip("/"), arguments.model
    context = context_of(url, model) if arguments.context is None else arguments.context
    if context < 2 * REPLY_TOKENS:
        parser.error(f"a context of {context} is too short; it needs {2 * REPLY_TOKENS}")

    sentences, passes = FIRST_SENTENCES, []
    while True:
        tokens, passed = attempt(url, model, sentences)
        passes.append(passed)
        # Tokenizers differ, so each reply's count sizes the next prompt, with 2% to spare.
        most = int(0.98 * (context - REPLY_TOKENS) * sentences / tokens)
        if most < 1.02 * sentences:
            break
        sentences = most if most < 2.5 * sentences else 2 * sentences
    if not all(passes):
        sys.exit(f"{passes.count(False)} of {len(passes)} lengths failed.")


if __name__ == "__main__":
    main()
