"""Runs Python blocks for `doc_python`, in the page's own Python, which may be as old as 3.8.

Requests come on descriptor 3 as NUL-ended fields: language, file, line, code, the shell's folder,
its variables, and an empty one. The reply on descriptor 4 is the status and the failing line.
"""

from __future__ import annotations

import os
import sys
import traceback
import types
from collections.abc import Iterator
from typing import Any


def fields() -> Iterator[str]:
    pending = b""
    for data in iter(lambda: os.read(3, 65536), b""):
        *whole, pending = (pending + data).split(b"\0")
        yield from map(os.fsdecode, whole)


def run_code(code: str, file: str, line: int, names: dict[str, Any]) -> str:
    try:
        exec(compile("\n" * (line - 1) + code, file, "exec"), names)
    except SystemExit as end:
        if isinstance(end.code, int) or end.code is None:
            return str((end.code or 0) % 256)
        print(end.code, file=sys.stderr)
        return "1"
    except BaseException as error:
        sys.stderr.writelines(traceback.format_exception_only(type(error), error))
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        return f"1 {lines[0] if lines else getattr(error, 'lineno', line)}"
    return "0"


def run_doctest(code: str, file: str, line: int, names: dict[str, Any]) -> str:
    import doctest

    try:
        test = doctest.DocTestParser().get_doctest(code + "\n", {}, file, file, 0)
        if not test.examples:
            raise ValueError("this block has no `>>>` prompt, so nothing in it is run")
        test.globs = names
        doctest.DebugRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(
            test, clear_globs=False
        )
    except doctest.DocTestFailure as failure:
        print(doctest.OutputChecker().output_difference(failure.example, failure.got, 0), end="")
        return f"1 {line + failure.example.lineno}"
    except doctest.UnexpectedException as failure:
        sys.stderr.writelines(traceback.format_exception_only(*failure.exc_info[:2]))
        return f"1 {line + failure.example.lineno}"
    except ValueError as error:
        print(error, file=sys.stderr)
        return "1"
    return "0"


def serve() -> None:
    os.set_inheritable(3, False)
    os.set_inheritable(4, False)
    page = sys.modules["__main__"] = types.ModuleType("__main__")
    request, last_folder, last_variables = fields(), "", dict(os.environ)
    for language in request:
        file, line, code, folder = (next(request) for _ in range(4))
        variables = dict(pair.split("=", 1) for pair in iter(request.__next__, ""))
        # Follow what the shell changed since the last block, and leave what Python did.
        if folder != last_folder:
            os.chdir(folder)
        for name in last_variables.keys() - variables.keys():
            os.environ.pop(name, None)
        os.environ.update(variables.items() - last_variables.items())
        last_folder, last_variables = folder, variables
        run = run_doctest if language == "pycon" else run_code
        os.write(4, run(code, file, int(line), vars(page)).encode() + b"\n")


if __name__ == "__main__":
    serve()
