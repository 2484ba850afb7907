"""Gives command lines to a tool's own parser, and runs none of them.

    python ask.py TOOL ANSWERS.json < QUESTIONS.json

This runs in the tool's environment, so it imports nothing of ours. A question is a list of words.
Its answer is null, or the parser's reason for refusing it.
"""

import argparse
import contextlib
import io
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from unittest import mock

Parse = Callable[[list[str]], object]


def vllm() -> Parse:
    """The parser that `vllm` builds, and the names that only its engine would look up."""
    os.environ["VLLM_TARGET_DEVICE"] = "cpu"
    from vllm import platforms
    from vllm.platforms.cpu import CpuPlatform

    platforms.current_platform = CpuPlatform()

    from vllm.entrypoints.cli import main, serve
    from vllm.reasoning import ReasoningParserManager
    from vllm.utils.argparse_utils import FlexibleArgumentParser

    # The benchmarks' parsers are built only when the first word asks for them.
    sys.argv = ["vllm", "bench"]
    stop = mock.patch.object(
        FlexibleArgumentParser, "parse_args", autospec=True, side_effect=SystemExit
    )
    with stop as parse_args, contextlib.suppress(SystemExit):
        main.main()
    parser = parse_args.call_args.args[0]

    def parse(words: list[str]) -> None:
        options = parser.parse_args(words)
        if options.subparser == "serve":
            options.chat_template = None  # A step makes that file, and the rehearsal looks for it.
            serve.ServeSubcommand().validate(options)
        if name := getattr(options, "reasoning_parser", None):
            ReasoningParserManager.get_reasoning_parser(name)
        if name := getattr(options, "attention_backend", None):
            from vllm.config import AttentionConfig

            AttentionConfig(backend=name)

    return parse


def sglang() -> Parse:
    """The parser of `sglang serve`."""
    from sglang.srt.server_args import ServerArgs

    parser = argparse.ArgumentParser(prog="sglang")
    ServerArgs.add_cli_args(parser.add_subparsers(required=True).add_parser("serve"))
    return parser.parse_args


def lm_eval() -> Parse:
    """The parser of `lm_eval`, which reads `sys.argv`."""
    from lm_eval._cli import HarnessCLI

    return lambda _: HarnessCLI().parse_args()


def refusal(tool: str, parse: Parse, words: list[str]) -> str | None:
    """Why the tool refuses these words, if it does."""
    sys.argv = [tool, *words]
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            parse(list(words))
    except SystemExit as stop:
        if stop.code:
            reason = printed.getvalue().rpartition(": error: ")[2] or f"exit status {stop.code}"
            return " ".join(reason.split())
    except Exception as error:
        return " ".join(f"{type(error).__name__}: {error}".split())
    return None


if __name__ == "__main__":
    tool, answers = sys.argv[1:]
    lines = json.load(sys.stdin)
    parse = {"vllm": vllm, "sglang": sglang, "lm_eval": lm_eval}[tool]()
    Path(answers).write_text(json.dumps([refusal(tool, parse, words) for words in lines]))
