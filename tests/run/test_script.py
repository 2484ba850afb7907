"""A scenario's script behaves as the scenario does."""

import os
import subprocess

import pytest

from sphinxext.execdocs.run.script import script_for
from tests.engine import IMAGE
from tests.scenarios import console, is_running, scenario, step, unique_sleep
from tests.support import tool


@pytest.fixture
def run_script(tmp_path):
    def run_script(*steps, env=None):
        (tmp_path / "script.sh").write_text(script_for(scenario(*steps)))
        lint = subprocess.run(
            [tool("shellcheck"), "script.sh"], cwd=tmp_path, capture_output=True, text=True
        )
        assert lint.returncode == 0, lint.stdout
        return subprocess.run(
            ["bash", "script.sh"],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=100,
        )

    return run_script


@pytest.mark.parametrize(
    "failing",
    [
        step("false"),
        step("false | cat"),
        step("false && true"),
        step("true", creates="report *.csv"),
        step("false", retries=2),
        step("true", exit=1),
        step("(exit 2)", exit=1),
        step("raise SystemExit(1)", "python"),
        step("false", background=True, ready="false"),
        step("true", requires="env=NO_SUCH_VARIABLE"),
    ],
)
def test_it_stops_at_the_first_failure(run_script, failing):
    result = run_script(failing, "echo went-on")
    assert result.returncode != 0
    assert "went-on" not in result.stdout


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


def test_container_steps_run_in_the_container(run_script, engine):
    result = run_script(
        f"docker run -it --rm \\\n  --hostname box {IMAGE}",
        step("echo cleaning in; hostname", cleanup=True),
        "cat >/dev/null\ncat <<'CONTAINER'\nhere\nCONTAINER",
        "exit\nhostname",
    )
    assert result.stdout.split("\n") == ["here", "cleaning in", "box", os.uname().nodename, ""]
    assert run_script(f"docker run -it --rm {IMAGE}", "false", "exit", "echo went-on").stdout == ""
