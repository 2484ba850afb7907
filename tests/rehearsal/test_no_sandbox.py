"""With no sandbox nothing runs, unless the user says that the machine is disposable.

Each command runs in a namespace in which only the test's own folder can be written.
"""

import shutil
import subprocess

import pytest

from sphinxext.execdocs.plan import InputError
from sphinxext.execdocs.rehearsal import require_sandbox, sandbox
from tests.support import BIN, tool

DESTRUCTIVE = """\
```sh
export D={x}
```
```sh
rm -rf "$D/sub"
cd {x}
rm -rf sub2
cd -; ln -s {x} d; echo new > d/f; sed -i s/old/edited/ {x}/package.py
```
```python
import shutil; shutil.rmtree("{x}/sub3")
```
"""


@pytest.fixture
def machine(project, tmp_path):
    """Runs a program on a machine that has no bubblewrap, and a folder `x` of the user's."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/bash").symlink_to(shutil.which("bash"))
    (tmp_path / "bin/acme").write_text(f"#!/bin/sh\necho >{tmp_path}/x/asked; echo '  --fast'")
    (tmp_path / "bin/acme").chmod(0o755)
    for name in ("sub", "sub2", "sub3"):
        (tmp_path / "x" / name).mkdir(parents=True)
    (tmp_path / "x/package.py").write_text("old")
    (tmp_path / "acme.yaml").write_text("command: acme\nsource: x\noptions: {--fast: switch}")
    project.write("guide.md", "# Guide\n" + DESTRUCTIVE.format(x=tmp_path / "x"))

    def run(program, *words):
        walls = f"--unshare-all --ro-bind / / --proc /proc --dev /dev --bind {tmp_path} {tmp_path}"
        env = {"PATH": f"{tmp_path}/bin"}
        env |= dict.fromkeys(("TMPDIR", "XDG_CACHE_HOME", "EXECDOCS_STATE"), str(tmp_path))
        command = [tool("bwrap"), *walls.split(), BIN / program, *words]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def users_files(tmp_path):
    return {path.name: path.is_file() and path.read_text() for path in (tmp_path / "x").iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        "execdocs run --no-conf docs/guide.md",
        "execdocs survey --no-conf docs/guide.md --draft drafts",
        "execdocs standin draft acme",
        "execdocs standin diff acme.yaml",
        "pytest --execdocs docs",
    ],
)
def test_nothing_runs_and_the_message_says_how_to_get_one(machine, tmp_path, command):
    before = users_files(tmp_path)
    result = machine(*command.split())
    assert result.returncode == 2
    assert "package `bubblewrap`" in result.stderr
    assert "--no-sandbox" in result.stderr
    assert users_files(tmp_path) == before


def test_a_disposable_machine_runs_every_step(machine, tmp_path):
    result = machine("execdocs", "run", "--no-conf", "docs/guide.md", "--no-sandbox", "--strict")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "rehearsal, not sandboxed" in result.stdout
    assert users_files(tmp_path) == {"f": "new\n", "package.py": "edited"}


@pytest.mark.parametrize(
    "code", ["rm -rf {x}/sub", "sed -i s/old/new/ {x}/package.py", "kill $(pgrep -f {x})"]
)
def test_a_sandbox_keeps_the_users_files_and_processes(machine, sandboxed, tmp_path, code):
    before = users_files(tmp_path)
    with subprocess.Popen(["bash", "-c", "read", tmp_path / "x"], stdin=subprocess.PIPE) as users:
        sandboxed.run(code.format(x=tmp_path / "x"))
        assert users.poll() is None
    assert users_files(tmp_path) == before


def test_a_tool_that_is_asked_for_its_help_can_change_nothing(machine, project, tmp_path):
    result = project.execdocs("standin", "draft", tmp_path / "bin/acme")
    assert "--fast: switch" in result.stdout
    assert "asked" not in users_files(tmp_path)


def test_the_remedy_fits_the_system(tmp_path, monkeypatch):
    for name, text in {"bwrap": "echo denied >&2; exit 1", "dnf": ""}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "kernel").mkdir()
    (tmp_path / "kernel/apparmor_restrict_unprivileged_userns").write_text("1\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sandbox, "_SETTINGS", tmp_path)
    monkeypatch.setattr(sandbox, "_SIGNS_OF_A_CONTAINER", [tmp_path])
    with pytest.raises(InputError, match=r"(?s)denied.*_userns=0.*seccomp=unconfined") as error:
        require_sandbox("docs")
    assert "dnf" not in str(error.value)
    (tmp_path / "bwrap").unlink()
    with pytest.raises(InputError, match="sudo dnf install bubblewrap"):
        require_sandbox("docs")
