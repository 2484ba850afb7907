import subprocess
from itertools import count
from textwrap import dedent

import pytest

from sphinxext.execdocs.rehearsal import Rehearsal, stage, why_no_sandbox
from tests.support import missing


class Theatre:
    """A rehearsal with the given stand-ins, driven without the runner."""

    def __init__(self, folder, mode, standins, **options):
        (folder / "standins").mkdir()
        (folder / "standins/all.yaml").write_text(dedent(standins))
        with pytest.MonkeyPatch.context() as patch:
            if mode != "bare" and (problem := why_no_sandbox()):
                missing(f"a sandbox ({problem})")
            if mode == "unnested":
                patch.setattr(stage, "can_nest", lambda bwrap: False)
            self.rehearsal = Rehearsal(
                folder / "standins", folder / "scratch", no_sandbox=mode == "bare", **options
            )
        self.mode = mode
        self._folders = (folder / f"scenario-{number}" for number in count())

    def stage(self, env=()):
        folder = next(self._folders)
        self.work = folder / "work"
        self.work.mkdir(parents=True)
        (folder / "control").mkdir()
        return self.rehearsal.stage(folder, env)

    def run(self, code, env=()):
        self.staged = staged = self.stage(env)
        return subprocess.run(
            staged.command,
            input=staged.adapt("set -e\n" + dedent(code), False),
            env=staged.env | {"EXECDOCS_RUN": "this-run"},
            cwd=self.work,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def output(self, code, env=()):
        result = self.run(code, env)
        assert result.returncode == 0, result.stderr
        return result.stdout.splitlines()

    def error(self, code):
        result = self.run(code)
        assert result.returncode != 0, result.stdout
        assert "Traceback" not in result.stderr
        return result.stderr


@pytest.fixture(scope="module")
def theatre_in(request, tmp_path_factory):
    """Make a theatre with the test module's STANDINS, or with others."""

    def make(mode, standins=None, **options):
        text = standins or getattr(request.module, "STANDINS", "")
        return Theatre(tmp_path_factory.mktemp(mode), mode, text, **options)

    return make


@pytest.fixture(scope="module", params=["sandboxed", "bare"])
def theatre(request, theatre_in):
    return theatre_in(request.param)


@pytest.fixture(scope="module")
def bare(theatre_in):
    return theatre_in("bare")


@pytest.fixture(scope="module")
def sandboxed(theatre_in):
    return theatre_in("sandboxed")
