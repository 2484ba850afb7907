"""Run harmless steps, with no Sphinx in between."""

import os
import subprocess
import time
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from sphinxext.execdocs.plan import Needs, Plan, Scenario, Step
from sphinxext.execdocs.run.options import Options
from sphinxext.execdocs.run.runner import Runner
from sphinxext.execdocs.run.script import script_for

live_only = pytest.mark.parametrize("run", ["host", "container"], indirect=True)


def step(code, language="shell", requires="", **options):
    options.setdefault("timeout", 60)
    code = dedent(code).strip("\n")
    return Step("/docs/page.rst", 0, language, code, needs=Needs.parse(requires), **options)


def console(code, **options):
    return step(code, "console", **options)


def scenario(*steps, name=None):
    """Step N starts at line N * 100."""
    steps = [step(each) if isinstance(each, str) else each for each in steps]
    return Scenario("page", tuple(replace(s, line=100 * n) for n, s in enumerate(steps, 1)), name)


def run_live(*steps, **options):
    return run_in(Runner(Plan("/docs"), Options(live=True)), *steps, **options)


def run_in(runner, *steps, grace=3, results=None, announce=print, **options):
    runner.options = Options(
        runner.options.live, grace=grace, results=results, announce=announce, **options
    )
    return runner.run(scenario(*steps))


def outcomes(run):
    return [step.outcome for step in run.record.steps]


def unique_sleep():
    """A command that no other process on this machine is running."""
    return f"sleep 999.{int.from_bytes(os.urandom(5), 'big')}"


def is_running(command):
    wanted = command.replace(" ", "\0").encode() + b"\0"
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if path.read_bytes() == wanted:
                return True
        except OSError:
            continue
    return False


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def run_script(folder, *steps, typed="", env=None):
    """Run the steps' downloadable script in a folder."""
    (folder / "script.sh").write_text(script_for(scenario(*steps)))
    return subprocess.run(
        ["bash", "script.sh"],
        cwd=folder,
        env=os.environ | (env or {}),
        input=typed,
        capture_output=True,
        text=True,
        timeout=100,
    )
