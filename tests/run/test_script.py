"""A scenario's script behaves as the scenario does."""

import os
import subprocess

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sphinxext.execdocs.plan import Metrics
from sphinxext.execdocs.run.matching import Matcher
from sphinxext.execdocs.run.script.writer import script_for
from sphinxext.execdocs.run.shell.helpers import Helpers
from tests import scenarios
from tests.engine import IMAGE
from tests.scenarios import console, is_running, scenario, step, unique_sleep
from tests.support import tool


@pytest.fixture
def run_script(tmp_path):
    def run_script(*steps, **options):
        result = scenarios.run_script(tmp_path, *steps, **options)
        lint = subprocess.run(
            [tool("shellcheck"), "script.sh"], cwd=tmp_path, capture_output=True, text=True
        )
        assert lint.returncode == 0, lint.stdout
        return result

    return run_script


def test_it_says_which_step_failed_and_shows_what_was_printed(run_script):
    result = run_script("true", console("$ seq 8 | tail -3 | head -1\n8"), "echo went-on")
    assert (result.returncode, result.stdout) == (1, "6\n")
    assert (
        result.stderr == "Step 2 (page.rst:200) failed: the output is not what the page shows:\n8\n"
    )


def test_it_asks_for_a_variable_unless_a_step_does(run_script):
    needs = {"requires": "env=NO_SUCH_VARIABLE"}
    assert "set it before" in run_script(step("true", **needs)).stderr
    asks = step('read -r NO_SUCH_VARIABLE\necho "$NO_SUCH_VARIABLE"', **needs)
    assert run_script(asks, typed="given\n").stdout == "given\n"


def test_it_keeps_what_the_reader_ran_it_for(run_script, tmp_path):
    result = run_script(
        step("touch capped", requires="root"),
        step("mkdir out; touch out/a.csv", creates="out/a.csv"),
        step("rm capped", requires="root", cleanup=True),
        step("rm -r out", cleanup=True),
    )
    assert result.stdout == "To undo what this script has set, run:\n    rm capped\n    rm -r out\n"
    assert (tmp_path / "capped").exists()
    assert (tmp_path / "out/a.csv").exists()


@pytest.mark.parametrize(("typed", "output"), [("y\n", "down\n"), ("\n", ""), ("", "")])
def test_it_asks_before_a_reboot(run_script, typed, output):
    result = run_script("reboot() { echo down; }", step("reboot", requires="reboot"), typed=typed)
    assert "Reboot now?" in result.stderr
    assert (result.stdout, result.returncode == 0) == (output, bool(output))


@pytest.mark.parametrize(
    ("done", "rows", "passes"), [(20, 2, True), (200, 2, False), (20, 1, False)]
)
def test_it_demands_exact_counts(run_script, done, rows, passes):
    result = run_script(
        step(
            f"""echo '{{"sent": {done}}}' >r.json""",
            metrics=Metrics("r.json", equals=(("sent", 20),)),
        ),
        step(f"seq 0 {rows} >r.csv", metrics=Metrics("r.csv", rows=2)),
    )
    assert (result.returncode == 0) is passes, result.stderr


def test_the_page_s_exit_trap_runs_beside_its_cleanup_steps(run_script):
    result = run_script("trap 'echo bye' EXIT", step("echo tidy", cleanup=True))
    assert (result.returncode, result.stdout) == (0, "tidy\nbye\n")


def test_a_daemon_does_not_hold_its_output_open(run_script, tmp_path):
    daemon = "setsid -f sh -c 'until test -e over; do sleep 0.1; done' >/dev/null 2>&1"
    try:
        assert run_script(daemon).returncode == 0
    finally:
        (tmp_path / "over").touch()


def test_a_process_that_still_has_the_script_s_exit_trap_does_not_end_it(tmp_path):
    # A job does, for a moment, and may be signalled in that moment.
    inherits = 'trap -p EXIT >ours; printf ". ./ours; exit" >job; (. ./job)'
    result = scenarios.run_script(tmp_path, inherits, "echo on", step("echo tidy", cleanup=True))
    assert (result.returncode, result.stdout, result.stderr) == (0, "on\ntidy\n", "")


@pytest.mark.parametrize(
    "failing",
    [
        step("f() { time nope; }; f"),
        step("f() { local word=mine; nope; }; g() { time f; }; g >log"),
        step("time nope", retries=1),
        step("time { f() { nope; true; }; f | cat; }", retries=1),
        step("time nope", cleanup=True),
    ],
)
def test_it_cleans_up_after_a_timed_command_fails(run_script, failing):
    result = run_script("word=tidy", failing, step("echo $word >&2", cleanup=True))
    assert (result.returncode, result.stderr.split()[-1]) == (127, "tidy"), result.stderr


def test_a_failing_cleanup_step_fails_it(run_script):
    result = run_script(step("false", cleanup=True), step("echo tidy", cleanup=True), "true")
    assert (result.returncode, result.stdout) == (1, "tidy\n")
    assert "Step 1 (page.rst:100) failed" in result.stderr


@pytest.mark.parametrize(("last", "status"), [("true", 0), ("false", 1)])
def test_bash_may_read_it_from_its_input(tmp_path, last, status):
    text = script_for(scenario("cat >/dev/null", "f() { echo a; }; f", last))
    result = subprocess.run("bash", input=text, cwd=tmp_path, capture_output=True, text=True)
    assert (result.stdout, result.returncode) == ("a\n", status)


PIECES = st.lists(st.sampled_from(["a", "b", " ", "\n", "\t", "*"]), max_size=6).map("".join)


@settings(max_examples=150)
@given(
    st.lists(PIECES, min_size=1, max_size=3), st.lists(PIECES, min_size=1, max_size=3), st.data()
)
def test_it_compares_output_as_the_runner_does(tmp_path_factory, shown, filling, data):
    expected = "...".join(shown)
    assume(expected.strip())
    output = data.draw(st.sampled_from(["".join(filling), filling[0].join(shown)]))
    matcher = Matcher(expected)
    matcher.feed(output.encode())
    folder = tmp_path_factory.mktemp("output")
    (folder / "output").write_text(output)
    code = Helpers("script").needed_by("doc_expect") + f"doc_scratch={folder}; doc_expect"
    result = subprocess.run(["bash", "-c", code], input=expected + "\n", text=True)
    assert (result.returncode == 0) == (matcher.missing() is None)


def test_options(run_script):
    result = run_script(
        step("echo last", cleanup=True),
        "# why\nyes a | head -1 # enough",
        console("$ echo b\nb"),
        step("false\nfalse", skip="a reason\nover lines"),
        step("false", optional=True, requires="command=no-such-command"),
        step("(exit 3) && echo no", exit=3),
        step('echo >>tries; test "$(wc -l <tries)" = 2', retries=3),
        step("x = 'c'", "python"),
        step(">>> x\n'c'", "pycon"),
        step("print(x)", "python"),
    )
    assert (result.stdout, result.returncode) == ("a\nb\nc\nlast\n", 0), result.stderr


def test_servers_are_awaited_and_stopped(run_script):
    sleep = unique_sleep()
    server = step(
        f"sh -c 'sleep 0.3; touch up; {sleep}; true'", background=True, ready="test -e up"
    )
    assert run_script(server, "ls up").stdout == "up\n"
    assert not is_running(sleep)


def test_it_waits_for_a_job_that_is_slow_to_stop_and_not_for_one_that_has_ended(
    run_script, tmp_path
):
    slow = "trap 'sleep 0.5; touch stopped; exit' TERM; touch up; while :; do sleep 0.05; done"
    run_script(step(f'true | sh -c "{slow}"', background=True, ready="test -e up"))
    assert (tmp_path / "stopped").exists()
    traced = "exec 9>trace; BASH_XTRACEFD=9; set -x"
    assert run_script(traced, '{ sleep 0.2; echo "$(./absent)"; } & wait').returncode != 0
    assert 0 < (tmp_path / "trace").read_text().count("patience") < 100


def test_container_steps_run_in_the_container(run_script, engine):
    result = run_script(
        f"docker run -it --rm \\\n  --hostname box {IMAGE}",
        step("echo cleaning in; hostname", cleanup=True),
        "cat >/dev/null\ncat <<'CONTAINER'\nhere\nCONTAINER",
        "exit\nhostname",
    )
    assert result.stdout.split("\n") == ["here", "cleaning in", "box", os.uname().nodename, ""]
    assert run_script(f"docker run -it --rm {IMAGE}", "false", "exit", "echo went-on").stdout == ""
