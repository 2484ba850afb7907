import subprocess

import pytest

from sphinxext.execdocs.cli import main
from tests.check.cases import findings_in
from tests.check.kiln import make_checkout


@pytest.fixture
def project(project, monkeypatch, capsys):
    """With `--no-conf`, the command runs in this process, which saves its start-up."""
    in_a_process = project.execdocs

    def execdocs(*arguments, **options):
        if options or "--no-conf" not in arguments:
            return in_a_process(*arguments, **options)
        monkeypatch.chdir(project.folder)
        try:
            status = main(list(arguments))
        except SystemExit as refusal:
            status = refusal.code
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    monkeypatch.setattr(project, "execdocs", execdocs)
    return project


@pytest.fixture
def check(tmp_path):
    """Check one page with no Sphinx, and give the rule and line of each finding."""

    def run(text, suffix="md", strict=False):
        (tmp_path / f"a.{suffix}").write_text(text)
        return findings_in(tmp_path, strict=strict)

    return run


@pytest.fixture(scope="session")
def kiln(tmp_path_factory):
    return make_checkout(tmp_path_factory.mktemp("kiln"))


@pytest.fixture
def check_in_kiln(kiln, monkeypatch):
    """Likewise for the README of a checkout."""
    monkeypatch.chdir(kiln)

    def run(text, strict=False):
        (kiln / "README.md").write_text(text)
        return findings_in(kiln / "README.md", strict=strict)

    yield run
    assert not (kiln / "ran").exists()
