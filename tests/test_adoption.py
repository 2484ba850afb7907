"""The package as a stranger gets it: installed outside the checkout, and used by the manual."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, Project, missing

PINS = ["-c", ROOT / "docs/sphinx/requirements.txt", "-c", ROOT / "requirements-dev.txt"]
PROBE = ["-m", "pip", "download", "--retries=0", "--no-deps", "flit_core"]


def call(*command, cwd, env=None):
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def follow(page, programs, folder):
    """Type the page's commands into a real shell that has only the installed package."""
    shutil.copy(ROOT / "docs/execdocs" / page, folder)
    env = os.environ | {"PATH": f"{programs}:{os.defpath}"}
    output = call(programs / "execdocs", "run", "--no-conf", "--live", page, cwd=folder, env=env)
    assert "1 passed" in output


@pytest.fixture
def source(tmp_path, monkeypatch):
    # pip is told to compile nothing, so what is imported must be compiled once, and kept.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    if subprocess.run([sys.executable, *PROBE], cwd=tmp_path, capture_output=True).returncode:
        missing("a package index")
    source = tmp_path / "source"
    shutil.copytree(
        ROOT / "sphinxext", source / "sphinxext", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    return source


@pytest.mark.long
def test_the_wheel_and_a_git_address_install_and_the_manual_can_be_followed(source, tmp_path):
    programs = tmp_path / "clean env/bin"
    call(
        sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, source, cwd=tmp_path
    )
    call(sys.executable, "-m", "venv", "--without-pip", programs.parent, cwd=tmp_path)
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    call(*pip, "install", "--no-compile", *PINS, *tmp_path.glob("sphinxext*.whl"), cwd=tmp_path)
    assert "rocm" not in call(*pip, "freeze", cwd=tmp_path)

    project = Project(tmp_path)
    project.configure('execdocs_standins = "standins"\nsuppress_warnings += ["myst.xref_missing"]')
    project.write("tutorial.md", (ROOT / "docs/execdocs/tutorial.md").read_text())
    project.write("standins/real.yaml", (ROOT / "docs/sphinx/standins/manual.yaml").read_text())
    assert "1 passed" in call(programs / "pytest", "--execdocs", "docs", cwd=tmp_path)
    follow("readme.md", programs, tmp_path)
    call(*pip, "install", "--no-compile", *PINS, "rocm-docs-core", cwd=tmp_path)
    follow("rocm-docs.md", programs, tmp_path)

    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=All"]):
        call(*git, *arguments, cwd=source)
    call(*pip, "install", "--force-reinstall", "--no-deps", f"git+{source.as_uri()}", cwd=tmp_path)
    assert "tutorial" in call(programs / "execdocs", "list", "docs", cwd=tmp_path)
