"""The `execdocs` command: argument parsing and printing only.

Each module named in COMMANDS has `add_arguments(parser)` and `run(arguments) -> int`, and its
docstring is the command's description. Only the chosen one is imported.
"""

import argparse
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from .. import __version__
from ..plan import InputError

CLEAN, FINDINGS, COULD_NOT_RUN = 0, 1, 2
COMMANDS = {
    "run": "rehearse the pages' commands, or run them live",
    "list": "show the scenarios and their steps",
    "survey": "list all that stands between a tree and a rehearsal",
    "check": "find broken commands without running any",
    "spell": "check the spelling of what readers see",
    "script": "print a scenario as a bash script",
    "standin": "draft a stand-in, or compare one with the real tool",
    "doctor": "show what this host can run",
    "matrix": "plan GitHub Actions jobs for what has not passed live",
    "report": "sum up recorded runs",
    "share": "copy your runs' records, with nothing private, for sending",
    "compare": "judge a benchmark report against a page's reference figures",
    "accept": "make the figures of a failed run the new baseline",
}


class _Output(io.FileIO):
    """Notes an error and goes on, so that neither `head` nor a full disk cuts a run short."""

    error: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.error = error
            return len(data)


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else [*argv]  # `list` here may be the submodule
    if not sys.__stdout__ or sys.stdout is not sys.__stdout__:
        return _run(words)
    raw = _Output(sys.stdout.fileno(), "w", closefd=False)
    # Findings quote any character, whatever the locale.
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(raw), sys.stdout.encoding, "backslashreplace", line_buffering=True
    )
    try:
        return _run(words)
    finally:  # also when argparse exits
        sys.stdout.flush()
        if raw.error and not isinstance(raw.error, BrokenPipeError):
            print(f"execdocs: cannot write the output: {raw.error.strerror}", file=sys.stderr)
            sys.exit(COULD_NOT_RUN)


def _run(words: Sequence[str]) -> int:
    try:
        # The garbage collector would search the modules again and again, and find nothing.
        gc.disable()
        try:
            arguments = _parser(words[0] if words else "").parse_args(words)
        finally:
            gc.freeze()
            gc.enable()
        return int(arguments.run(arguments))
    except InputError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"execdocs: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return COULD_NOT_RUN


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="execdocs",
        description="Check, rehearse and run the commands in documentation.",
        epilog="Exit status: 0 clean, 1 findings or failures, 2 could not run.",
    )
    parser.add_argument("--version", action="version", version=f"execdocs {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [chosen] if chosen in COMMANDS else COMMANDS:
        command = commands.add_parser(name, help=COMMANDS[name])
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            command.description = module.__doc__
            command.formatter_class = argparse.RawDescriptionHelpFormatter
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    return parser
