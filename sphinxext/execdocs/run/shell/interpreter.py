"""Runs Python blocks in the page's own Python, which may be as old as 3.8.

    python -c THIS KEY UPDATING [LANGUAGE CODE]

KEY marks messages to the runner, and is empty in a downloaded script. UPDATING is not empty if a
doctest is to go on past wrong output. With CODE, it runs that one block and ends.

Otherwise it serves the shell's `doc_python`. A request on descriptor 3 is fields that end in NUL:
UPDATING, language, line, code, the shell's folder, each of its variables, and an empty field. The
language `end` says that no block will follow. The reply on descriptor 4 is the status, the failing
line, and why the run is unchecked, if it is.
"""

from __future__ import annotations

import sys

# A file of the page's, such as `random.py`, must not take the place of a module that is used here.
SEARCH_PATH, sys.path[:] = sys.path[:], filter(None, sys.path)
# ruff: noqa: E402, PTH100, PTH108, PTH116, PTH123, PTH207

import ast
import gc
import importlib
import io
import linecache
import os
import re
import site
import subprocess
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dis import get_instructions
from functools import lru_cache, wraps
from glob import glob
from types import FrameType, ModuleType
from typing import Any

KEY = ""
CHANNEL = 253  # to the runner
WAIT_SECONDS = 10  # for what a program would wait for as it ends
STOPPED = (-2, -9, -13, -15, 130, 143)  # by SIGINT, SIGKILL, SIGPIPE or SIGTERM
# Removes the files that its input names, once that ends. The page cannot wait for it, or stop it.
REMOVER = """trap "" INT TERM; exec 3<&0
{ while IFS= read -r file; do set -- "$@" "$file"; done <&3; command -p rm -f -- "$@"; } &"""
page = ModuleType("__main__")
# The `python` blocks so far count as one program: each of its lines, and where the page has that.
program: list[tuple[str, int]] = []
first_lines: list[int] = []  # where the page has each block so far, `pycon` too
files: set[str] = set()  # under which its blocks have run
is_running = threading.Lock()  # held while a block runs
failures: list[int] = []  # the line on the page of each that Python went past, or 0
# The page's processes and futures whose outcome it has not looked at, with the line of each.
unseen: dict[Any, int] = {}
awaited: set[Any] = set()  # those that a program waits for as it ends
told: dict[str, str] = {}  # the page's variables, as the runner last heard of them


def tell(kind: str, text: str) -> None:
    """Send the runner a frame."""
    with suppress(OSError, UnicodeError):
        os.write(CHANNEL, os.fsencode(f"\0{KEY}{kind}{text}\0"))


def tell_variables(frames: Iterable[tuple[FrameType, int]] = ()) -> None:
    """Report the text in the page's variables and small dicts. The runner knows what is secret."""
    scopes = [vars(page), *(each.f_locals for each, _ in frames if each.f_globals is vars(page))]
    pairs = [pair for scope in scopes for pair in [*scope.items()]] if KEY else []
    pairs += [pair for _, d in pairs if type(d) is dict and len(d) < 50 for pair in [*d.items()]]
    for name, value in pairs:
        if type(name) is type(value) is str and len(value) < 4000 and told.get(name) != value:
            told[name] = value
            # A `key` or a `token` that is a mere word is more likely a dict's or a tokenizer's.
            is_word = name in {"key", "token"} and re.fullmatch(r"\D{,19}", value)
            if (name.isupper() or (len(value) >= 8 and not is_word)) and "\0" not in value:
                tell("V", f"{name}={value}")


def writing(caller: FrameType, _: None, text: str) -> None:
    if len(text) >= 4:  # no secret is shorter, and each line's end is a write of its own
        tell_variables(traceback.walk_stack(caller))


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    """Report variables before another program can print them."""
    if event == "os.putenv":
        tell("V", "=".join(map(os.fsdecode, arguments)))
    elif event in {"subprocess.Popen", "os.system"}:
        tell_variables(traceback.walk_stack(sys._getframe()))
        for pair in ((event != "os.system" and arguments[3]) or {}).items():
            tell("V", "=".join(map(os.fsdecode, pair)))


def hook(owner: Any, name: str, action: Callable[..., Any], first: bool = False) -> None:
    """Have `action(caller, result, *arguments, **options)` follow each call, or go `first`."""
    member = getattr(owner, name)
    real = getattr(member, "fget", member)
    if getattr(real, "action", None) is action:
        return

    @wraps(real)
    def hooked(*arguments: Any, **options: Any) -> Any:
        result = None if first else real(*arguments, **options)
        action(sys._getframe().f_back or sys._getframe(), result, *arguments, **options)
        return real(*arguments, **options) if first else result

    vars(hooked)["action"] = action
    if isinstance(owner, ModuleType):
        hooked.__module__ = owner.__name__  # so that pickle finds it
    setattr(owner, name, hooked if real is member else property(hooked, member.fset))


def line_on_page(frames: Iterable[tuple[FrameType, int]]) -> int:
    """That of the first frame that is in a `python` block, or 0."""
    return next((program[n - 1][1] for each, n in frames if each.f_code.co_filename in files), 0)


def drops_result(caller: FrameType) -> bool:
    """Whether the frame throws away the value that it is getting, or only compares it with None."""
    step = next(each for each in get_instructions(caller.f_code) if each.offset > caller.f_lasti)
    return step.opname == "POP_TOP" or "NONE" in step.opname or step.argrepr == "None"


def command_ended(caller: FrameType, result: Any, /, *_: Any, **options: Any) -> None:
    has_failed = getattr(result, "returncode", result) and "check" not in options
    if has_failed and caller.f_globals is vars(page) and drops_result(caller):
        remedy = "pass `check=False`" if hasattr(result, "args") else "write `_ = ` before it"
        message = "This command failed, and the block does not look at its status."
        print(message, f"If it may fail, {remedy}.", file=sys.stderr)
        failures.append(line_on_page(traceback.walk_stack(caller)))


def started(caller: FrameType, future: Any, process: Any, /, *_: Any, **__: Any) -> None:
    """Note a process or a future of the page's. A library answers for those that it starts."""
    while caller.f_back and module_of(caller) == "concurrent":  # as in `Executor.map`
        caller = caller.f_back
    if caller.f_globals is vars(page):
        # Unlike a `multiprocessing.Process`, its `_popen` still has the status after `close`.
        work = future or getattr(process, "_popen", process)
        unseen[work] = line_on_page(traceback.walk_stack(caller)) or first_lines[-1]
        if hasattr(work, "done") or not getattr(process, "daemon", True):
            awaited.add(work)


def status_read(caller: FrameType, status: Any, process: Any, /, *_: Any, **__: Any) -> None:
    is_internal = module_of(caller) in {"subprocess", "multiprocessing"}
    if status is not None and not is_internal and not drops_result(caller):
        unseen.pop(getattr(process, "_popen", process), None)


def signalled(_: FrameType, __: None, process: Any, /, *___: Any, **____: Any) -> None:
    """One that the page stops has not failed, however it then ends."""
    if status_of(process) is None:
        unseen.pop(process, None)


def outcome_asked(_: FrameType, __: None, future: Any, /, *___: Any, **____: Any) -> None:
    unseen.pop(future, None)


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def task_failed(_: FrameType, __: None, ___: Any, context: Any) -> None:
    """asyncio tells of a task that raised, and whose result nobody asked for, as it is freed."""
    if "future" in context and (error := context.get("exception")):
        frames = [*traceback.walk_tb(error.__traceback__)]
        if any(frame.f_globals is vars(page) for frame, _ in frames):
            failures.append(line_on_page(frames))


def thread_failed(failure: threading.ExceptHookArgs) -> None:
    if failure.exc_value and failure.exc_type is not SystemExit:
        failures.append(report(failure.exc_value, "In a thread: "))
        if KEY and not is_running.locked():  # so it fails whichever step is running now
            tell("U", ",1,,an exception in a thread of an earlier Python block")


def watch_basics() -> None:
    for owner, name in ((os, "system"), (subprocess, "call"), (subprocess, "run")):
        hook(owner, name, command_ended)
    popen: Any = subprocess.Popen
    popen.returncode = property(
        lambda self: vars(self).get("returncode"),
        lambda self, status: vars(self).update(returncode=status),
    )
    hook(popen, "__init__", started)
    hook(popen, "send_signal", signalled, first=True)
    for name in ("returncode", "poll", "wait"):
        hook(popen, name, status_read)
    threading.excepthook = thread_failed
    if KEY:
        sys.addaudithook(audit)
        for stream in (sys.stdout, sys.stderr):
            hook(stream, "write", writing, first=True)


def watch_what_is_named(code: str) -> None:
    """These are slow to import, so they are watched only once a block names them."""
    if "multiprocessing" in code:
        from multiprocessing.pool import ApplyResult, Pool
        from multiprocessing.process import BaseProcess

        hook(BaseProcess, "start", started)
        hook(BaseProcess, "exitcode", status_read)
        for name in ("apply_async", "map_async", "starmap_async"):
            hook(Pool, name, started)
        for name in ("get", "successful"):
            hook(ApplyResult, name, outcome_asked, first=True)
    if "concurrent" in code:
        from concurrent import futures

        hook(futures.ThreadPoolExecutor, "submit", started)
        hook(futures.ProcessPoolExecutor, "submit", started)
        for name in ("result", "exception", "cancel"):
            hook(futures.Future, name, outcome_asked, first=True)
    if "asyncio" in code:
        import asyncio

        hook(asyncio.BaseEventLoop, "default_exception_handler", task_failed)


def status_of(work: Any) -> Any:
    """None while it runs. Then a process's exit status, or a future's exception or 0."""
    if hasattr(work, "done"):
        return (work._exception or 0) if work.done() else None
    if hasattr(work, "ready"):  # that of a `multiprocessing.Pool`
        has_failed = work.ready() and not work._success and not work._error_callback
        return work._value if has_failed else 0
    return getattr(work, "_internal_poll", work.poll)()


def unfinished() -> set[Any]:
    """What a program would wait for as it ends. A pool's own threads only wait for more work."""
    threads = {t for t in threading.enumerate() if not t.daemon and "Executor" not in repr(t)}
    awaited.difference_update([work for work in [*awaited] if status_of(work) is not None])
    return threads - {threading.main_thread()} | awaited


def wait_while(condition: Callable[[], object], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while condition() and time.monotonic() < deadline:
        time.sleep(0.01)


def judge(works: Iterable[Any]) -> None:
    """Note each of these that has failed, since the page has not looked at its outcome."""
    for work in [*works]:
        if (status := status_of(work)) is not None:
            line = unseen.pop(work, 0)
            if isinstance(status, BaseException):
                report(status, "In a future whose result the page never asks for: ")
            elif status and status not in STOPPED:
                message = f"A process failed with status {status}."
                print(message, "The page does not look at its status.", file=sys.stderr)
            else:
                continue
            failures.append(line)


def end_the_program() -> None:
    """A last look at what the blocks have left. As in the shell, a process gets a second."""
    wait_while(lambda: any(status_of(work) is None for work in [*unseen]), 1)
    judge(unseen)
    asyncio = sys.modules.get("asyncio")
    for each in gc.get_objects() if asyncio else ():
        if asyncio and issubclass(type(each), asyncio.Future):
            each.__del__()  # a task that is kept is never freed


def stands_alone(code: str) -> bool:
    """Whether the block uses no name that only an earlier one defines.

    If it does, its file holds the earlier blocks too, since a spawned child imports that file.
    """
    used, defined = set(), {"__name__", "__file__"}
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                used.add(node.id)
            else:
                names = (getattr(node, field, None) for field in ("asname", "name", "id", "arg"))
                defined.add(next(filter(None, names), "").partition(".")[0])
    return not (used - defined) & vars(page).keys()


@lru_cache(None)
def remover() -> int:
    """A pipe to the process that removes the blocks' files if this one is killed."""
    reading, pipe = os.pipe()
    subprocess.call(["/bin/sh", "-c", REMOVER], stdin=reading, start_new_session=True)
    os.close(reading)
    return pipe


def save(text: str) -> str:
    """Save a block where a reader would, in the current folder."""
    handle, path = tempfile.mkstemp(".py", ".block-", "." if os.access(".", os.W_OK) else None)
    os.write(remover(), os.fsencode(f"{os.path.abspath(path)}\n"))
    with open(handle, "w", encoding="utf-8") as file:
        print(text, file=file)
    return os.path.abspath(path)


def report(error: BaseException, place: str = "") -> int:
    """Print the error. Returns the line on the page at which it arose, or 0."""
    frames = [*traceback.walk_tb(error.__traceback__)]
    tell_variables(frames)
    sys.stderr.write(place + "".join(traceback.format_exception_only(type(error), error)))
    if isinstance(error, SyntaxError) and error.filename in files and error.lineno:
        return program[min(error.lineno, len(program)) - 1][1]
    return line_on_page(frames)


def run_code(code: str, first_line: int) -> tuple[int, int]:
    """Returns the status, and the failing line or 0."""
    padded = "\n" * len(program) + code  # so that its lines have their numbers in the program
    program.extend((line, n) for n, line in enumerate(code.split("\n"), first_line))
    text = padded if stands_alone(code) else "\n".join(line for line, _ in program)
    status, earlier, pid, path = 0, unfinished(), os.getpid(), f"<block {len(files) + 1}>"
    with suppress(OSError):  # on a read-only system, most blocks do without their file
        path = save(text)
    files.add(path)
    page.__file__ = sys.argv[0] = path
    linecache.cache[path] = len(text), None, f"{text}\n".splitlines(True), path
    try:
        try:
            exec(compile(padded, path, "exec", dont_inherit=True), vars(page))
        except SystemExit as end:
            if not isinstance(end.code, (int, type(None))):
                raise
            status = (end.code or 0) % 256
        # A program would wait without limit, but one may be a server that a later block needs.
        wait_while(lambda: unfinished() - earlier, WAIT_SECONDS)
    except BaseException as error:
        return 1, report(error)
    finally:
        children: Any = getattr(sys.modules.get("multiprocessing"), "active_children", list)()
        # A spawned child may yet import the file.
        if os.getpid() == pid and all(child._popen.method == "fork" for child in children):
            with suppress(OSError):
                os.unlink(path)
    if "asyncio" in sys.modules:
        gc.collect()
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
                tell_variables()
                tell("M", json.dumps([example.lineno, source, example.lineno + above, *compared]))
            else:
                sys.stderr.write(Checker().output_difference(example, got, 0))
            if not carries_on:
                super().report_failure(out, test, example, got)

    compared: list[str] = []
    return Runner(Checker(), False, doctest.ELLIPSIS)


def run_doctest(code: str, first_line: int, carries_on: bool) -> tuple[int, int]:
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
        return 1, first_line + failure.example.lineno
    except doctest.UnexpectedException as failure:
        error = failure.exc_info[1]
        if not isinstance(error, SystemExit) or error.code:
            report(error)
        elif failure.example is not test.examples[-1]:
            print("Python has ended, so the prompts below are not run.", file=sys.stderr)
        else:
            return 0, 0
        return 1, first_line + failure.example.lineno
    except ValueError as error:
        print(error, file=sys.stderr)
        return 1, 0
    return 0, 0


def run(language: str, first_line: int, code: str, carries_on: str) -> tuple[int, int]:
    """Returns the status, and the failing line or 0."""
    pid, status, line = os.getpid(), 0, 0
    first_lines.append(first_line or first_lines[-1])
    watch_what_is_named(code)
    with is_running:
        if language == "end":
            end_the_program()
        elif language == "pycon":
            status, line = run_doctest(code, first_line, bool(carries_on))
        else:
            status, line = run_code(code, first_line)
    for value in [*vars(page).values()]:  # as the end of a program would, for the next steps
        if isinstance(value, (io.TextIOWrapper, io.BufferedWriter)):
            with suppress(OSError, ValueError):
                value.flush()
    if os.getpid() != pid:  # a child of `os.fork` must not answer for the block
        os._exit(status)
    tell_variables()
    # A later block may yet look at a future, or at a process that has not been waited for.
    judge(work for work in [*unseen] if vars(work).get("returncode") is not None)
    if failures and not status:
        status, line = 1, failures[0]
    failures.clear()
    return status, line


def fields() -> Iterator[str]:
    """Those of the shell's requests, as they come."""
    pending = b""
    for data in iter(lambda: os.read(3, 65536), b""):
        *whole, pending = (pending + data).split(b"\0")
        yield from map(os.fsdecode, whole)


def python_path(variables: dict[str, str]) -> list[str]:
    return [os.path.abspath(p) for p in variables.get("PYTHONPATH", "").split(":") if p]


def path_files() -> set[str]:
    """The `.pth` files, one of which `pip install -e` writes."""
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    return {path for folder in folders for path in glob(f"{folder}/*.pth")}


def forget_edited_modules(since: float) -> None:
    """So that `import` reads the page's own module again, once a step has rewritten it."""
    for name, module in [*sys.modules.items()]:
        with suppress(Exception):
            path = vars(module)["__file__"]
            if module is not page and "-packages/" not in path and os.stat(path).st_mtime > since:
                del sys.modules[name]


def serve() -> None:
    """Run each requested block. First apply the shell's changes, and keep those of Python."""
    os.set_inheritable(3, False)
    os.set_inheritable(4, False)
    request, last_folder, last_variables = fields(), "", dict(os.environ)
    last_path, last_files, last_time = python_path(last_variables), path_files(), time.time()
    for carries_on in request:
        language, first_line, code, folder = (next(request) for _ in range(4))
        variables = dict(pair.split("=", 1) for pair in iter(request.__next__, ""))
        if language != "end":
            if folder != last_folder:
                os.chdir(folder)
            for name in last_variables.keys() - variables.keys():
                os.environ.pop(name, None)
            os.environ.update(variables.items() - last_variables.items())
            if (path := python_path(variables)) != last_path:
                sys.path[1:] = [*path, *(each for each in sys.path[1:] if each not in last_path)]
            for file in (found := path_files()) - last_files:
                site.addpackage(*os.path.split(file), None)
            forget_edited_modules(last_time)
            importlib.invalidate_caches()
            last_folder, last_variables, last_path, last_files = folder, variables, path, found
            last_time = time.time()
        status, line = run(language, int(first_line), code, carries_on)
        reason = ""
        if language == "end" and not status and (left := unfinished()):
            reason = "a Python thread or process is still running: join it, or make it a daemon"
            line = max(unseen.get(work, 0) for work in left) or first_lines[-1]
        os.write(4, f"{status} {line} {reason}\n".encode())


if __name__ == "__main__":
    KEY, carries_on, *block = sys.argv[1:]
    del sys.argv[1:]
    sys.modules["__main__"] = page
    sys.path[:] = SEARCH_PATH
    watch_basics()
    if block:
        CHANNEL, WAIT_SECONDS = os.dup(1), 10**6  # as good as no limit
        sys.exit(run(block[0], 1, block[1], carries_on)[0] or run("end", 1, "", "")[0])
    serve()
