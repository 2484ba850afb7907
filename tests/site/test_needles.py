"""The accuracy page's long-prompt check, against a server that reads well up to some length."""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.site.building import DOCS


class Model(BaseHTTPRequestHandler):
    """A word is a token. Like vLLM, it refuses a request that is longer than its context."""

    def log_message(self, *arguments):
        pass

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        self.reply(200, {"data": [{"id": "demo", "max_model_len": self.server.context}]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = request["messages"][0]["content"]
        tokens = len(prompt.split())
        if tokens + request["max_tokens"] > self.server.context:
            return self.reply(400, {"error": "too long"})
        content, reason = self.server.answer(prompt) if tokens > 20_000 else reads(prompt)
        choice = {"message": {"content": content}, "finish_reason": reason}
        return self.reply(200, {"usage": {"prompt_tokens": tokens}, "choices": [choice]})


def reads(prompt):
    return ", ".join(re.findall(r"\d+", prompt)), "stop"


def needles(*arguments, context=65536, answer=reads):
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        server.context, server.answer = context, answer
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        script = [sys.executable, "-I", "-S", DOCS / "how-to/serving/needles.py"]
        target = ["--model", "demo", "--url", f"http://127.0.0.1:{server.server_port}/v1"]
        result = subprocess.run([*script, *target, *arguments], capture_output=True, text=True)
        server.shutdown()
    lines = re.findall(r"([\d,]+) tokens: (\w+)", result.stdout)
    return result, {int(tokens.replace(",", "")): word == "passed" for tokens, word in lines}


@pytest.mark.parametrize("context", [8192, 32000, 524288])
def test_a_sound_model_passes_up_to_the_end_of_its_context(context):
    result, lengths = needles(context=context)
    assert result.returncode == 0, result.stderr
    assert all(lengths.values())
    assert min(lengths) < 2500
    assert 0.94 < max(lengths) / (context - 4096) <= 1


@pytest.mark.parametrize(
    "answer",
    [
        lambda prompt: ("Comments Comments", "stop"),
        lambda prompt: (None, "stop"),
        lambda prompt: reads(prompt[len(prompt) // 4 :]),
        lambda prompt: (prompt, "length"),
    ],
    ids=["nonsense", "nothing", "forgets the start", "echoes"],
)
def test_a_model_that_fails_only_on_long_prompts_is_caught(answer):
    result, lengths = needles(answer=answer)
    assert result.returncode == 1
    assert lengths == {tokens: tokens <= 20_000 for tokens in lengths}
    assert "2 of 6 lengths failed" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "context", "message"),
    [
        ("--model other", 65536, "has no model other. It has: demo"),
        ("", None, "Give --context"),
        ("", 4096, "too short"),
        ("--context 65536", 8192, "too long"),
    ],
)
def test_a_check_that_cannot_be_made_fails_and_says_why(arguments, context, message):
    result, _ = needles(*arguments.split(), context=context)
    assert result.returncode != 0
    assert message in result.stderr
