import pytest

from sphinxext.execdocs.cli import main


@pytest.fixture
def execdocs(capsys):
    """Calls the program in this process, and gives its output."""

    def run(*arguments, status=0):
        capsys.readouterr()
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return run
