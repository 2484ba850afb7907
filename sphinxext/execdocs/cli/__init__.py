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

from .. import __version__
from ..plan import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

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
    """A reader who leaves early, as `head` does, must not change the exit status.

    Any other error is raised once. What is written after it is dropped, so that it is told once.
    """

    error: OSError | None = None

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            if not self.error:
                return super().write(data)
        except BrokenPipeError:
            pass
        except OSError as error:
            self.error = OSError(f"cannot write the output: {error.strerror}")
            raise self.error from None
        return memoryview(data).nbytes


def main(argv: Sequence[str] | None = None) -> int:
    raw = None
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        raw = _Output(sys.stdout.fileno(), "w", closefd=False)
        # Findings quote any character, whatever the locale.
        sys.stdout = io.TextIOWrapper(
            io.BufferedWriter(raw), sys.stdout.encoding, "backslashreplace", line_buffering=True
        )
    words = sys.argv[1:] if argv is None else [*argv]  # `list` here may be the submodule
    try:
        try:
            arguments = _parse(words)
            status: int = arguments.run(arguments)
            sys.stdout.flush()
        finally:
            if raw and raw.error:  # argparse, for one, goes past it
                raise raw.error
    except InputError as error:
        print(error, file=sys.stderr)
        return COULD_NOT_RUN
    except OSError as error:
        print(f"execdocs: {error}", file=sys.stderr)
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        return 130
    return status


def _parse(words: list[str]) -> argparse.Namespace:
    """This imports the command's modules, in which the garbage collector would find nothing."""
    gc.disable()
    try:
        return _parser(words[0] if words else "").parse_args(words)
    finally:
        gc.freeze()
        gc.enable()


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
