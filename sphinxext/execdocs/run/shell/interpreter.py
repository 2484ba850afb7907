"""Runs Python blocks in the page's own Python, which may be as old as 3.8.

Its arguments are the runner's key (empty in a script), and a word that is set if wrong output is
not to stop a block. With a language and code after them, it runs that and ends. Otherwise it
serves `doc_python`. A request on descriptor 3 is NUL-ended fields: that word, language, file, line,
code, the shell's folder, its variables, and an empty one. The reply on descriptor 4 is the status
and the failing line.
"""

from __future__ import annotations

import ast
import importlib
import io
import linecache
import os
import site
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import types
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from glob import glob
from typing import Any

KEY = ""
CHANNEL = 253  # to the runner
THREAD_SECONDS = 10
REMOVE = 'trap "" INT TERM; read -r line; command -p rm -f -- "$0"'
page = types.ModuleType("__main__")
blocks: list[str] = []  # the code of each so far
is_running = threading.Lock()  # held while a block runs
in_use = ExitStack()  # the files of blocks whose child processes may yet read them
ignored: list[int] = []  # for each failure that Python went past, its line in the block, or 0


def tell(kind: str, text: str) -> None:
    """Send the runner a frame."""
    with suppress(OSError):
        os.write(CHANNEL, os.fsencode(f"\0{KEY}{kind}{text}\0"))


def tell_variables(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook. The runner decides which variables are secret."""
    if event == "os.putenv":
        tell("V", "=".join(map(os.fsdecode, arguments)))
    elif event == "subprocess.Popen":
        for pair in (arguments[3] or {}).items():
            tell("V", "=".join(map(os.fsdecode, pair)))


def note_thread_failure(failure: threading.ExceptHookArgs) -> None:
    if failure.exc_value and failure.exc_type is not SystemExit:
        sys.stderr.write("In a thread: ")
        ignored.append(report(failure.exc_value))
        if KEY and not is_running.locked():  # so it fails whichever step is running now
            tell("U", ",1,,an exception in a thread of an earlier Python block")


def check_status(result: Any, function: object, line: int) -> None:
    """Follows a call whose result the block drops."""
    runs_a_command = any(function is each for each in (os.system, subprocess.run, subprocess.call))
    if runs_a_command and getattr(result, "returncode", result):
        print("This command failed, and the block does not look at its status.", file=sys.stderr)
        ignored.append(line_in_block(line))


def guarded(code: str, name: str) -> types.CodeType:
    """Compiled, with `check_status` around each bare call that may run a command."""
    tree = ast.parse(code, name)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            names = dotted(call.func)
            is_handled = any(word.arg == "check" for word in call.keywords)
            if names and names[-1] in {"system", "run", "call"} and not is_handled:
                check = ast.Name("__check_status__", ast.Load())
                node.value = ast.Call(check, [call, call.func, ast.Constant(node.lineno)], [])
    return compile(ast.fix_missing_locations(tree), name, "exec", dont_inherit=True)


def dotted(node: ast.expr) -> list[str]:
    """The parts of `a` or `a.b`, or nothing for any other expression."""
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return [node.value.id, node.attr]
    return [node.id] if isinstance(node, ast.Name) else []


def stands_alone(code: str) -> bool:
    """Whether the block uses no name that only an earlier one defines."""
    used, defined = set(), {"__name__", "__file__"}
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return True
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            used.add(node.id)
        else:
            names = (getattr(node, field, None) for field in ("asname", "name", "id", "arg"))
            defined.add(next(filter(None, names), "").partition(".")[0])
    return not (used - defined) & vars(page).keys()


def save(text: str, held: ExitStack) -> str:
    """Save a block where a reader would, in the current folder, until `held` closes.

    Another process removes the file, so that it goes even if this one is killed.
    """
    handle, path = tempfile.mkstemp(".py", ".block-", "." if os.access(".", os.W_OK) else None)
    path, pipe = os.path.abspath(path), subprocess.PIPE  # noqa: PTH100
    remover = subprocess.Popen(["/bin/sh", "-c", REMOVE, path], stdin=pipe, start_new_session=True)
    held.callback(remover.communicate, b"\n")
    with open(handle, "w", encoding="utf-8") as file:  # noqa: PTH123
        print(text, file=file)
    return path


def report(error: BaseException) -> int:
    """Print the error. Returns the line of the block at which it arose, or 0."""
    sys.stderr.writelines(traceback.format_exception_only(type(error), error))
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = vars(page).get("__file__")
    return line_in_block(next((line for file, line in places if file == own), None))


def line_in_block(line: int | None) -> int:
    """From a line of all the blocks to one of the last, or 0."""
    return max((line or 0) - sum(block.count("\n") + 1 for block in blocks[:-1]), 0)


def await_threads(threads: set[threading.Thread]) -> None:
    """A program would wait without limit, but one may be a server that a later block needs."""
    deadline = time.monotonic() + THREAD_SECONDS
    for thread in threads:
        if not thread.daemon and "Executor" not in repr(thread):
            thread.join(max(deadline - time.monotonic(), 0))


def run_code(code: str, _carries_on: bool) -> tuple[int, int]:
    """Returns the status, and the failing line or 0."""
    above = "".join(f"{block}\n" for block in blocks)
    blocks.append(code)
    code = "\n" * above.count("\n") + code  # its lines have their numbers among all the blocks
    status, earlier = 0, set(threading.enumerate())
    with ExitStack() as held:
        path, text = f"<block {len(blocks)}>", code if stands_alone(code) else above + blocks[-1]
        with suppress(OSError):  # on a read-only system, most blocks do without their file
            path = save(text, held)
        page.__file__ = sys.argv[0] = path
        linecache.cache[path] = len(text), None, f"{text}\n".splitlines(True), path
        try:
            exec(guarded(code, path), vars(page))
        except SystemExit as end:
            if not isinstance(end.code, (int, type(None))):
                print(end.code, file=sys.stderr)
                return 1, 0
            status = (end.code or 0) % 256
        except BaseException as error:
            return 1, report(error)
        await_threads(set(threading.enumerate()) - earlier)
        if "multiprocessing" in sys.modules and sys.modules["multiprocessing"].active_children():
            in_use.push(held.pop_all())
    return status, 0


def doctest_runner(carries_on: bool) -> Any:
    """One that tells the runner of each wrong answer."""
    import doctest
    import json

    class Checker(doctest.OutputChecker):
        def check_output(self, want: str, got: str, optionflags: int) -> bool:
            compared[:] = want, got  # for an exception, only its message
            return super().check_output(want, got, optionflags)

    class Runner(doctest.DebugRunner):
        def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
            source, want = example.source, compared[0]
            above = source.count("\n") + example.want.count("\n") - want.count("\n")
            if KEY:
                tell("M", json.dumps([example.lineno, source, example.lineno + above, *compared]))
            else:
                sys.stderr.write(Checker().output_difference(example, got, 0))
            if not carries_on:
                super().report_failure(out, test, example, got)

    compared: list[str] = []
    return Runner(Checker(), False, doctest.ELLIPSIS)


def run_doctest(code: str, carries_on: bool) -> tuple[int, int]:
    """Returns the status, and the failing line or 0."""
    import doctest

    vars(page).pop("__file__", None)  # a prompt has none
    try:
        test = doctest.DocTestParser().get_doctest(code + "\n", {}, "block", "block", 0)
        if not test.examples:
            raise ValueError("this block has no `>>>` prompt, so nothing in it is run")
        test.globs = vars(page)
        doctest_runner(carries_on).run(test, clear_globs=False)
    except doctest.DocTestFailure as failure:
        return 1, failure.example.lineno + 1
    except doctest.UnexpectedException as failure:
        error = failure.exc_info[1]
        if not (isinstance(error, SystemExit) and not error.code):
            report(error)
            return 1, failure.example.lineno + 1
        if failure.example is not test.examples[-1]:
            print("Python has ended, so the prompts below are not run.", file=sys.stderr)
            return 1, failure.example.lineno + 1
    except ValueError as error:
        print(error, file=sys.stderr)
        return 1, 0
    return 0, 0


def run(language: str, code: str, carries_on: str) -> tuple[int, int]:
    """Returns the status, and the failing line or 0."""
    with is_running:
        status, line = (run_doctest if language == "pycon" else run_code)(code, bool(carries_on))
    if ignored and not status:
        status, line = 1, ignored[0]
    ignored.clear()
    return status, line


def fields() -> Iterator[str]:
    pending = b""
    for data in iter(lambda: os.read(3, 65536), b""):
        *whole, pending = (pending + data).split(b"\0")
        yield from map(os.fsdecode, whole)


def python_path(variables: dict[str, str]) -> list[str]:
    return [os.path.abspath(p) for p in variables.get("PYTHONPATH", "").split(":") if p]  # noqa: PTH100


def path_files() -> set[str]:
    """The `.pth` files, one of which `pip install -e` writes."""
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    return {path for folder in folders for path in glob(f"{folder}/*.pth")}  # noqa: PTH207


def forget_edited_modules(since: float) -> None:
    """So that `import` reads the page's own module again, once a step has rewritten it."""
    for name, module in [*sys.modules.items()]:
        with suppress(Exception):
            path = vars(module)["__file__"]
            if module is not page and "-packages/" not in path and os.stat(path).st_mtime > since:  # noqa: PTH116
                del sys.modules[name]


def flush_files() -> None:
    """As the end of a program would, for the steps that read them."""
    for value in [*vars(page).values()]:
        if isinstance(value, (io.TextIOWrapper, io.BufferedWriter)):
            with suppress(OSError, ValueError):
                value.flush()


def serve() -> None:
    """Before each block, follow what the shell has changed, and leave what Python did."""
    os.set_inheritable(3, False)
    os.set_inheritable(4, False)
    request, last_folder, last_variables = fields(), "", dict(os.environ)
    last_path, last_files, last_time = python_path(last_variables), path_files(), time.time()
    for carries_on in request:
        language, _, first, code, folder = (next(request) for _ in range(5))
        variables = dict(pair.split("=", 1) for pair in iter(request.__next__, ""))
        if folder != last_folder:
            os.chdir(folder)
        for name in last_variables.keys() - variables.keys():
            os.environ.pop(name, None)
        os.environ.update(variables.items() - last_variables.items())
        if (path := python_path(variables)) != last_path:
            sys.path[1:] = [*path, *(each for each in sys.path[1:] if each not in last_path)]
        for file in (files := path_files()) - last_files:
            site.addpackage(*os.path.split(file), None)
        forget_edited_modules(last_time)
        importlib.invalidate_caches()
        last_folder, last_variables, last_path, last_files = folder, variables, path, files
        last_time = time.time()
        status, line = run(language, code, carries_on)
        flush_files()
        os.write(4, f"{status} {int(first) + line - 1 if line else ''}\n".encode())


if __name__ == "__main__":
    KEY, carries_on, *block = sys.argv[1:]
    del sys.argv[1:]
    sys.modules["__main__"] = page
    vars(page)["__check_status__"] = check_status
    threading.excepthook = note_thread_failure
    if KEY:
        sys.addaudithook(tell_variables)
    if block:
        CHANNEL, THREAD_SECONDS = os.dup(1), 10**9
        sys.exit(run(block[0], block[1], carries_on)[0])
    serve()
