"""Reports, as a downloaded script judges them: by its own copy of the judge, on Python 3.6."""

import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sphinxext.execdocs.plan import Metrics
from sphinxext.execdocs.run.script import script_for
from sphinxext.execdocs.run.script.writer import judge_arguments
from tests.scenarios import scenario, step
from tests.support import tool


class Judged(NamedTuple):
    rows: list
    reasons: list


@cache
def _program():
    script = script_for(scenario(step("true", metrics=Metrics("r"))))
    return script.partition("<<'PYTHON'\n")[2].partition("\nPYTHON\n")[0].encode()


def judged_by_a_script(metrics, reports):
    """`reports` holds each file's name and bytes. The locale is C, as under cron."""
    with tempfile.TemporaryDirectory() as folder:
        here = Path(folder, "a/b")  # a name may start with `../`
        here.mkdir(parents=True)
        names = [name.lstrip("/") for name, _ in reports]
        for name, (_, data) in zip(names, reports, strict=True):
            (here / name).parent.mkdir(parents=True, exist_ok=True)
            (here / name).write_bytes(data)
        done = subprocess.run(
            [tool("python3.6"), "-I", "-S", "-", *judge_arguments(metrics), *names],
            input=_program(),
            cwd=here,
            env=os.environ | {"LC_ALL": "C"},
            capture_output=True,
        )
    assert bool(done.returncode) == bool(done.stderr)
    return Judged(done.stdout.decode().splitlines(), done.stderr.decode().splitlines())
