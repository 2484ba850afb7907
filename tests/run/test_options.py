"""The options of a step."""

import re
from dataclasses import replace
from itertools import product

import pytest

from sphinxext.execdocs.rehearsal import why_no_sandbox
from sphinxext.execdocs.run import transcript
from tests.scenarios import (
    console,
    is_running,
    live_only,
    outcomes,
    run_in,
    run_live,
    step,
    unique_sleep,
)
from tests.support import missing

SLOW_TO_STOP = """
    trap 'sleep 2; echo stopped cleanly; exit' TERM
    touch up
    while :; do sleep 0.1; done
"""


def test_a_server_is_awaited_and_gets_grace(passes, tmp_path):
    passes(
        f"cat >server <<'EOF'{SLOW_TO_STOP}EOF",
        step("export MODE=x\nsleep 0.3 && bash server", background=True, ready="test -e up"),
        console("$ echo $MODE; ls up\nx\nup"),
        results=tmp_path,
        grace=20,
    )
    assert "stopped cleanly" in next(tmp_path.glob("*.log")).read_text()


def test_a_server_does_not_disturb_later_output(passes):
    sleep = unique_sleep()
    passes(
        step("while :; do echo noise; sleep 0.01; done", background=True),
        step(f"{sleep} &\nserver=$!", background=True, ready="true"),
        console("$ sleep 0.2; echo quiet\nquiet"),
        console("$ tr '\\0' ' ' </proc/$server/cmdline\n" + sleep),
    )
    assert not is_running(sleep)


def reports(run, steps):
    """One for each step, all of which fail. They share a shell, and so a container."""
    failures = run(*steps, survey=True).failures
    assert len(failures) == len(steps)
    return [failure.result for failure in failures]


def test_a_server_that_dies_fails_with_its_log(run):
    cases = list(enumerate(product(["", " &", " >server.log 2>&1 &"], [0, 3])))
    steps = [
        step(f"sh -c 'echo no$(({n})) memory; exit {status}'{end}", background=True, ready="false")
        for n, (end, status) in cases
    ]
    for (n, (_, status)), report in zip(cases, reports(run, steps), strict=True):
        assert f"failed: the server exited with status {status} before it was ready" in report
        assert f"no{n} memory" in report


def test_a_server_may_be_a_daemon():
    sleep = unique_sleep()
    daemon = step(f"setsid -f sh -c 'sleep 0.5; touch up; {sleep}'", background=True, ready="ls up")
    assert outcomes(run_live(daemon)) == ["passed"]
    assert not is_running(sleep)


def test_a_server_that_is_never_ready_times_out(run):
    result = run(step("sleep 999", background=True, ready="false", timeout=0.5))
    assert "timed-out: not ready (`false`) after 0.5s" in result.report


def test_retries(run):
    third_time = "echo >>tries; test $(wc -l <tries) -ge 3"
    slow_once = "test -e slow || { touch slow; sleep 999; }"
    result = run(
        step(third_time, retries=5), step(slow_once, retries=1, timeout=2), step("false", retries=1)
    )
    assert [(s.outcome, s.attempts) for s in result.record.steps] == [
        ("passed", 3),
        ("passed", 2),
        ("failed", 2),
    ]


def test_an_expected_exit_status(run):
    result = run(
        console("$ (exit 3) && echo no\n$ echo $?\n3", exit=3),
        step("true", exit=1, cleanup=True),
        step("(exit 2)", exit=1),
    )
    assert outcomes(result) == ["passed", "failed", "failed"]
    assert "exit status 2, but the page says 1" in result.report
    assert "exit status 0, but the page says 1" in result.report


def test_creates_wants_a_file_from_this_step(run):
    result = run(
        step("mkdir 'a b'; touch 'a b/1.csv'", creates="a b/*.csv"),
        step("echo >>'a b/1.csv'", creates="a b/1.csv"),
        step("name=2; cd 'a b'; touch 2.csv", creates="$name.csv"),
        step("touch 3.csv; cd ..", creates="3.csv"),
        step("touch '$(false)'", creates="$(false)"),
        step("cd 'a b'", creates="*.csv"),
    )
    assert outcomes(result) == ["passed"] * 5 + ["failed"], result.report
    assert "the step did not write *.csv" in result.report


def test_cleanup_runs_last_and_in_order_whatever_fails(run):
    result = run(
        step("echo a >>order; false", cleanup=True),
        "echo b >>order; false",
        "sleep 999",
        console("$ cat order\nb\na", cleanup=True),
    )
    assert outcomes(result) == ["failed", "failed", "not-reached", "passed"]
    assert "not reached: the steps at lines 400" in result.report


@live_only
def test_an_optional_step_is_skipped_alone(run):
    result = run(
        step("false", optional=True, requires="env=NO_SUCH_VARIABLE"),
        step("false", optional=True, requires="command=no-such-command"),
        step("false", optional=True, requires="root"),
        step("false", skip="shown only"),
        step("true", optional=True, requires="command=ls"),
    )
    assert result.record.outcome == "passed"
    assert outcomes(result) == ["skipped"] * 4 + ["passed"]
    assert "NO_SUCH_VARIABLE" in result.record.steps[0].reason


def test_python_steps_share_one_interpreter_that_follows_the_shell(passes):
    passes(
        "export A=1",
        step(
            "import os\n\ndef double(n):\n    return 2 * n\n\nassert os.environ['A'] == '1'",
            "python",
        ),
        "mkdir sub; cd sub; unset A; export B='x\ny'; wait",
        step("open('f', 'w').close(); assert os.environ['B'] == 'x\\ny'", "python", creates="f"),
        step(
            ">>> double(21), 'A' in os.environ\n(42, False)\n>>> x = 1\n>>> object()\n<...>",
            "pycon",
        ),
        step("raise SystemExit(4)", "python", exit=4),
        step("assert x == 1", "python"),
    )


def test_a_python_failure_names_its_line(run):
    cases = [
        (step("a = 1\nb = a / 0\nc = 3", "python"), 201, "ZeroDivisionError"),
        (step("a = 1\n\nb = (", "python"), 302, "SyntaxError"),
        (step("import os\nos._exit(0)", "python"), 400, "The Python interpreter ended"),
        (step(">>> 1\n1\n>>> 1 + 1\n3", "pycon"), 502, "- 3\n    + 2"),
        (step(">>> 1\n1\n>>> nothing", "pycon"), 602, "NameError"),
    ]
    for (_, line, message), report in zip(cases, reports(run, [c[0] for c in cases]), strict=True):
        assert report.startswith(f"/docs/page.rst:{line}: failed")
        assert message in report
        assert "Traceback" not in report


def test_a_python_step_times_out(run):
    result = run(
        "kept=1",
        step("import time", "python"),
        step("time.sleep(999)", "python", timeout=0.5),
        step("[[ $kept = 1 ]]", cleanup=True),
        step("print(1)", "python", cleanup=True),
    )
    assert outcomes(result) == ["passed", "passed", "timed-out", "passed", "passed"], result.report


def test_a_long_step_shows_that_it_is_alive(monkeypatch, tmp_path):
    monkeypatch.setattr(transcript, "FIRST_HEARTBEAT", 0.1)
    monkeypatch.setattr(transcript, "HEARTBEAT", 0.1)

    def hear(message):
        if re.fullmatch(r"page: /docs/page.rst:100 has run for \d+s: 40%", message):
            (tmp_path / "heard").touch()

    wait = f"until test -e {tmp_path}/heard; do sleep 0.05; done"
    assert outcomes(run_live(f"echo loading; printf '1%%\\r40%%'; {wait}", announce=hear)) == [
        "passed"
    ]


def test_a_server_may_write_a_flood(passes):
    flood = step(
        "{ yes | head -c 300000000; touch up; sleep 999; }", background=True, ready="ls up"
    )
    passes(replace(flood, timeout=120))


@pytest.mark.parametrize(
    "steps",
    [
        [step("true", skip="shown only")],
        [step("true", optional=True, requires="env=NO_SUCH_VARIABLE")],
        [step("true", skip="shown only"), step("true", cleanup=True)],
    ],
)
def test_a_scenario_in_which_nothing_ran_has_not_passed(steps):
    record = run_live(*steps).record
    assert (record.outcome, record.reason) == ("skipped", "every step was skipped")


@pytest.mark.parametrize(
    ("code", "remedy"),
    [
        ("cat /etc/acme.conf", "this machine's /etc/acme.conf. If a reader's host has it, list"),
        ("echo 1 >/etc/acme.conf", "/etc/acme.conf needs root. Use `sudo`"),
        ("sudo echo 1 >/etc/acme.conf", "`... | sudo tee /etc/acme.conf`"),
        ("echo a | grep b", "no line matched"),
    ],
)
def test_a_failure_gives_the_likely_remedy(rehearsed, code, remedy):
    if why_no_sandbox():
        missing("a sandbox")
    assert remedy in run_in(rehearsed, code).report


@pytest.mark.parametrize("entry", ["sudo -i", "sudo su", "su root", "newgrp video"])
def test_a_rehearsal_follows_the_reader_to_another_user(rehearsed, entry):
    result = run_in(rehearsed, "outer=1", entry, 'test -z "$outer"', "exit", "test $outer = 1")
    assert result.record.outcome == "passed", result.report
