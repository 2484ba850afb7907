"""Runs Python blocks in the page's own Python, which may be as old as 3.8.

    python -c THIS KEY UPDATING [LANGUAGE CODE]

KEY marks messages to the runner, and is empty in a downloaded script. UPDATING is not empty if a
doctest is to go on past wrong output. With CODE, it runs that one block and ends.

Otherwise it serves the shell's `doc_python`. A request on descriptor 3 is fields that end in NUL:
UPDATING, language, file, line, code, the shell's folder, each of its variables, and an empty field.
The reply on descriptor 4 is the status and the failing line.
"""

from __future__ import annotations

import sys

# A file of the page's, such as `random.py`, must not take the place of a module that is used here.
SEARCH_PATH, sys.path[:] = sys.path[:], filter(None, sys.path)
# ruff: noqa: E402

import ast
import gc
import importlib
import io
import linecache
import os
import signal
import site
import subprocess
import tempfile
import threading
import time
import traceback
import types
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dis import get_instructions
from functools import wraps
from glob import glob
from typing import Any

KEY = ""
CHANNEL = 253  # to the runner
WAIT_SECONDS = 10  # for the threads and processes that a block leaves running
NO_FAILURE = (0, -signal.SIGTERM, -signal.SIGKILL, -signal.SIGINT)  # a process ended, or was ended
STOPPING = ("terminate", "kill", "send_signal", "stdout.close")  # how a page ends a process
# Waits for a line or the end of its input. With `&` it is no child that the page could wait for.
REMOVE = 'trap "" INT TERM; exec 3<&0; { read -r line <&3; command -p rm -f -- "$0"; } &'
page = types.ModuleType("__main__")
blocks: list[str] = []  # the code of each so far
is_running = threading.Lock()  # held while a block runs
in_use = ExitStack()  # the files of blocks that a spawned child may yet import
ignored: list[int] = []  # for each failure that Python went past, its line in the block, or 0
children: list[tuple[Any, int]] = []  # each running child of `multiprocessing`, and its line
SHORTEST_LOWER_CASE_SECRET = 8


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


def watch_status(owner: Any, name: str, remedy: str) -> None:
    """Wrap a function that runs a command, to note a failure whose status the page drops."""
    real = getattr(owner, name)

    @wraps(real)
    def watched(*arguments: Any, **options: Any) -> Any:
        result, caller = real(*arguments, **options), sys._getframe().f_back
        has_failed = getattr(result, "returncode", result) and "check" not in options
        if name == "wait":  # the status can still be read, and a stopped process may have any
            has_failed = has_failed and not mentions("returncode", "poll(", *STOPPING)
        if has_failed and caller and caller.f_globals is vars(page) and drops_result(caller):
            message = "This command failed, and the block does not look at its status."
            print(message, f"If it may fail, {remedy}.", file=sys.stderr)
            ignored.append(line_in_block(caller.f_lineno))
        return result

    if isinstance(owner, types.ModuleType):
        watched.__module__ = owner.__name__  # so that pickle finds it
    setattr(owner, name, watched)


def drops_result(caller: types.FrameType) -> bool:
    """Whether the call that the frame is making is a statement by itself."""
    following = (each for each in get_instructions(caller.f_code) if each.offset > caller.f_lasti)
    return next(following).opname == "POP_TOP"


def mentions(*words: str) -> bool:
    return any(word in block for word in words for block in blocks)


def watch_tasks() -> None:
    """Note each asyncio task that raised in the page's code, and whose result nobody asked for."""
    from asyncio import BaseEventLoop

    def handle(
        loop: Any, context: Any, real: Any = BaseEventLoop.default_exception_handler
    ) -> None:
        real(loop, context)
        if "future" in context and (error := context.get("exception")):
            frames = traceback.walk_tb(error.__traceback__)
            ignored.extend(line_in_block(n) for frame, n in frames if frame.f_globals is vars(page))

    if BaseEventLoop.default_exception_handler.__module__ != handle.__module__:
        BaseEventLoop.default_exception_handler = handle  # type: ignore[method-assign,assignment]


def watch_children() -> None:
    """Have `Process.start` list the page's own children. A library answers for those it starts."""
    from multiprocessing.process import BaseProcess

    def start(process: Any, real: Any = BaseProcess.start) -> None:
        real(process)
        if (caller := sys._getframe(1)).f_globals is vars(page):
            # Unlike the process, this still has the status after `close`.
            children.append((process._popen, caller.f_lineno))

    if BaseProcess.start.__module__ != start.__module__:
        BaseProcess.start = start  # type: ignore[method-assign,assignment]


def check_children() -> None:
    """Note each child that has failed, unless the page looks at exit codes itself."""
    for child, line in [*children]:
        if (status := child.poll()) is not None:
            children.remove((child, line))
            if status not in NO_FAILURE and not mentions("exitcode"):
                print(f"A process ended with status {status}.", file=sys.stderr)
                ignored.append(line_in_block(line))


def stands_alone(code: str) -> bool:
    """Whether the block uses no name that only an earlier one defines.

    If it does, its file holds the earlier blocks too, since a spawned child imports that file.
    """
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

    Another process removes the file if this one is killed.
    """
    handle, path = tempfile.mkstemp(".py", ".block-", "." if os.access(".", os.W_OK) else None)
    path = os.path.abspath(path)  # noqa: PTH100
    reading, writing = os.pipe()
    subprocess.call(["/bin/sh", "-c", REMOVE, path], stdin=reading, start_new_session=True)
    os.close(reading)

    @held.callback
    def remove() -> None:
        with suppress(OSError):
            os.unlink(path)  # noqa: PTH108
        with suppress(OSError):
            os.write(writing, b"\n")
            os.close(writing)

    with open(handle, "w", encoding="utf-8") as file:  # noqa: PTH123
        print(text, file=file)
    return path


def report(error: BaseException) -> int:
    """Print the error. Returns the line of the block at which it arose, or 0."""
    for name, value in [*vars(page).items()]:  # the error may quote a variable such as HF_TOKEN
        # A short `key` or `token` in lower case is more likely a dict's or a tokenizer's.
        is_text = isinstance(value, str) and "\0" not in value
        if KEY and is_text and (name.isupper() or len(value) >= SHORTEST_LOWER_CASE_SECRET):
            with suppress(UnicodeError):
                tell("V", f"{name}={value}")
    sys.stderr.writelines(traceback.format_exception_only(type(error), error))
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = vars(page).get("__file__")
    return line_in_block(next((line for file, line in places if file == own), None))


def line_in_block(line: int | None) -> int:
    """Python counts lines from the first block. This counts from the running one, or gives 0."""
    return max((line or 0) - sum(block.count("\n") + 1 for block in blocks[:-1]), 0)


def workers() -> set[Any]:
    """The threads and the child processes that are running."""
    processes = sys.modules.get("multiprocessing")
    return {*threading.enumerate(), *(processes.active_children() if processes else ())}


def await_workers(new: set[Any]) -> None:
    """A program would wait without limit, but one may be a server that a later block needs."""
    deadline = time.monotonic() + WAIT_SECONDS
    own = [child for child, _ in children]
    for each in new:
        if isinstance(each, threading.Thread):
            will_end = "Executor" not in repr(each)  # a pool's threads wait for more work
        else:
            will_end = each._popen in own
        if will_end and not each.daemon:
            each.join(max(deadline - time.monotonic(), 0))


def run_code(code: str) -> tuple[int, int]:
    """Returns the status, and the failing line or 0."""
    above = "".join(f"{block}\n" for block in blocks)
    blocks.append(code)
    code = "\n" * above.count("\n") + code  # its lines have their numbers among all the blocks
    status, earlier = 0, workers()
    with ExitStack() as held:
        path, text = f"<block {len(blocks)}>", code if stands_alone(code) else above + blocks[-1]
        with suppress(OSError):  # on a read-only system, most blocks do without their file
            path = save(text, held)
        page.__file__ = sys.argv[0] = path
        linecache.cache[path] = len(text), None, f"{text}\n".splitlines(True), path
        if "multiprocessing" in code:
            watch_children()
        if mentions("asyncio"):
            watch_tasks()
        try:
            exec(compile(code, path, "exec", dont_inherit=True), vars(page))
        except SystemExit as end:
            if not isinstance(end.code, (int, type(None))):
                print(end.code, file=sys.stderr)
                return 1, 0
            status = (end.code or 0) % 256
        except BaseException as error:
            return 1, report(error)
        await_workers(workers() - earlier)
        check_children()
        if mentions("asyncio"):
            gc.collect()  # a task tells of its exception only as it is freed
        processes = (each for each in workers() if not isinstance(each, threading.Thread))
        if any(each._popen.method != "fork" for each in processes):
            in_use.push(held.pop_all())
    return status, 0


def doctest_runner(carries_on: bool) -> Any:
    """A doctest runner that sends each wrong answer to our runner, or in a script prints it."""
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
    pid = os.getpid()
    with is_running:
        is_doctest = language == "pycon"
        status, line = run_doctest(code, bool(carries_on)) if is_doctest else run_code(code)
    if os.getpid() != pid:  # a child of `os.fork` must not answer for the block
        flush_files()
        os._exit(status)
    if ignored and not status:
        status, line = 1, ignored[0]
    ignored.clear()
    return status, line


def fields() -> Iterator[str]:
    """Those of the shell's requests, as they come."""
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
    """Run each requested block. First apply the shell's changes, and keep those of Python."""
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
    sys.path[:] = SEARCH_PATH
    watch_status(os, "system", "write `_ = ` before it")
    watch_status(subprocess, "call", "write `_ = ` before it")
    watch_status(subprocess.Popen, "wait", "write `_ = ` before it")
    watch_status(subprocess, "run", "pass `check=False`")
    threading.excepthook = note_thread_failure
    if KEY:
        sys.addaudithook(tell_variables)
    if block:
        CHANNEL, WAIT_SECONDS = os.dup(1), 10**6  # as good as no limit
        sys.exit(run(block[0], block[1], carries_on)[0])
    serve()
