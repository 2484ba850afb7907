"""A Python block behaves as the file that a reader would save."""

import pytest

from tests.scenarios import outcomes, run_in, run_live, run_script, step


def python(code, **options):
    return step(code, "python", **options)


SPAWN = """
    if __name__ == "__main__":
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            assert pool.map(double, [1, 2]) == [2, 4]
"""
DOUBLE = """
    import multiprocessing
    def double(n):
        return 2 * n
"""
SOUND = {
    "its own file": [
        "echo beside >data.txt",
        python("""
            import pathlib, sys
            here = pathlib.Path(__file__).resolve()
            assert (here.parent / "data.txt").read_text() == "beside\\n"
            assert "these very words" in here.read_text() and sys.argv == [__file__]
        """),
        'test "$(ls -A | grep -v script.sh)" = data.txt',
    ],
    "a library that looks beside the caller": [
        "echo 'import sys; caller = lambda: sys._getframe(1).f_code.co_filename' >finder.py",
        python("import finder, os; assert os.path.basename(finder.caller()) in os.listdir()"),
    ],
    "a child that outlasts the block": [
        python(
            DOUBLE
            + """
    if __name__ == "__main__":
        child = multiprocessing.get_context("spawn").Process(target=double, args=[1])
        child.start()
        """
        ),
        python("child.join(); assert child.exitcode == 0"),
    ],
    "a child that the page stops": [
        python("""
            import multiprocessing, time
            child = multiprocessing.Process(target=time.sleep, args=[99])
            child.start(); child.terminate(); child.join(); child.close()
        """)
    ],
    "a child whose status the page reads": [
        python("""
            import multiprocessing, sys
            child = multiprocessing.Process(target=sys.exit, args=[3])
            child.start(); child.join(); assert child.exitcode == 3
        """)
    ],
    "a fork, and no child but that": [
        python(
            """
            import contextlib, os, sys
            if not os.fork():
                sys.exit(3)
            with contextlib.suppress(ChildProcessError):
                while os.wait():
                    pass
        """,
            timeout=60,
        ),
        python("open('once', 'x')"),
    ],
    "a pool that is left open": [
        python("""
            import multiprocessing, os
            pool = multiprocessing.get_context("fork").Pool(1)
            assert pool.map(os.system, ["true"]) == [0]
        """),
        'test -z "$(ls -A)"',
    ],
    "calls that only look like commands": [
        python("""
            import subprocess, types, unittest.mock
            with unittest.mock.patch("subprocess.run"):
                subprocess.run(["absent"])
            def f(app):
                app.run()
            types.FunctionType(f.__code__, {})(types.SimpleNamespace(run=int))
        """)
    ],
    "files with the names of Python's modules": [
        "echo 'x = 1' | tee glob.py random.py mine.py",
        python("import mine"),
    ],
    "its source": [
        python("import inspect\ndef f():\n    return 41"),
        python("class A:\n    x = 1"),
        python("assert '41' in inspect.getsource(f) and 'x = 1' in inspect.getsource(A)"),
    ],
    "spawn": [python("import os; os.mkdir('only-once')"), python(DOUBLE + SPAWN)],
    "spawn, over two blocks": [python(DOUBLE), python(SPAWN)],
    "PYTHONPATH": [
        python("import sys"),
        "mkdir lib; echo 'x = 1' >lib/mine.py; export PYTHONPATH=lib",
        python("import mine"),
        "unset PYTHONPATH",
        python("assert not any(path.endswith('/lib') for path in sys.path)"),
    ],
    "a module that a step rewrites, and a file left open": [
        "echo 'x = 1' >mine.py",
        python("import mine\nout = open('out', 'w'); out.write('text')"),
        "test -s out; sleep 0.02; echo 'x = 22' >mine.py",
        python("import mine; assert mine.x == 22"),
    ],
    "annotations": [python("def f(a: int): ...\nassert f.__annotations__['a'] is int")],
    "handled commands": [
        python("""
            import os, subprocess
            from concurrent.futures import ThreadPoolExecutor
            if os.system("no-such-tool 2>/dev/null"):
                subprocess.run(["false"], check=False)
            status = subprocess.call(["false"])
            os.system("true")
            pool = ThreadPoolExecutor()
            pool.submit(print)
        """)
    ],
    "a process that is stopped, and a task that is awaited": [
        python("""
            import asyncio, subprocess
            server = subprocess.Popen(["sleep", "99"])
            server.terminate(); server.wait()
            async def bad():
                raise ValueError
            async def main():
                await asyncio.gather(asyncio.create_task(bad()), return_exceptions=True)
            asyncio.run(main())
        """)
    ],
    "outcomes that a later block looks at": [
        python("""
            import multiprocessing, subprocess
            from concurrent.futures import ThreadPoolExecutor
            first, second = subprocess.Popen(["false"]), subprocess.Popen(["false"])
            first.wait(); assert first.returncode == 1
            result = multiprocessing.Pool(1).apply_async(int, ["x"]); result.wait()
            futures = [ThreadPoolExecutor().submit(int, "x")]
            server = subprocess.Popen(["sleep", "99"])
        """),
        python("assert second.wait() and futures[0].exception() and not result.successful()"),
    ],
    "a server": [
        python(
            "import inspect, time\ndef f(): ...\ninspect.getsource(f)\n"
            "open('up', 'w').write(__file__)\ntime.sleep(99)",
            background=True,
            ready="ls up",
        )
    ],
}


@pytest.mark.parametrize("steps", SOUND.values(), ids=SOUND)
def test_sound_blocks_pass(steps):
    result = run_live(*steps)
    assert result.outcome == "passed", result.report


def test_no_file_outlasts_a_block_that_is_stopped(tmp_path):
    endless = "import time; open('up', 'w'); time.sleep(99)"
    run_live(
        f"cd {tmp_path}",
        python(endless, background=True, ready="ls up"),
        python(endless, timeout=1),
    )
    assert [path.name for path in tmp_path.iterdir()] == ["up"]


def test_the_same_holds_in_a_rehearsal_and_a_script(rehearsed, tmp_path):
    steps = [*SOUND["its own file"], *SOUND["spawn, over two blocks"]]
    assert run_in(rehearsed, *steps).outcome == "passed"
    assert run_script(tmp_path, *steps).returncode == 0
    assert run_script(tmp_path, python("import os; os.system('false')")).returncode == 1


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("t = threading.Thread(target=lambda: 1 / 0)\nt.start()\nt.join()", 101, "ZeroDivision"),
        ("def f():\n    time.sleep(0.2); [][0]\nthreading.Thread(target=f).start()", 102, "Index"),
        ("os.system('no-such-tool')\nprint('on')", 101, "no-such-tool"),
        ("from os import system as sh\nsh('exit 3')", 102, "does not look at its status"),
        ("subprocess.run(['false'])", 101, "If it may fail, pass `check=False`"),
        ("subprocess.Popen(['false']).wait()", 101, "does not look at its status"),
        ("p = subprocess.Popen(['false'])\np.wait()\nreturncode = 0", 101, "status 1"),
        ("p = subprocess.Popen(['false'])\nwhile p.poll() is None: pass", 101, "status 1"),
        ("subprocess.Popen(['false']).communicate()", 101, "status 1"),
        (
            "import asyncio\nasync def bad(): 1 / 0\nasync def main():\n"
            "    task = asyncio.create_task(bad()); await asyncio.sleep(0)\nasyncio.run(main())",
            102,
            "never retrieved",
        ),
        ("import multiprocessing as m\nm.Process(target=lambda: 1 / 0).start()", 102, "status 1"),
        (
            "from multiprocessing import Process\np = Process(target=os._exit, args=[4])\n"
            "p.start(); p.join(); p.close()",
            103,
            "status 4",
        ),
    ],
)
def test_a_failure_that_python_goes_past_fails_the_step(code, line, message):
    result = run_live(python(f"import os, subprocess, threading, time\n{code}"), "true")
    assert outcomes(result) == ["failed", "not-reached"]
    assert result.report.startswith(f"/docs/page.rst:{line}: failed")
    assert message in result.report


POOL = "from concurrent.futures import ThreadPoolExecutor as Pool\n"
KEPT_TASK = """import asyncio
async def bad(): 1 / 0
async def main(): kept.append(asyncio.create_task(bad())); await asyncio.sleep(0)
kept = []; asyncio.run(main())"""


@pytest.mark.parametrize(
    "code",
    [
        "import subprocess\nkept = subprocess.Popen(['sh', '-c', 'sleep 0.2; exit 3'])",
        POOL + "kept = Pool().submit(int, 'x')",
        POOL + "with Pool() as pool: pool.map(int, ['x'])",
        "import multiprocessing\nmultiprocessing.Pool(1).apply_async(int, ['x']).wait()",
        KEPT_TASK,
    ],
)
def test_a_failure_that_no_block_looks_at_fails_the_scenario_as_it_ends(code, tmp_path):
    for steps in ([python(code), "true"], ["bash", python(code), "exit"]):
        report = run_live(*steps).report
        assert report.startswith(f"/docs/page.rst:{100 * len(steps) - 99}: failed"), report
    assert run_script(tmp_path, python(code), "true").returncode == 1


def test_a_child_that_outlasts_the_scenario_is_unchecked_unless_a_cleanup_step_stops_it():
    child = python("""
        import multiprocessing, sys, time
        sys._getframe(1).f_globals["WAIT_SECONDS"] = 0  # to save this test's time
        child = multiprocessing.Process(target=time.sleep, args=[99]); child.start()
    """)
    assert run_live(child).unchecked[0].startswith("page.rst:100: a Python thread or process")
    stop = python("child.terminate(); child.join()", cleanup=True)
    assert run_live(child, stop).outcome == "passed"


def test_an_error_does_not_show_a_secret_constant():
    result = run_live(python("HF_TOKEN = 'terces-pot'[::-1]\nint(HF_TOKEN)"))
    assert "with base 10: '***'" in result.report


def test_a_thread_that_fails_after_its_block_fails_the_step_that_is_running():
    thread = python("""
        import os, threading, time
        def late():
            while not os.path.exists("go"):
                time.sleep(0.01)
            raise ValueError("late")
        def note_the_end(late=threading.Thread(target=late, daemon=True)):
            late.start(); late.join(); open("ended", "w")
        threading.Thread(target=note_the_end, daemon=True).start()
    """)
    result = run_live(thread, "touch go; until test -e ended; do sleep 0.01; done")
    assert outcomes(result) == ["passed", "failed"]
    assert "an exception in a thread" in result.report
